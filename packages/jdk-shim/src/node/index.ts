export { JdkError, SUPPORTED_JDKS, cacheFolder, findJdk, installedJdks } from './find-jdk.ts';
export type { JdkLocation } from './find-jdk.ts';
export type { Environment } from './find-jdk.ts';
export { sourceLauncher } from '../source-launcher.ts';
export { wantsManagementAgent } from '../management-agent.ts';
export { packJdk } from './pack-jdk.ts';
