import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { classArgument, nothingToDo } from '../../support/common.ts';

/** HotSpot asks through JNI, which initializes the class. */
function* hasStaticInitializer(vm: Runtime, mirror: number): Task<boolean> {
  const type = classArgument(vm, mirror);
  yield* vm.initialize(type);
  return type.declaredMethod('<clinit>', '()V') !== undefined;
}

export const serializationNatives: NativeTable = {
  'java/io/ObjectStreamClass': { initNative: nothingToDo, hasStaticInitializer },
};
