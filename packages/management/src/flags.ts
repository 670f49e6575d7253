// The -XX flags, as `HotSpotDiagnosticMXBean` gives them and as HotSpot prints them.
import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo, stringArray } from '@tazza/natives';
import { type Flag, type FlagOrigin, flagsOf, type FlagValue, setFlag } from './flag-values.ts';

export { flagsOf };

const ORIGINS: Readonly<Record<FlagOrigin, string>> = {
  DEFAULT: 'default',
  VM_CREATION: 'command line',
  ENVIRON_VAR: 'environment',
  CONFIG_FILE: 'config file',
  ERGONOMIC: 'ergonomic',
  MANAGEMENT: 'management',
  ATTACH_ON_DEMAND: 'attach',
};

const spellValue = (value: FlagValue): string => (typeof value === 'number' ? value.toFixed(6) : String(value));

/** As it would be given on the command line. */
export function spellFlag({ name, value }: Flag): string {
  if (typeof value === 'boolean') return `-XX:${value ? '+' : '-'}${name}`;
  return spellValue(value)
    .split('\n')
    .map((part) => `-XX:${name}=${part}`)
    .join(' ');
}

/** `-XX:+PrintCommandLineFlags`: those that the user or the VM has chosen. */
export function formatChosenFlags(vm: Runtime): string {
  const chosen = [...flagsOf(vm).values()].filter(({ origin }) => origin !== 'DEFAULT');
  return `${chosen.map(spellFlag).join(' ')} `;
}

/** `-XX:+PrintFlagsFinal`. Scripts parse it. */
export function formatFlagTable(vm: Runtime): string {
  const rows = [...flagsOf(vm).values()].flatMap(({ name, type, kind, value, origin, isWritable, isGiven }) => {
    const source = `${isGiven && origin === 'ERGONOMIC' ? 'command line, ' : ''}${ORIGINS[origin]}`;
    const notes = `${`{${isWritable ? 'manageable' : kind}}`.padStart(20)} {${source}}`;
    return spellValue(value)
      .split('\n')
      .map(
        (part, index) => `${type.padStart(9)} ${name.padEnd(39)} ${index > 0 ? '+' : ' '}= ${part.padEnd(30)} ${notes}`,
      );
  });
  return ['[Global flags]', ...rows].join('\n');
}

function* box(vm: Runtime, value: FlagValue): Task<number> {
  if (typeof value === 'string') return vm.strings.create(value);
  const [name, letter] =
    typeof value === 'boolean' ? ['Boolean', 'Z'] : typeof value === 'number' ? ['Double', 'D'] : ['Long', 'J'];
  const valueOf = vm.method(`java/lang/${name}`, 'valueOf', `(${letter})Ljava/lang/${name};`);
  return yield* vm.call(valueOf, typeof value === 'bigint' ? BigInt.asIntN(64, value) : value);
}

function* newFlag(vm: Runtime, { name, value, isWritable, origin }: Flag): Task<number> {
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
    // The library has checked the name and the type. No double is writable.
    setBooleanValue: (vm, name: number, value: number) => setFlag(vm, vm.strings.read(name), value !== 0),
    setLongValue: (vm, name: number, value: bigint) => setFlag(vm, vm.strings.read(name), value),
    setStringValue: (vm, name: number, value: number) => setFlag(vm, vm.strings.read(name), vm.strings.read(value)),
  },
};
