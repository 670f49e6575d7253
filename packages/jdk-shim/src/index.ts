// What a release has.
export { jdwpRelease } from './debugging.ts';
export { JniLibrary } from './jni.ts';
export { hiddenFieldsOf, OpenJdkLibrary } from './library.ts';
export { type Jdk, PropertySources } from './properties.ts';
export { maxMajorVersionOf, OpenJdkRelease } from './release.ts';
export { sourceLauncher } from './source-launcher.ts';
export { shimNatives } from './declarations.ts';

// Booting the library, and starting agents.
export { bootCore, BootLayerError, bootModules, mainThreadGroup } from './boot.ts';
export { BootSearchPath } from './instrument/agents.ts';
export { startAgent, startLateAgent } from './instrument/start-agent.ts';
export { startManagementAgent, wantsManagementAgent } from './management-agent.ts';
export { attachCurrentThread } from './threads.ts';

// What the `java` command does.
export {
  callMain,
  describeModule,
  type LaunchMode,
  listModules,
  loadMainClass,
  printVersion,
  showSettings,
  shutDown,
} from './launcher.ts';

// Start-up snapshots.
export { lateProperties, planSnapshots, type SnapshotPlan } from './snapshot-plan.ts';
export { portablePlan, settleSnapshot } from './portable-snapshot.ts';
export { adaptSnapshot, holdsSurroundings, propertiesRead } from './snapshot.ts';
export { warmCompiler } from './warm-compiler.ts';
export { warmUp } from './warm-up.ts';

// A class library that is packed for download.
export { type PackedJdk, partFile } from './packed-jdk.ts';
