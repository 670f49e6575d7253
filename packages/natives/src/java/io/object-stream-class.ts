import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { type JavaAccess, libraryClass, NOTHING_TO_DO } from '@tazza/runtime';
import { classArgument } from '../../support/common.ts';

/** HotSpot asks through JNI, which initializes the class. */
function* hasStaticInitializer(vm: JavaAccess, mirror: ObjectReference): Task<boolean> {
  const type = classArgument(vm, mirror);
  yield* vm.initialize(type);
  return type.declaredMethod('<clinit>', '()V') !== undefined;
}

export const objectStreamClassMethods = libraryClass('java/io/ObjectStreamClass', {
  'static initNative()V': NOTHING_TO_DO,
  'static hasStaticInitializer(Ljava/lang/Class;)Z': { callsJava: hasStaticInitializer },
});
