import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SetupError, run, say } from './shell.js';

/** In seconds: other tests may be installing something. */
const LOCK_TIMEOUT = 300;

/** The path of the first of `names` on PATH. If there is none, Debian's package of the first is installed, which takes root. */
function provideBrowser(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const find = () => names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (find()) return find();

  const [name] = names;
  if (process.getuid?.() === 0) {
    say(`installing ${name}`);
    const options = ['-y', '-qq', '--no-install-recommends', '-o', `DPkg::Lock::Timeout=${LOCK_TIMEOUT}`];
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run(['apt-get', 'update', '-qq']);
    run(['apt-get', 'install', ...options, name, 'fonts-dejavu-core'], { env });
  }
  if (find()) return find();
  throw new SetupError(`the tests of the web site need ${name} on PATH. On Debian: sudo apt-get install ${name}`);
}

export const provideChromium = () => provideBrowser(['chromium', 'chromium-browser', 'google-chrome']);
export const provideFirefox = () => provideBrowser(['firefox-esr', 'firefox']);
