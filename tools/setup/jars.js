import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError, root, run } from './shell.js';

/** The path of a jar of a Debian package. */
export function provideJar(debianPackage, name) {
  return provideFile(debianPackage, join('usr/share/java', name));
}

/** Where a file of a Debian package is. If that is not installed, it is unpacked into `.cache`. */
export function provideFile(debianPackage, path) {
  const folder = join(root, '.cache/jars', debianPackage);
  const find = () => ['/', folder].map((prefix) => join(prefix, path)).find(existsSync);
  if (find()) return find();

  mkdirSync(folder, { recursive: true });
  const download = () => run(['apt-get', 'download', '-qq', debianPackage], { cwd: folder });
  if (download() || (run(['apt-get', 'update', '-qq']) && download())) {
    const archive = readdirSync(folder).find((file) => file.endsWith('.deb'));
    run(['dpkg-deb', '--extract', archive, '.'], { cwd: folder });
  }
  if (find()) return find();
  throw new SetupError(`could not get Debian's ${debianPackage}. Put its ${path} in ${folder}.`);
}
