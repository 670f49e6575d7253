// The class library on Windows: a Linux JDK's, with the classes for Windows compiled from the source in a JDK for Windows.
import fs from 'node:fs';
import { join } from 'node:path';
import { windowsClasses } from '../windows-classes.js';
import { download, provideLibrary } from './temurin.js';

/** The rest has links, which only an administrator may make. */
const LIBRARY = [
  'release',
  'conf',
  ...['modules', 'tzdb.dat', 'ct.sym', 'jrt-fs.jar', 'security', 'jfr'].map((name) => `lib/${name}`),
];

export function provideWindowsJdk() {
  return provideLibrary('lib/windows.jar', async (library) => {
    const tools = join(library, '../windows');
    await download('linux', library, LIBRARY);
    await download('windows', tools);
    const classes = windowsClasses(library, { source: join(tools, 'lib/src.zip'), tools });
    fs.writeFileSync(join(library, 'lib/windows.jar'), classes);
  });
}
