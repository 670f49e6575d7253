// An interpreter with no JDK: a few classes that have only what the runtime reads, and the classes of a test.
import { Access, ClassWriter, slotSize } from '@tazza/classfile';
import { builtInCollectors, Memory, reservationFor } from '@tazza/heap-gc';
import { Runtime, Thrown } from '@tazza/runtime';
import { Interpreter } from '../src/index.ts';

export const STATIC = Access.Public | Access.Static;
export const OBJECT = 'Ljava/lang/Object;';
/** Of the mnemonics for each type. */
export const PREFIXES = { I: 'i', J: 'l', F: 'f', D: 'd', A: 'a' };
/** The package of the classes through which a test calls its methods. */
export const CALLER = 'caller';
const MiB = 2 ** 20;
const THROWABLE = 'java/lang/Throwable';
const THROWN = `NullPointerException ArrayIndexOutOfBoundsException ArithmeticException ClassCastException
  ArrayStoreException NegativeArraySizeException IllegalMonitorStateException StackOverflowError`.split(/\s+/);

/** Version 49 needs no stack maps, and may have subroutines. `fields` maps names to descriptors. */
export function type(name, { fields = {}, statics = {}, ...options } = {}) {
  const writer = new ClassWriter(name, { version: 49, ...options }).defaultConstructor();
  for (const [field, descriptor] of Object.entries(fields)) writer.field(Access.Public, field, descriptor);
  for (const [field, descriptor] of Object.entries(statics)) writer.field(STATIC, field, descriptor);
  return writer;
}

export function anInterface(name) {
  return new ClassWriter(name, { accessFlags: Access.Public | Access.Interface | Access.Abstract });
}

export const create = (code, name) => code.type('new', name).op('dup').invoke('invokespecial', name, '<init>', '()V');

function library() {
  const exception = (name) =>
    type(`java/lang/${name}`, { superName: THROWABLE }).method(
      Access.Public,
      '<init>',
      '(Ljava/lang/String;)V',
      (code) =>
        code
          .op('aload_0')
          .invoke('invokespecial', THROWABLE, '<init>', '()V')
          .op('aload_0', 'aload_1')
          .field('putfield', THROWABLE, 'detailMessage', OBJECT)
          .op('return'),
    );
  const references = (names) => Object.fromEntries(names.map((name) => [name, OBJECT]));
  return [
    type('java/lang/Object', { superName: null }),
    anInterface('java/lang/Cloneable'),
    anInterface('java/io/Serializable'),
    type('java/lang/Class', { fields: references(['classLoader', 'module']) }),
    type('java/lang/String', { fields: { value: '[B', coder: 'B' } }),
    type('java/lang/Thread', { fields: { eetop: 'J', interrupted: 'Z' } }),
    type(THROWABLE, {
      fields: {
        ...references(['detailMessage', 'cause', 'stackTrace', 'suppressedExceptions', 'backtrace']),
        depth: 'I',
        extendedMessageState: 'I',
      },
      statics: references(['UNASSIGNED_STACK', 'SUPPRESSED_SENTINEL']),
    }),
    ...THROWN.map(exception),
  ];
}

/** The generated interpreters, which every test's VM shares. */
const cache = new Map();

export class FakeVm {
  /** Its collector moves every object each time, and poisons what it leaves. */
  static async create(writers, options) {
    const fake = new FakeVm(writers, await builtInCollectors.semispace(), options);
    const { runtime } = fake;
    await fake.run(function* () {
      for (const name of THROWN) yield* runtime.initialize(runtime.classes.boot(`java/lang/${name}`));
    });
    return fake;
  }

  constructor(writers, collector, { profiles = false, sliceFuel = 1_000_000, collectEvery } = {}) {
    const classes = (this.classes = new Map([...library(), ...writers].map((writer) => [writer.name, writer])));
    const find = (name) =>
      classes.has(name) ? { bytes: classes.get(name).toBytes(), module: 'java.base', location: 'test' } : undefined;
    const stress = { collectEvery, verify: true, poison: true };
    const runtime = (this.runtime = new Runtime({
      memory: new Memory(64 * MiB + reservationFor(collector, 8 * MiB)),
      heap: { collector, start: 64 * MiB, initialSize: 8 * MiB, maxSize: 8 * MiB, stress },
      loading: { bootSources: [{ find }], maxMajorVersion: 69, enablePreview: false, verify: 'all' },
      eventLoop: { now: () => 0, defer: (callback) => void setImmediate(callback), setTimer: () => () => {} },
      hiddenFields: {},
      natives: [],
      createLibrary: () => ({
        fillMirror() {},
        isVirtualThread: () => false,
        setThreadStatus() {},
        bypassesAccessControl: () => false,
      }),
      createEngine: (vm) => new Interpreter(vm, { profiles, cache }),
      stackSize: MiB,
      maxMetaspaceSize: Infinity,
      maxStackTraceDepth: 4,
      sliceFuel,
    }));
    runtime.classes.boot('java/lang/Class');
    this.thread = runtime.threads.create();
    runtime.threads.attach(this.thread, runtime.objects.newInstance(runtime.classes.boot('java/lang/Thread')), true);
  }

  /** Runs a generator function on the VM's one thread. */
  run(body) {
    const { scheduler } = this.runtime;
    return Promise.race([scheduler.run(this.thread, body()), scheduler.halted]);
  }

  /** Calls a static method, such as `T.f`, with each list of arguments. An exception gives its simple name. */
  callEach(name, argumentLists) {
    const { runtime } = this;
    const method = this.#callerOf(runtime.method(...name.split('.')));
    return this.run(function* () {
      const results = [];
      for (const args of argumentLists) {
        try {
          results.push(yield* runtime.call(method, ...args));
        } catch (error) {
          if (!(error instanceof Thrown)) throw error;
          results.push(runtime.objects.classOf(error.object).name.split('/').pop());
        }
      }
      return results;
    });
  }

  async call(name, ...args) {
    return (await this.callEach(name, [args]))[0];
  }

  /** Only a call from bytecode is counted, and enters compiled code. */
  #callerOf({ holder, name, descriptor, parameters, returnType }) {
    const caller = type(`${CALLER}/${holder.name}/${name}`).method(STATIC, 'call', descriptor, (code) => {
      let slot = 0;
      for (const letter of parameters)
        code.local(`${PREFIXES[letter]}load`, (slot += slotSize(letter)) - slotSize(letter));
      code.invoke('invokestatic', holder.name, name, descriptor).op(`${PREFIXES[returnType]}return`);
    });
    this.classes.set(caller.name, caller);
    return this.runtime.method(caller.name, 'call');
  }

  get heldMonitors() {
    const { locks } = this.thread;
    return (locks.top - locks.base) / 8;
  }
}
