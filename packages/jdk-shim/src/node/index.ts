// Finding a JDK, and packing its class library.
export { findJdk, installedJdks, JdkError, type JdkLocation, type JdkSearch, SUPPORTED_JDKS } from './find-jdk.ts';
export { packJdk } from './pack-jdk.ts';
export { shippedFiles } from './shipped-files.ts';

// The folder in which snapshots are kept.
export {
  cacheEntries,
  cacheFolder,
  type Environment,
  isPrivate,
  makePrivateFolder,
  newPartialFolder,
  writeCacheFile,
} from './cache-folder.ts';

// The JDK's tools, and a folder that works as JAVA_HOME.
export { cachedJavaHome, isJavaHome, launcherPath, parseLauncherPath, writeJavaHome } from './java-home.ts';
export type { TazzaCommand } from './launch-scripts.ts';
export { JDK_TOOLS, type JdkTool } from './tools.ts';

// What a command line must know before it loads a VM.
export { wantsManagementAgent } from '../management-agent.ts';
export { sourceLauncher } from '../source-launcher.ts';
export { WINDOWS_CLASSES } from './bundled-jdk.ts';
