import { type ObjectReference, Shape, ShapeKind } from '@tazza/heap-gc';
import { ClassTrait, langError, type Task } from '@tazza/loader';
import { type Blocked, type JavaAccess, libraryClass, type ThreadAccess } from '@tazza/runtime';
import { CLONE_OBJECT, GET_CLASS, HASH_CODE } from './object-intrinsics.ts';

/** Hands a new object to the finalizer thread if its class overrides `finalize` (JLS 12.6). Returns the object. */
export function* registerFinalizer(vm: JavaAccess, object: ObjectReference): Task<ObjectReference> {
  if (!vm.objects.classOf(object).has(ClassTrait.HasFinalizer)) return object;
  const handle = vm.handle(object);
  yield* vm.call(vm.method('java/lang/ref/Finalizer', 'register'), object);
  return handle.object;
}

function* clone(vm: JavaAccess, object: ObjectReference): Task<ObjectReference> {
  const type = vm.objects.classOf(object);
  if (!type.has(ClassTrait.Cloneable) || type.word(Shape.kind) >= ShapeKind.SoftReference) {
    throw langError('CloneNotSupportedException', type.externalName);
  }
  return yield* registerFinalizer(vm, yield* vm.objects.clone(object));
}

function wait(vm: ThreadAccess, object: ObjectReference, milliseconds: bigint): Blocked | undefined | Task<Blocked> {
  if (milliseconds < 0n) throw langError('IllegalArgumentException', 'timeout value is negative');
  return vm.monitors.waitOrUnmount(object, milliseconds === 0n ? Infinity : Number(milliseconds));
}

export const objectMethods = libraryClass('java/lang/Object', {
  'clone()Ljava/lang/Object;': { intrinsic: CLONE_OBJECT, callsJava: clone },
  'getClass()Ljava/lang/Class;': { intrinsic: GET_CLASS, reads: (vm, object) => vm.objects.classOf(object).mirror },
  'hashCode()I': { intrinsic: HASH_CODE, writes: (vm, object) => vm.objects.identityHash(object) },
  'notify()V': { throws: (vm, object) => vm.monitors.notify(object, false) },
  'notifyAll()V': { throws: (vm, object) => vm.monitors.notify(object, true) },
  'wait|wait0(J)V': { blocks: wait },
});
