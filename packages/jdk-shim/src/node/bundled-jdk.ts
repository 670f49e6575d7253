// The class library as an npm package, which tools/jdk-package.js builds. Its `home` is a JDK like any other, and is
// read where it lies.
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join } from 'node:path';

export const BUNDLED_PACKAGE = '@tazza/jdk-25';
/** In its home: OpenJDK's classes for the files and processes of Windows. */
export const WINDOWS_CLASSES = 'lib/windows.jar';

/** The home in the package, as the module at the URL `from` would find it, or else the process's main script. */
export function findBundledHome(from: string): string | undefined {
  // Yarn's Plug'n'Play shows a package only to those that depend on it, as `@tazza/java` does.
  for (const importer of [from, ...process.argv.slice(1, 2).filter((path) => isAbsolute(path))]) {
    try {
      return join(dirname(createRequire(importer).resolve(`${BUNDLED_PACKAGE}/package.json`)), 'home');
    } catch {
      // It is not installed there.
    }
  }
  return undefined;
}
