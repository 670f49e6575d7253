import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SetupError, run, say } from './shell.js';

/** In seconds: other tests may be installing something. */
const LOCK_TIMEOUT = 300;

/** The path of Chromium or Chrome on PATH. If there is none, Debian's is installed, which takes root. */
export function provideChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const find = () => names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (find()) return find();

  if (process.getuid?.() === 0) {
    say('installing chromium');
    const options = ['-y', '-qq', '--no-install-recommends', '-o', `DPkg::Lock::Timeout=${LOCK_TIMEOUT}`];
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run(['apt-get', 'update', '-qq']);
    run(['apt-get', 'install', ...options, 'chromium', 'fonts-dejavu-core'], { env });
  }
  if (find()) return find();
  throw new SetupError('the tests of the web site need chromium on PATH. On Debian: sudo apt-get install chromium');
}
