import { posix } from 'node:path';
import { type FileSystem, type Host, SystemError } from '@tazza/natives/internal';
import { MemoryFileSystem } from '@tazza/natives/browser';

/** The arguments that are paths, for the calls in which that is not just the first. */
const PATH_INDEXES: Partial<Record<keyof FileSystem, number[]>> = { rename: [0, 1], link: [0, 1], symbolicLink: [1] };

/** A file system in memory, with the host's own showing through at and under the absolute paths `mounts`. */
export function withMemoryFiles(host: Host, mounts: readonly string[]): FileSystem {
  const outer = host.files;
  const { workingDirectory, temporaryDirectory, userHome } = host.platform();
  const memory = new MemoryFileSystem(workingDirectory, host.identity(), () => host.wallClock());
  for (const path of [temporaryDirectory, userHome, ...mounts.map(posix.dirname)]) memory.makeDirectories(path);
  const systemOf = (path: string): FileSystem => {
    const absolute = `${posix.resolve(path)}/`;
    return mounts.some((mount) => absolute.startsWith(posix.join(mount, '/'))) ? outer : memory;
  };
  const route = (name: keyof FileSystem, args: unknown[]): unknown => {
    const [system, other = system] = (PATH_INDEXES[name] ?? [0]).map((index) => systemOf(args[index] as string));
    if (system !== other) throw new SystemError('EXDEV');
    return Reflect.apply(system[name], system, args);
  };
  return new Proxy(outer, {
    get:
      (_, name: keyof FileSystem) =>
      (...args: unknown[]) =>
        route(name, args),
  });
}
