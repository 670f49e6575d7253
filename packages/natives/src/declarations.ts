import type { LibraryClass, NativeTable } from '@tazza/runtime';
import { ioNatives } from './host-methods.ts';
import { serializationNatives } from './java/io/object-stream-class.ts';
import { classAttributeNatives } from './java/lang/class-attributes.ts';
import { classLoaderNatives } from './java/lang/class-loader.ts';
import { nestingNatives } from './java/lang/class-nesting.ts';
import { classNatives } from './java/lang/class.ts';
import { numberNatives } from './java/lang/float.ts';
import { memberNameNatives } from './java/lang/invoke/method-handle-natives.ts';
import { moduleNatives } from './java/lang/module.ts';
import { objectMethods } from './java/lang/object.ts';
import { referenceNatives } from './java/lang/ref/reference.ts';
import { arrayNatives } from './java/lang/reflect/array.ts';
import { memberNatives } from './java/lang/reflect/members.ts';
import { stackWalkerNatives } from './java/lang/stack-stream-factory.ts';
import { stackTraceNatives } from './java/lang/stack-trace-element.ts';
import { strictMathNatives } from './java/lang/strict-math.ts';
import { systemNatives } from './java/lang/system.ts';
import { threadControlNatives } from './java/lang/thread-control.ts';
import { threadNatives } from './java/lang/thread.ts';
import { callerNatives } from './java/security/access-controller.ts';
import { unsafeNatives } from './jdk/internal/misc/unsafe.ts';
import { hotspotServiceNatives } from './jdk/internal/perf/perf.ts';
import { constantPoolNatives } from './jdk/internal/reflect/constant-pool.ts';
import { accessorNatives } from './jdk/internal/reflect/native-accessors.ts';
import { reflectionNatives } from './jdk/internal/reflect/reflection.ts';
import { libraryNatives } from './support/libraries.ts';

/** Every native method of this package. */
export const natives: readonly (NativeTable | LibraryClass)[] = [
  ...ioNatives,
  serializationNatives,
  classAttributeNatives,
  classLoaderNatives,
  nestingNatives,
  classNatives,
  numberNatives,
  memberNameNatives,
  moduleNatives,
  ...objectMethods,
  referenceNatives,
  arrayNatives,
  memberNatives,
  stackWalkerNatives,
  stackTraceNatives,
  strictMathNatives,
  systemNatives,
  threadControlNatives,
  threadNatives,
  callerNatives,
  unsafeNatives,
  hotspotServiceNatives,
  constantPoolNatives,
  accessorNatives,
  reflectionNatives,
  libraryNatives,
];
