import type { NativeTable } from '@tazza/runtime';
import { callerNatives } from './callers.ts';
import { classLoaderNatives } from './class-loader.ts';
import { classNatives } from './class.ts';
import { hotspotServiceNatives } from './hotspot-services.ts';
import { libraryNatives } from './libraries.ts';
import { moduleNatives } from './module.ts';
import { numberNatives } from './numbers.ts';
import { objectNatives } from './object.ts';
import { referenceNatives } from './references.ts';
import { serializationNatives } from './serialization.ts';
import { strictMathNatives } from './strict-math.ts';
import { systemNatives } from './system.ts';
import { threadControlNatives } from './thread-control.ts';
import { threadNatives } from './thread.ts';
import { unsafeNatives } from './unsafe.ts';

export { stringArray } from './common.ts';
export { type BridgeOpener, findNative, type NativeBridge, NativeLibraries, type NativeModule } from './libraries.ts';
export { type Assertions, codeCacheLimit, type FlagDeclaration, Settings } from './settings.ts';

/** The natives that are the VM's own business: objects, classes, loaders, modules, threads and memory. */
export const coreNatives: readonly NativeTable[] = [
  objectNatives,
  classNatives,
  classLoaderNatives,
  moduleNatives,
  systemNatives,
  threadNatives,
  threadControlNatives,
  serializationNatives,
  unsafeNatives,
  numberNatives,
  strictMathNatives,
  referenceNatives,
  callerNatives,
  libraryNatives,
  hotspotServiceNatives,
];
