// Folders of this machine, as the drives and shares of Windows.
import { join, win32 } from 'node:path';

const TWO_PATHS = ['rename', 'link'];

function fail(code) {
  throw Object.assign(new Error(code), { code, syscall: 'volume' });
}

/** The files of a host, by Windows' paths. `volumes` has the folder of each root, such as `C:\`. */
export function withVolumes(files, volumes, workingDirectory) {
  const rootOf = (path) => win32.parse(win32.resolve(workingDirectory, path)).root.toUpperCase();
  const toHost = (path) => {
    const names = win32.resolve(workingDirectory, path).slice(rootOf(path).length).split('\\');
    return join(volumes[rootOf(path)] ?? fail('ENOENT'), ...names);
  };
  const own = {
    security: undefined,
    realPath: (path) => win32.join(rootOf(path), files.realPath(toHost(path)).slice(volumes[rootOf(path)].length)),
    symbolicLink: (target, path) => files.symbolicLink(target, toHost(path)),
  };
  for (const name of TWO_PATHS) {
    own[name] = (from, to) => {
      if (rootOf(from) !== rootOf(to)) fail('EXDEV');
      files[name](toHost(from), toHost(to));
    };
  }
  const method =
    (name) =>
    (path, ...rest) =>
      files[name](toHost(path), ...rest);
  return new Proxy(own, { get: (_, name) => (name in own ? own[name] : method(name)) });
}
