import { ClassTrait, langError, type Task } from '@tazza/loader';
import { Shape, ShapeKind } from '@tazza/heap-gc';
import type { Blocked, NativeTable, Runtime } from '@tazza/runtime';

/** Hands a new object to the finalizer thread if its class overrides `finalize` (JLS 12.6). Returns the object. */
export function* registerFinalizer(vm: Runtime, object: number): Task<number> {
  if (!vm.objects.classOf(object).has(ClassTrait.HasFinalizer)) return object;
  const handle = vm.handle(object);
  yield* vm.call(vm.method('java/lang/ref/Finalizer', 'register'), object);
  return handle.object;
}

function* clone(vm: Runtime, object: number): Task<number> {
  const type = vm.objects.classOf(object);
  if (!type.has(ClassTrait.Cloneable) || type.word(Shape.kind) >= ShapeKind.SoftReference) {
    throw langError('CloneNotSupportedException', type.externalName);
  }
  return yield* registerFinalizer(vm, yield* vm.objects.clone(object));
}

function wait(vm: Runtime, object: number, milliseconds: bigint): Blocked | undefined {
  if (milliseconds < 0n) throw langError('IllegalArgumentException', 'timeout value is negative');
  return vm.monitors.wait(object, milliseconds === 0n ? Infinity : Number(milliseconds));
}

export const objectNatives: NativeTable = {
  'java/lang/Object': {
    clone,
    getClass: (vm, object: number) => vm.objects.classOf(object).mirror,
    hashCode: (vm, object: number) => vm.objects.identityHash(object),
    notify: (vm, object: number) => vm.monitors.notify(object, false),
    notifyAll: (vm, object: number) => vm.monitors.notify(object, true),
    wait,
    wait0: wait,
  },
  'java/lang/String': {
    intern: (vm, string: number) => vm.strings.internObject(string),
  },
  'java/lang/StringUTF16': { isBigEndian: () => false },
};
