// The start of the class library, in the order that it expects. Each step is a task for the main thread.
import type { ObjectReference } from '@tazza/heap-gc';
import { type Task, VmError } from '@tazza/loader';
import type { JavaAccess, Runtime } from '@tazza/runtime';
import { attachCurrentThread } from './threads.ts';

const UNSAFE_CONSTANTS = {
  // Raw addresses have 64 bits, although references have 32.
  ADDRESS_SIZE0: 8,
  PAGE_SIZE: 4096,
  BIG_ENDIAN: false,
  UNALIGNED_ACCESS: true,
  DATA_CACHE_LINE_FLUSH_SIZE: 0,
};

/** The VM throws these where it could not run an initializer. */
const EARLY_EXCEPTIONS = [
  'OutOfMemoryError',
  'NullPointerException',
  'ClassCastException',
  'ArrayStoreException',
  'ArithmeticException',
  'ArrayIndexOutOfBoundsException',
  'StackOverflowError',
  'IllegalMonitorStateException',
  'IllegalArgumentException',
  'InternalError',
];

/** The boot layer could not be made, and the library has said why. */
export class BootLayerError extends VmError {}

function* initializeAll(vm: JavaAccess, ...names: string[]): Task {
  for (const name of names) yield* vm.initialize(vm.classes.boot(`java/lang/${name}`));
}

/** The group of the main thread. */
export function mainThreadGroup(vm: Pick<Runtime, 'namedRoot'>): ObjectReference {
  return vm.namedRoot('main thread group').object;
}

function* createMainThread(vm: Runtime): Task {
  const type = vm.classes.boot('java/lang/ThreadGroup');
  const system = yield* vm.construct(type, '()V');
  const group = vm.namedRoot('main thread group');
  group.object = yield* vm.construct(
    type,
    '(Ljava/lang/ThreadGroup;Ljava/lang/String;)V',
    system,
    vm.strings.create('main'),
  );
  yield* initializeAll(vm, 'Thread');
  yield* attachCurrentThread(vm, group.object, 'main', false);
}

/** Everything up to the module system: the main thread, properties, the standard streams and method handles. */
export function* bootCore(vm: Runtime): Task {
  const { classes, objects } = vm;
  // No class can have a mirror before this one is loaded.
  classes.boot('java/lang/Class');
  yield* initializeAll(vm, 'Object', 'String');
  if (vm.options.hasWideStrings) objects.setStatic(classes.boot('java/lang/String'), 'COMPACT_STRINGS', false);
  yield* initializeAll(vm, 'System', 'Class', 'ThreadGroup');
  yield* createMainThread(vm);
  yield* initializeAll(vm, 'Module');
  const constants = classes.boot('jdk/internal/misc/UnsafeConstants');
  yield* vm.initialize(constants);
  for (const [name, value] of Object.entries(UNSAFE_CONSTANTS)) objects.setStatic(constants, name, value);
  yield* initializeAll(vm, 'reflect/Method', 'ref/Finalizer');
  yield* vm.call(vm.method('java/lang/System', 'initPhase1'));
  yield* initializeAll(vm, ...EARLY_EXCEPTIONS);
  yield* initializeAll(
    vm,
    'invoke/MethodHandle',
    'invoke/ResolvedMethodName',
    'invoke/MemberName',
    'invoke/MethodHandleNatives',
  );
}

/** The boot layer and the system class loader. */
export function* bootModules(vm: JavaAccess): Task {
  const failed = yield* vm.call(vm.method('java/lang/System', 'initPhase2'), false, false);
  if (failed) throw new BootLayerError('the boot layer could not be made');
  yield* vm.call(vm.method('java/lang/System', 'initPhase3'));
}
