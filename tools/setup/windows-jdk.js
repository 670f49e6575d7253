// The class library on Windows: a Linux JDK's, with the classes for Windows compiled from the source in a JDK for Windows.
import fs from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../import-source.js';
import { windowsClasses } from '../windows-classes.js';
import { SetupError, run, say } from './shell.js';

const { cacheFolder } = await importSource(
  new URL('../../packages/jdk-shim/src/node/cache-folder.ts', import.meta.url),
);

const FEATURE = 25;
/** The rest has links, which only an administrator may make. */
const LIBRARY = [
  'release',
  'conf',
  ...['modules', 'tzdb.dat', 'ct.sym', 'jrt-fs.jar', 'security', 'jfr'].map((name) => `lib/${name}`),
];

async function download(system, folder, members = []) {
  const url = `https://api.adoptium.net/v3/binary/latest/${FEATURE}/ga/${system}/x64/jdk/hotspot/normal/eclipse`;
  say(`fetching Temurin ${FEATURE} for ${system}`);
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new SetupError(`could not fetch ${url}. Check the connection, and try again.`);
  const archive = `${folder}.archive`;
  fs.mkdirSync(folder, { recursive: true });
  await fs.promises.writeFile(archive, response.body);
  // The system's own reads zip files too. Git's may come first on the PATH.
  const tar = join(process.env.SystemRoot, 'System32', 'tar.exe');
  if (!run([tar, '-xf', archive, '-C', folder, '--strip-components=1', ...members.map((path) => `*/${path}`)])) {
    throw new SetupError(`could not unpack ${archive}; the messages are above.`);
  }
}

/** Makes the library in the cache, where Tazza looks for one, and returns its home. */
export async function provideWindowsJdk() {
  const jdks = join(cacheFolder(process.env), 'jdks');
  const home = join(jdks, `temurin-${FEATURE}`);
  if (fs.existsSync(join(home, 'lib/windows.jar'))) return home;
  fs.mkdirSync(jdks, { recursive: true });
  const scratch = fs.mkdtempSync(join(jdks, 'partial-'));
  try {
    const [library, tools] = [join(scratch, 'linux'), join(scratch, 'windows')];
    await download('linux', library, LIBRARY);
    await download('windows', tools);
    fs.writeFileSync(
      join(library, 'lib/windows.jar'),
      windowsClasses(library, { source: join(tools, 'lib/src.zip'), tools }),
    );
    fs.rmSync(home, { recursive: true, force: true });
    fs.renameSync(library, home);
    return home;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
