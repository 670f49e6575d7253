// `tazza home [FOLDER]`
import {
  cachedJavaHome,
  type Environment,
  type JdkLocation,
  type TazzaCommand,
  writeJavaHome,
} from '@tazza/jdk-shim/node';
import { UsageError } from './usage-error.ts';

/** Makes a folder that works as JAVA_HOME, and returns its path. */
export function makeHome(args: readonly string[], jdk: JdkLocation, tazza: TazzaCommand, env: Environment): string {
  const [folder] = args;
  if (args.length > 1 || folder === '' || folder?.startsWith('-'))
    throw new UsageError('Usage: tazza [--jdk FOLDER] home [FOLDER]');
  if (folder === undefined) {
    const home = cachedJavaHome(jdk, tazza, env, true);
    if (home !== undefined) return home;
    throw new UsageError('Error: The cache cannot be written. Name a folder: tazza home FOLDER');
  }
  try {
    return writeJavaHome(folder, jdk, tazza);
  } catch (error) {
    throw new UsageError(`Error: Cannot make a Java home in ${folder}: ${(error as Error).message}`);
  }
}
