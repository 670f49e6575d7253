// The -XX flags, as `HotSpotDiagnosticMXBean` gives them.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { stringArray } from '@tazza/natives';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { type Flag, flagsOf, type FlagValue, setFlag } from '../flags/values.ts';

function* box(vm: Runtime, value: FlagValue): Task<ObjectReference> {
  if (typeof value === 'string') return vm.strings.create(value);
  const [name, letter] =
    typeof value === 'boolean' ? ['Boolean', 'Z'] : typeof value === 'number' ? ['Double', 'D'] : ['Long', 'J'];
  const valueOf = vm.method(`java/lang/${name}`, 'valueOf', `(${letter})Ljava/lang/${name};`);
  return yield* vm.call<ObjectReference>(valueOf, typeof value === 'bigint' ? BigInt.asIntN(64, value) : value);
}

function* newFlag(vm: Runtime, { name, value, isWritable, origin }: Flag): Task<ObjectReference> {
  const { classes, objects, strings } = vm;
  const origins = classes.boot('com/sun/management/VMOption$Origin');
  yield* vm.initialize(origins);
  const boxed = yield* box(vm, value);
  return yield* vm.construct(
    classes.boot('com/sun/management/internal/Flag'),
    '(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V',
    strings.create(name),
    boxed,
    isWritable,
    isWritable,
    objects.getStatic(origins, origin),
  );
}

function* getFlags(vm: Runtime, names: ObjectReference, into: ObjectReference, most: number): Task<number> {
  const array = vm.handle(into);
  const flags = flagsOf(vm);
  const asked = names === 0 ? [...flags.keys()] : vm.objects.elements(names).map((name) => vm.strings.read(name));
  const found = asked.flatMap((name) => flags.get(name) ?? []).slice(0, most);
  for (const [index, flag] of found.entries()) {
    const object = yield* newFlag(vm, flag);
    vm.objects.setElement(array.object, index, object);
  }
  return found.length;
}

export const flagBeanMethods = libraryClass('com/sun/management/internal/Flag', {
  'static initialize()V': NOTHING_TO_DO,
  'static getFlags([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I': { callsJava: getFlags },
  'static getInternalFlagCount()I': { reads: (vm) => flagsOf(vm).size },
  'static getAllFlagNames()[Ljava/lang/String;': { allocates: (vm) => stringArray(vm, [...flagsOf(vm).keys()]) },
  // The library has checked the name and the type. No double is writable.
  'static setBooleanValue(Ljava/lang/String;Z)V': {
    throws: (vm, name, value) => setFlag(vm, vm.strings.read(name), value !== 0),
  },
  'static setLongValue(Ljava/lang/String;J)V': {
    throws: (vm, name, value) => setFlag(vm, vm.strings.read(name), value),
  },
  'static setStringValue(Ljava/lang/String;Ljava/lang/String;)V': {
    throws: (vm, name, value) => setFlag(vm, vm.strings.read(name), vm.strings.read(value)),
  },
});
