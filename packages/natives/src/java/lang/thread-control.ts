// `Thread.stop`, `suspend` and `resume`, which JDK 17 still has.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { BLOCKED, type JavaThread, Phase, type Runtime, SUSPEND } from '@tazza/runtime';
import { Host } from '../../hosts/index.ts';
import { nonNull } from '../../support/common.ts';

/** How soon to look again at a thread that is in a native method, in milliseconds. */
const RETRY = 10;

class Suspended {
  readonly threads = new WeakSet<JavaThread>();
  /** Those that would have run since. The others have nothing to be woken from. */
  readonly held = new WeakSet<JavaThread>();
  readonly stayPut: () => Task;

  constructor(vm: Runtime) {
    const { threads, held } = this;
    this.stayPut = function* (): Task {
      while (threads.has(vm.thread)) {
        held.add(vm.thread);
        yield SUSPEND;
      }
    };
  }
}

/** Has another thread run `task` before it goes on. As on HotSpot, one in a native method finishes that first. */
function interpose(vm: Runtime, thread: JavaThread, task: () => Task, wakes: boolean): void {
  if (vm.threads.all.get(thread.address) !== thread) return;
  if (thread.resumption || (!thread.isRunnable && thread.phase === Phase.None)) {
    vm.provided(Host).eventLoop.setTimer(() => interpose(vm, thread, task, wakes), RETRY);
    return;
  }
  thread.resumption = task;
  if (wakes) vm.scheduler.wake(thread);
}

export function stop(vm: Runtime, object: ObjectReference, throwable: ObjectReference): void {
  const thread = vm.threads.of(object);
  if (thread === vm.thread) throw vm.throwables.wrap(nonNull(throwable));
  if (!thread) return;
  const held = vm.handles.global(nonNull(throwable));
  throwInThread(vm, thread, () => {
    const thrown = vm.throwables.wrap(held.object);
    vm.handles.free(held.slot);
    return thrown;
  });
}

/** Makes a thread that is not in the middle of a slice throw, wherever it is. */
export function throwInThread(vm: Runtime, thread: JavaThread, makeError: () => unknown): void {
  function* throwThere(): Task {
    const thrown = makeError();
    // A thread in `wait` takes its monitor back first.
    const isInWait = [Phase.Waiting, Phase.Reentering, Phase.Notified as number].includes(vm.thread.phase);
    while (isInWait && vm.monitors.wait(vm.thread.blocker, Infinity) === BLOCKED) yield SUSPEND;
    vm.threads.finishBlocking(vm.thread);
    throw thrown;
  }
  interpose(vm, thread, throwThere, true);
}

export function suspend(vm: Runtime, object: ObjectReference): Task | void {
  const { threads, stayPut } = vm.state(Suspended);
  const thread = vm.threads.of(object);
  if (!thread || threads.has(thread)) return;
  threads.add(thread);
  return thread === vm.thread ? stayPut() : interpose(vm, thread, stayPut, false);
}

export function resume(vm: Runtime, object: ObjectReference): void {
  const thread = vm.threads.of(object);
  const { threads, held, stayPut } = vm.state(Suspended);
  if (!thread || !threads.delete(thread)) return;
  if (held.delete(thread)) vm.scheduler.wake(thread);
  else if (thread.resumption === stayPut) thread.resumption = undefined;
}
