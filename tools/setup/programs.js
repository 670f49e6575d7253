import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { SetupError, run, say } from './shell.js';

/** In seconds: other tests may be installing something. */
const LOCK_TIMEOUT = 300;

/** The path of the first of `names` on PATH, where a whole path stands for itself. If there is none, those packages of Debian are installed, which takes root. */
export function provideProgram(names, debianPackages) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const find = () => names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  if (find()) return find();

  const [name] = names;
  if (process.getuid?.() === 0) {
    say(`installing ${name}`);
    const options = ['-y', '-qq', '--no-install-recommends', '-o', `DPkg::Lock::Timeout=${LOCK_TIMEOUT}`];
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run(['apt-get', 'update', '-qq']);
    run(['apt-get', 'install', ...options, ...debianPackages], { env });
  }
  if (find()) return find();
  throw new SetupError(`the tests need ${name} on PATH. On Debian: sudo apt-get install ${debianPackages.join(' ')}`);
}

export const provideCompiler = () => provideProgram(['gcc'], ['gcc', 'libc6-dev']);
