// A runtime with no JDK and no interpreter: a few classes that have only the fields the runtime reads, and threads that
// run tasks.
import { Access, ClassWriter } from '@tazza/classfile';
import { builtInCollectors, Memory, reservationFor } from '@tazza/heap-gc';
import { BLOCKED, Runtime, SUSPEND } from '../src/index.ts';

const MiB = 2 ** 20;
const OBJECT = 'Ljava/lang/Object;';
const FIELDS = {
  'java/lang/Object': {},
  'java/lang/Cloneable': {},
  'java/io/Serializable': {},
  'java/lang/Class': { classLoader: OBJECT, module: OBJECT },
  'java/lang/String': { value: '[B', coder: 'B' },
  'java/lang/Thread': { eetop: 'J', interrupted: 'Z', threadStatus: 'I' },
};

function libraryClass(name) {
  const writer = new ClassWriter(name, name === 'java/lang/Object' ? { superName: null } : {});
  for (const [field, descriptor] of Object.entries(FIELDS[name])) writer.field(Access.Private, field, descriptor);
  return writer;
}

/** Time passes only while the VM waits, so tests take none. */
function fakeEventLoop() {
  let now = 0;
  return {
    now: () => now,
    advance: (milliseconds) => void (now += milliseconds),
    defer: (callback) => void setImmediate(callback),
    setTimer(callback, milliseconds) {
      // The scheduler's timer for "never".
      if (milliseconds > 1e9) return () => {};
      const immediate = setImmediate(() => ((now += milliseconds), callback()));
      return () => clearImmediate(immediate);
    },
  };
}

/** Its collector moves every object each time, and poisons what it leaves. */
export async function fakeVm(...writers) {
  const collector = await builtInCollectors.semispace();
  const classes = new Map(
    [...Object.keys(FIELDS).map(libraryClass), ...writers].map((writer) => [writer.name, writer]),
  );
  const source = {
    find: (name) => classes.has(name) && { bytes: classes.get(name).toBytes(), module: 'java.base', location: 'test' },
  };
  const vm = new Runtime({
    memory: new Memory(64 * MiB + reservationFor(collector, 8 * MiB)),
    heap: { collector, start: 64 * MiB, initialSize: 8 * MiB, maxSize: 8 * MiB, stress: { verify: true } },
    loading: { bootSources: [source], maxMajorVersion: 69, enablePreview: false, verify: 'none' },
    eventLoop: fakeEventLoop(),
    hiddenFields: {},
    natives: [],
    createLibrary: ({ objects }) => ({
      fillMirror() {},
      isVirtualThread: () => false,
      setThreadStatus: (thread, status) => objects.set(thread, 'threadStatus', status),
    }),
    createEngine: () => ({}),
    stackSize: 64 * 1024,
    maxMetaspaceSize: Infinity,
    maxStackTraceDepth: 0,
    sliceFuel: 1000,
  });
  vm.classes.boot('java/lang/Class');
  return vm;
}

export function newObject(vm) {
  return vm.handles.global(vm.objects.newInstance(vm.classes.boot('java/lang/Object')));
}

/** Runs a generator function on a new thread. */
export function spawn(vm, body) {
  const thread = vm.threads.create();
  vm.threads.attach(thread, vm.objects.newInstance(vm.classes.boot('java/lang/Thread')), true);
  const done = Promise.race([vm.scheduler.run(thread, body()), vm.scheduler.halted]);
  return { thread, done, status: () => vm.objects.get(thread.object, 'threadStatus') };
}

/** Runs a restartable native to its end, as the interpreter would. */
export function* blocking(native) {
  while (native() === BLOCKED) yield SUSPEND;
}
