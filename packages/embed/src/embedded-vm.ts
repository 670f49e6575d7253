import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { NativeLibraries } from '@tazza/natives';
import {
  type Java,
  type JavaFunction,
  type JavaHandle,
  type JavaVm,
  type Mode,
  type NativeLibrary,
  OutOfFuelError,
  VmExitedError,
} from './api.ts';
import { Bridge } from './bridge.ts';
import { checkEmbedOptions } from './check-options.ts';
import type { EmbeddableVm } from './embeddable-vm.ts';
import { Givens } from './given.ts';
import { refOf } from './handles.ts';
import { listSignatures } from './members.ts';
import { Fit } from './overloads.ts';
import { Session } from './session.ts';

/** `libraries`, `fuel` and `signal` are as for `createVm`. */
export interface EmbedOptions {
  /** Told when the first call begins and when the last one ends. */
  keepAlive?: (isBusy: boolean) => void;
  libraries?: Readonly<Record<string, NativeLibrary>>;
  fuel?: number;
  signal?: AbortSignal;
}

function checkName(name: unknown, what: string): asserts name is string {
  if (typeof name !== 'string') throw new TypeError(`${what} must be a string, not ${typeof name}`);
}

function loadClass(bridge: Bridge, mode: Mode, what: unknown): Task<unknown> {
  const { vm, refs, views } = bridge;
  const ref = refOf(what);
  if (ref?.className !== 'java.lang.Class') checkName(what, 'the name of a class');
  const mirror = ref && vm.handles.global(refs.objectOf(ref));
  return (function* () {
    const type = mirror ? vm.mirrors.classOf(mirror.object) : yield* bridge.classes.load(what as string);
    const view = views.classOf(type, mode);
    if (mirror) vm.handles.free(mirror.slot);
    if (type.hasFile) yield* vm.initialize(type);
    return view;
  })();
}

function implement(bridge: Bridge, mode: Mode, name: unknown, target: unknown): Task<unknown> {
  checkName(name, 'the name of an interface');
  const givens = new Givens(bridge.refs, [target]);
  givens.release();
  const [given] = givens.values;
  return (function* () {
    const type = yield* bridge.classes.load(name);
    if (!type.isInterface) throw new TypeError(`${name} is not an interface`);
    if (!('target' in given) || bridge.overloads.fit(given, type) === Fit.None) {
      const methods = listSignatures(bridge.overloads.methodsOf(type).required);
      throw new TypeError(`an implementation of ${name} needs the methods:${methods}`);
    }
    return bridge.views.wrap(yield* bridge.callbacks.implement(type, given.target, mode), mode);
  })();
}

function defineNatives(bridge: Bridge, mode: Mode, name: unknown, methods: unknown): Task<unknown> {
  checkName(name, 'the name of a class');
  const bodies = Object.entries(methods ?? {});
  if (bodies.length === 0 || bodies.some(([, body]) => typeof body !== 'function')) {
    throw new TypeError('the native methods must be an object of functions');
  }
  return (function* () {
    bridge.callbacks.defineNatives(yield* bridge.classes.load(name), bodies as [string, JavaFunction][], mode);
  })();
}

function javaOf<M extends Mode>(session: Session<Bridge>, mode: M): Java<M> {
  const entry = (taskOf: (bridge: Bridge, mode: Mode, a: unknown, b: unknown) => Task<unknown>): unknown => {
    const enter = (a: unknown, b: unknown): unknown => session.open().run(taskOf(session.open(), mode, a, b), mode);
    return mode === 'sync' ? enter : async (a: unknown, b: unknown) => await enter(a, b);
  };
  return { loadClass: entry(loadClass), implement: entry(implement), defineNatives: entry(defineNatives) } as Java<M>;
}

/** What only a running VM has. */
interface Running {
  launch?: (mainClass: string, args: string[]) => Promise<number>;
  /** The host's letting go, which fails if it could not save Java's files. */
  disposal?: Promise<void>;
}

/** Resolves to the exit status once the VM has ended and let go of everything. */
async function supervise(
  vm: EmbeddableVm,
  session: Session<Bridge>,
  running: Running,
  options: EmbedOptions,
): Promise<number> {
  const bridge = session.open();
  const { scheduler } = vm.runtime;
  const { signal, fuel } = options;
  const abort = (): void => (session.close(signal?.reason), scheduler.fail(signal?.reason));
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();
  if (fuel !== undefined) scheduler.fuel.limit(fuel, () => new OutOfFuelError(`the VM has used its ${fuel} of fuel`));
  try {
    return await scheduler.halted;
  } catch (error) {
    throw bridge.explain(error);
  } finally {
    signal?.removeEventListener('abort', abort);
    running.launch = undefined;
    try {
      bridge.checkRunning();
    } catch (ending) {
      bridge.calls.rejectAll(ending);
    }
    await (running.disposal = vm.dispose());
  }
}

function facadeOf(session: Session<Bridge>, running: Running, exited: Promise<number>): JavaVm {
  const ended = exited.then(
    () => {},
    () => running.disposal,
  );
  ended.catch(() => {});
  const dispose = (): Promise<void> => {
    const scheduler = session.parts?.vm.scheduler;
    if (!scheduler?.ending) session.close(new VmExitedError(undefined));
    scheduler?.halt(0);
    return ended;
  };
  const objectOf = (handle: JavaHandle): ObjectReference => {
    const ref = refOf(handle);
    if (!ref) throw new TypeError('isSame compares two Java objects');
    return session.open().refs.objectOf(ref);
  };
  return {
    ...javaOf(session, 'async'),
    sync: javaOf(session, 'sync'),
    exited,
    async run(mainClass, args = []) {
      checkName(mainClass, 'the main class');
      if (!Array.isArray(args)) throw new TypeError('the arguments must be an array of strings');
      for (const argument of args) checkName(argument, 'an argument');
      session.open();
      const { launch } = running;
      if (!launch) throw new Error('this VM is already running a program');
      running.launch = undefined;
      // However the program ends, so does the VM, and `exited` tells how.
      launch(mainClass, [...args]).catch(() => {});
      const status = await exited;
      if (session.wasDisposed) throw new VmExitedError(undefined);
      return status;
    },
    isSame: (a, b) => objectOf(a) === objectOf(b),
    dispose,
    [Symbol.asyncDispose]: dispose,
  };
}

/** Hands a VM that has just started over to JavaScript. */
export function embed(vm: EmbeddableVm, options: EmbedOptions = {}): JavaVm {
  if (typeof vm?.explain !== 'function' || !vm.runtime)
    throw new TypeError('embed takes a VM that has started, such as startJava of @tazza/vm/node resolves to');
  checkEmbedOptions(options);
  const session = new Session<Bridge>();
  const { calls, callbacks } = (session.parts = new Bridge(vm, session, options.keepAlive ?? (() => {})));
  for (const [name, library] of Object.entries(options.libraries ?? {})) {
    vm.runtime.state(NativeLibraries).modules.set(name, (method) => callbacks.findIn(library, method));
  }
  const running: Running = {
    launch: (what, args) => calls.withMainThread(() => vm.launch({ kind: 'class', what, args })),
  };
  return facadeOf(session, running, supervise(vm, session, running, options));
}
