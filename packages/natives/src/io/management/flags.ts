// The -XX flags, as `HotSpotDiagnosticMXBean` and the diagnostic commands read and set them.
import type { Task } from '@tazza/loader/internal';
import type { NativeTable, Runtime } from '@tazza/runtime/internal';
import { nothingToDo, stringArray } from '../../core/common.ts';
import { Settings } from '../../core/settings.ts';

export type FlagValue = boolean | bigint | string;

export interface Flag {
  readonly name: string;
  readonly value: FlagValue;
  readonly isWritable: boolean;
  /** A constant of `VMOption.Origin`. */
  readonly origin: 'DEFAULT' | 'VM_CREATION' | 'MANAGEMENT';
}

/** The flags that the VM reads each time that it needs them, and their defaults. */
const WRITABLE = new Map<string, FlagValue>([
  ['HeapDumpOnOutOfMemoryError', false],
  ['HeapDumpPath', ''],
  ['PrintClassHistogram', false],
  ['PrintConcurrentLocks', false],
  ['ShowCodeDetailsInExceptionMessages', true],
]);

class ChangedFlags extends Set<string> {
  constructor() {
    super();
  }
}

/** What holds whatever was asked for. Libraries read these to learn the collector, the limits and how large objects are. */
function facts({ heap, options }: Runtime): Record<string, FlagValue> {
  return {
    ...heap.hotSpotNames.flags,
    GC: heap.collectorName,
    InitialHeapSize: BigInt(options.heap.initialSize),
    MaxHeapSize: BigInt(options.heap.maxSize),
    MaxJavaStackTraceDepth: BigInt(options.maxStackTraceDepth),
    ThreadStackSize: BigInt(Math.ceil(options.stackSize / 1024)),
    CompactStrings: true,
    ObjectAlignmentInBytes: 8n,
    UseCompressedClassPointers: true,
    UseCompressedOops: true,
  };
}

function typed(text: string): FlagValue {
  return /^(true|false)$/.test(text) ? text === 'true' : /^-?\d{1,18}$/.test(text) ? BigInt(text) : text;
}

/** By name, in the order of the alphabet. */
export function flagsOf(vm: Runtime): Map<string, Flag> {
  const given = vm.provided(Settings).flags;
  const values = new Map<string, FlagValue>([
    ...WRITABLE,
    ['DisableExplicitGC', false],
    ['MaxDirectMemorySize', 0n],
    ...Array.from(
      given,
      ([name, text]) => [name, typeof WRITABLE.get(name) === 'string' ? text : typed(text)] as const,
    ),
    ...Object.entries(facts(vm)),
  ]);
  const describe = (name: string): Flag => ({
    name,
    value: values.get(name) as FlagValue,
    isWritable: WRITABLE.has(name),
    origin: vm.state(ChangedFlags).has(name) ? 'MANAGEMENT' : given.has(name) ? 'VM_CREATION' : 'DEFAULT',
  });
  return new Map([...values.keys()].sort().map((name) => [name, describe(name)]));
}

export function setFlag(vm: Runtime, name: string, value: FlagValue): void {
  vm.provided(Settings).flags.set(name, String(value));
  vm.state(ChangedFlags).add(name);
}

/** As it would be given on the command line. */
export function spellFlag({ name, value }: Flag): string {
  return typeof value === 'boolean' ? `-XX:${value ? '+' : '-'}${name}` : `-XX:${name}=${value}`;
}

function* newFlag(vm: Runtime, { name, value, isWritable, origin }: Flag): Task<number> {
  const { classes, objects, strings } = vm;
  const origins = classes.boot('com/sun/management/VMOption$Origin');
  yield* vm.initialize(origins);
  const [box, letter] = typeof value === 'boolean' ? ['java/lang/Boolean', 'Z'] : ['java/lang/Long', 'J'];
  const boxed =
    typeof value === 'string'
      ? strings.create(value)
      : yield* vm.call(vm.method(box, 'valueOf', `(${letter})L${box};`), value);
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

function* getFlags(vm: Runtime, names: number, into: number, most: number): Task<number> {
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

export const flagNatives: NativeTable = {
  'com/sun/management/internal/Flag': {
    initialize: nothingToDo,
    getFlags,
    getInternalFlagCount: (vm) => flagsOf(vm).size,
    getAllFlagNames: (vm) => stringArray(vm, [...flagsOf(vm).keys()]),
    // The library has checked the name and the type. No number is writable.
    setBooleanValue: (vm, name: number, value: number) => setFlag(vm, vm.strings.read(name), value !== 0),
    setStringValue: (vm, name: number, value: number) => setFlag(vm, vm.strings.read(name), vm.strings.read(value)),
  },
};
