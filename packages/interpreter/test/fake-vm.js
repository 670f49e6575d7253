// A standalone interpreter under stress, and ways to write the classes of a test.
import { Access, ClassWriter, slotSize } from '@tazza/classfile';
import { declarationsOf, Thrown } from '@tazza/runtime';
import { createInterpreter } from '../src/standalone.ts';

export const STATIC = Access.Public | Access.Static;
export const OBJECT = 'Ljava/lang/Object;';
/** Of the mnemonics for each type. */
export const PREFIXES = { I: 'i', J: 'l', F: 'f', D: 'd', A: 'a' };
/** The package of the classes through which a test calls its methods. */
export const CALLER = 'caller';
const MiB = 2 ** 20;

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

/** The generated interpreters, which all VMs with no intrinsics share. */
const cache = new Map();

export class FakeVm {
  /** Its collector moves every object each time, and poisons what it leaves. */
  static async create(classes, { sliceFuel = 1_000_000, collectEvery, ...options } = {}) {
    const runtime = await createInterpreter({
      classes,
      cache: declarationsOf(options.natives ?? []).some(({ entry }) => entry.intrinsic) ? undefined : cache,
      collector: 'semispace',
      maxHeapSize: 8 * MiB,
      stress: { collectEvery, verify: true, poison: true },
      eventLoop: { now: () => 0, defer: (callback) => void setImmediate(callback), setTimer: () => () => {} },
      maxStackTraceDepth: 4,
      sliceFuel,
      ...options,
    });
    return new FakeVm(runtime);
  }

  constructor(runtime) {
    this.runtime = runtime;
    this.thread = runtime.mainThread;
  }

  /** Runs a generator function on the VM's one thread. */
  run(body) {
    return this.runtime.run(body, this.thread);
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
    this.runtime.define(caller);
    return this.runtime.method(caller.name, 'call');
  }

  get heldMonitors() {
    const { locks } = this.thread;
    return (locks.top - locks.base) / 8;
  }
}
