import { type ClassWriter, externalName, parseClass } from '@tazza/classfile';
import {
  type Address,
  type CollectorDefinition,
  DEFAULT_COLLECTOR,
  findCollector,
  Memory,
  reservationFor,
  type StressOptions,
} from '@tazza/heap-gc';
import {
  type ClassSource,
  JavaError,
  langError,
  type Method,
  runNow,
  type SavedError,
  type Task,
  VmError,
} from '@tazza/loader';
import { Thrown } from '../exceptions/thrown.ts';
import type { Engine } from '../interfaces.ts';
import { Runtime, type RuntimeOptions } from '../runtime.ts';
import { JavaThread, ThreadStatus } from '../threads/thread.ts';
import type { Value } from '../values.ts';
import { bootClasses } from './boot-classes.ts';
import { bootLibrary, bootMethods } from './boot-library.ts';
import { realClock } from './clocks.ts';
import { fromJava, type HostValue, toJava } from './conversions.ts';

const MiB = 2 ** 20;
const HEAP_START = (64 * MiB) as Address;
const NEWEST_VERSION = 69;
/** These are thrown when there is no stack or heap on which to initialize their classes. */
const LAST_RESORTS = ['java/lang/StackOverflowError', 'java/lang/OutOfMemoryError'];

/** A class file, or what writes one. */
export type ClassBytes = Uint8Array | ClassWriter;

/** Every option has a default, those of a `Runtime` too. Without `createEngine` no bytecode can run. */
export interface StandaloneOptions extends Partial<Omit<RuntimeOptions, 'memory' | 'heap' | 'loading'>> {
  /** Classes of the boot loader. They are loaded on demand, and hide made-up ones of the same name. */
  readonly classes?: readonly ClassBytes[];
  /** Where to look for any other class. */
  readonly sources?: readonly ClassSource[];
  /** The name of a built-in collector, or one of your own. */
  readonly collector?: string | CollectorDefinition;
  /** The most bytes of heap. The default is 64 MiB. */
  readonly maxHeapSize?: number;
  readonly stress?: StressOptions;
  /** Whether classes are verified. Turn it off only for classes that you trust. */
  readonly verifies?: boolean;
}

/** A Java exception that has reached JavaScript. Its `name` is the class's, such as `java.lang.ArithmeticException`. */
export class JavaException extends Error {
  /** In internal form. */
  readonly className: string;

  constructor({ className, message, cause }: SavedError) {
    super(message, cause && { cause: new JavaException(cause) });
    this.name = externalName(className);
    this.className = className;
  }
}

/** No library defines any modules here, so every class is in the first. */
function inBaseModule(source: ClassSource): ClassSource {
  return {
    find(name) {
      const found = source.find(name);
      return found && { ...found, module: 'java.base' };
    },
  };
}

function noEngine(): Engine {
  const refuse = (): never => {
    throw new VmError('this runtime cannot run bytecode: give it an engine, with the option createEngine');
  };
  return { run: refuse, enableProbes() {}, prepare() {}, monitorDepth: () => 0 };
}

function checkOptions(options: StandaloneOptions): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new TypeError('expected an object of options, such as { classes: [bytes] }');
  const { classes = [], sources = [], natives = [], maxHeapSize = MiB } = options;
  if (!Array.isArray(classes)) throw new TypeError('classes: expected an array of class files');
  if (!Array.isArray(natives)) throw new TypeError('natives: expected an array of what libraryClass gives');
  if (!Array.isArray(sources) || !sources.every((source) => typeof source?.find === 'function'))
    throw new TypeError('sources: expected an array of objects with find(className)');
  if (!(Number.isInteger(maxHeapSize) && maxHeapSize >= MiB && maxHeapSize <= 2048 * MiB))
    throw new TypeError('maxHeapSize: expected a number of bytes, from 1 MiB to 2 GiB');
}

/**
 * A runtime with no JDK. It has made-up classes for `Object`, `Class`, `String`, `Thread` and the exceptions that a VM
 * throws. It keeps no process alive once its threads are idle.
 */
export class StandaloneRuntime extends Runtime {
  /** The thread that {@link run} uses, unless that is busy. */
  readonly mainThread: JavaThread;
  private readonly defined: Map<string, ClassBytes>;
  private readonly idleThreads: JavaThread[];

  static async create(options: StandaloneOptions = {}): Promise<StandaloneRuntime> {
    checkOptions(options);
    return new StandaloneRuntime(await findCollector(options.collector ?? DEFAULT_COLLECTOR), options);
  }

  private constructor(collector: CollectorDefinition, options: StandaloneOptions) {
    const { classes = [], sources = [], natives = [], maxHeapSize: maxSize = 64 * MiB, stress } = options;
    const defined = new Map<string, ClassBytes>();
    const madeUp = bootClasses();
    const find: ClassSource['find'] = (name) => {
      const found = defined.get(name) ?? madeUp.get(name)?.(name);
      return found && { bytes: found instanceof Uint8Array ? found : found.toBytes(), location: 'memory' };
    };
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    super({
      eventLoop: realClock(),
      hiddenFields: {},
      createLibrary: bootLibrary,
      createEngine: noEngine,
      stackSize: MiB,
      maxMetaspaceSize: Infinity,
      maxStackTraceDepth: 1024,
      warn: (line) => console.warn(line),
      ...given,
      natives: [...natives, ...bootMethods()],
      memory: new Memory(HEAP_START + reservationFor(collector, maxSize)),
      heap: { collector, start: HEAP_START, initialSize: Math.min(8 * MiB, maxSize), maxSize, stress },
      loading: {
        bootSources: [{ find }, ...sources].map(inBaseModule),
        maxMajorVersion: NEWEST_VERSION,
        enablePreview: false,
        verify: options.verifies === false ? 'none' : 'all',
      },
    });
    this.defined = defined;
    for (const bytes of classes) this.define(bytes);
    this.classes.boot('java/lang/Class');
    this.thread = this.mainThread = this.newThread('main');
    this.idleThreads = [this.mainThread];
    for (const name of LAST_RESORTS) runNow(this.initialize(this.classes.boot(name)));
  }

  /** Lets the boot loader find a class, and returns its name. */
  define(bytes: ClassBytes): string {
    if (!(bytes instanceof Uint8Array) && typeof bytes?.toBytes !== 'function')
      throw new TypeError('expected a class file, as a Uint8Array or a ClassWriter');
    const { name } = bytes instanceof Uint8Array ? parseClass(bytes) : bytes;
    this.defined.set(name, bytes);
    return name;
  }

  /** An idle daemon thread, with a `Thread` object. */
  newThread(name = `Thread-${this.threads.counts.started}`): JavaThread {
    if (typeof name !== 'string') throw new TypeError('name: expected a string');
    const thread = this.threads.create();
    const object = this.objects.newInstance(this.classes.boot('java/lang/Thread'));
    this.objects.set(object, 'name', this.strings.create(name));
    this.threads.attach(thread, object, true);
    this.threads.setStatus(thread, ThreadStatus.Runnable);
    return thread;
  }

  /**
   * Runs a generator function as a task: on `thread`, which must be idle, or else on any that is. A Java exception
   * rejects the promise with a {@link JavaException}, and so does the end of the VM, with an `Error`.
   */
  async run<T>(body: () => Task<T>, thread?: JavaThread): Promise<T> {
    if (typeof body !== 'function') throw new TypeError('expected a generator function, such as function* () {}');
    if (thread !== undefined && !(thread instanceof JavaThread))
      throw new TypeError('thread: expected what newThread() gave');
    const runner = thread ?? this.idleThreads.pop() ?? this.newThread();
    const halted = this.scheduler.halted.then((status) =>
      Promise.reject(new VmError(`the VM has halted, with status ${status}`)),
    );
    // What the task waits for, such as C on another thread, may not keep Node running.
    const anchor = setInterval(() => {}, 2 ** 30);
    try {
      return await Promise.race([this.scheduler.run(runner, this.catching(body)), halted]);
    } finally {
      clearInterval(anchor);
      if (!thread) this.idleThreads.push(runner);
    }
  }

  /**
   * Calls a static method, with JavaScript's values for its arguments and its result. It needs an engine.
   * @param name Where overloads take as many arguments, it goes on with the descriptor: `max(II)I`.
   */
  async callStatic(className: string, name: string, ...args: HostValue[]): Promise<HostValue> {
    if (typeof className !== 'string' || typeof name !== 'string')
      throw new TypeError("expected the names of a class and a method, such as 'demo.Main', 'add'");
    return this.run(() => this.callConverting(className.replaceAll('.', '/'), name, args));
  }

  private *callConverting(className: string, name: string, args: HostValue[]): Task<HostValue> {
    const method = this.findStatic(className, name, args.length);
    const values = method.parameters.map((type, i) => toJava(this, type, args[i], `argument ${i + 1} of ${name}`));
    return fromJava(this, method.returnType, yield* this.call<Value>(method, ...values));
  }

  private findStatic(className: string, name: string, count: number): Method {
    const named = this.classes
      .boot(className)
      .methods.filter((method) => method.isStatic && [method.name, method.name + method.descriptor].includes(name));
    if (named.length === 0) throw langError('NoSuchMethodError', `static ${externalName(className)}.${name}`);
    const fitting = named.filter(({ parameters }) => parameters.length === count);
    if (fitting.length === 1) return fitting[0];
    const choices = named.map((method) => method.name + method.descriptor).join(' or ');
    throw new TypeError(
      fitting.length === 0
        ? `expected the arguments of ${choices}, not ${count}`
        : `expected a name with its descriptor: ${choices}`,
    );
  }

  /** An exception's object is gone once its task has ended, so it is described here. */
  private *catching<T>(body: () => Task<T>): Task<T> {
    try {
      const task = body();
      if (typeof task?.next !== 'function') throw new TypeError('expected a function that returns a generator');
      return yield* task;
    } catch (error) {
      if (error instanceof JavaError) throw new JavaException(this.throwables.describe(error));
      if (!(error instanceof Thrown)) throw error;
      throw new JavaException({
        ...this.throwables.describe(error),
        className: this.objects.classOf(error.object).name,
      });
    }
  }
}
