// Temurin from its makers, for the systems whose package managers have no JDK for Linux.
import fs from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../import-source.js';
import { IS_WINDOWS, SetupError, run, say } from './shell.js';

const { cacheFolder } = await importSource(
  new URL('../../packages/jdk-shim/src/node/cache-folder.ts', import.meta.url),
);

const FEATURE = 25;

/** Unpacks the JDK for `system`, or some of it, into `folder`. */
export async function download(system, folder, members = []) {
  const url = `https://api.adoptium.net/v3/binary/latest/${FEATURE}/ga/${system}/x64/jdk/hotspot/normal/eclipse`;
  say(`fetching Temurin ${FEATURE} for ${system}`);
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new SetupError(`could not fetch ${url}. Check the connection, and try again.`);
  const archive = `${folder}.archive`;
  fs.mkdirSync(folder, { recursive: true });
  await fs.promises.writeFile(archive, response.body);
  // Windows' own reads zip files too. Git's may come first on the PATH.
  const tar = IS_WINDOWS ? join(process.env.SystemRoot, 'System32', 'tar.exe') : 'tar';
  if (!run([tar, '-xf', archive, '-C', folder, '--strip-components=1', ...members.map((path) => `*/${path}`)])) {
    throw new SetupError(`could not unpack ${archive}; the messages are above.`);
  }
}

/**
 * The home of a library in the cache, where Tazza looks for one. Unless that has the file `needed`, `make` fills a new
 * folder with it. It may use the folders beside that one.
 */
export async function provideLibrary(needed, make) {
  const jdks = join(cacheFolder(process.env), 'jdks');
  const home = join(jdks, `temurin-${FEATURE}`);
  if (fs.existsSync(join(home, needed))) return home;
  fs.mkdirSync(jdks, { recursive: true, mode: 0o700 });
  const scratch = fs.mkdtempSync(join(jdks, 'partial-'));
  try {
    await make(join(scratch, 'linux'));
    fs.rmSync(home, { recursive: true, force: true });
    fs.renameSync(join(scratch, 'linux'), home);
    return home;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
