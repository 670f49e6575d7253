import type { NativeTable } from '@tazza/runtime';
import { instrumentNatives } from './instrument/index.ts';
import { propertyNatives } from './properties.ts';
import { threadNatives } from './threads.ts';

export { bootCore, BootLayerError, bootModules, mainThreadGroup } from './boot.ts';
export { BootSearchPath, startAgent } from './instrument/index.ts';
export {
  callMain,
  describeModule,
  listModules,
  loadMainClass,
  printVersion,
  showSettings,
  shutDown,
} from './launcher.ts';
export { jdwpRelease } from './debugging.ts';
export { JniLibrary } from './jni.ts';
export { hiddenFieldsOf, OpenJdkLibrary } from './library.ts';
export { startManagementAgent, wantsManagementAgent } from './management-agent.ts';
export { type PackedJdk, partFile } from './packed-jdk.ts';
export { type Jdk, PropertySources } from './properties.ts';
export { maxMajorVersionOf, OpenJdkRelease } from './release.ts';
export { adaptSnapshot, holdsSurroundings, propertiesRead } from './snapshot.ts';
export { lateProperties, planSnapshots, type SnapshotPlan } from './snapshot-plan.ts';
export { sourceLauncher } from './source-launcher.ts';
export { attachCurrentThread, attachNativeThread } from './threads.ts';
export { warmCompiler } from './warm-compiler.ts';
export { warmUp } from './warm-up.ts';

/** The natives whose work depends on the release. */
export const shimNatives: readonly NativeTable[] = [propertyNatives, threadNatives, instrumentNatives];
