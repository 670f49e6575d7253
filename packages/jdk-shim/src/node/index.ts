export { JdkError, SUPPORTED_JDKS, findJdk, installedJdks } from './find-jdk.ts';
export type { JdkLocation } from './find-jdk.ts';
export {
  cacheEntries,
  cacheFolder,
  isPrivate,
  makePrivateFolder,
  newPartialFolder,
  writeCacheFile,
} from './cache-folder.ts';
export type { Environment } from './cache-folder.ts';
export { sourceLauncher } from '../source-launcher.ts';
export { wantsManagementAgent } from '../management-agent.ts';
export { packJdk } from './pack-jdk.ts';
export { shippedFiles } from './shipped-files.ts';
