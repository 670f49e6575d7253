// The starts and ends of threads, and the ways in which they block.
import { type ObjectReference, offsetBy } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import { type JavaThread, type MonitorWaiter, Phase, readSlot, ThreadStatus, type Value } from '@tazza/runtime';
import { NO_TIME } from '../clock.ts';
import type { ThreadFacts } from '../constants.ts';
import type { Values } from '../format/types.ts';
import type { EventKind, Recorder } from '../recorder.ts';

/** The library's own waits are not the program's. */
const OWN_MONITORS = 'jdk/jfr/internal/';
/** Of `Continuation.Pinned`. */
const NATIVE_FRAME = 3;

interface Block {
  readonly kind: EventKind;
  readonly start: number;
  /** A thread has forgotten these by the time it runs. Objects move, so the identity hash serves as the address. */
  readonly monitor?: { readonly type: JavaClass; readonly address: number };
  /** Of an unmounted wait, in milliseconds. */
  readonly timeout?: number;
  /** Who notified it, or left the monitor. */
  waker?: ThreadFacts;
  /** A wait ends when it is notified, however long the monitor then takes. */
  end?: number;
}

class Blocks {
  private readonly recorder: Recorder;
  private readonly blocks = new WeakMap<MonitorWaiter, Block>();
  private readonly enter: EventKind;
  private readonly wait: EventKind;
  private readonly park: EventKind;
  /** The library records this one on JDK 21, and the next from 21 on. */
  private readonly pinned: EventKind;
  private readonly sleep: EventKind;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    this.enter = recorder.kind('JavaMonitorEnter');
    this.wait = recorder.kind('JavaMonitorWait');
    this.park = recorder.kind('ThreadPark');
    this.pinned = recorder.kind('VirtualThreadPinned');
    this.sleep = recorder.kind('ThreadSleep');
  }

  statusChanged(thread: JavaThread, status: number): void {
    if (status === ThreadStatus.Runnable) this.end(thread, false);
    else this.begin(thread);
  }

  begin(waiter: MonitorWaiter, timeout?: number): void {
    const kind = this.kindOf(waiter.phase);
    if (!kind || !(kind.isEnabled || this.pinned.isEnabled)) return;
    const { vm, clock } = this.recorder;
    const { blocker } = waiter;
    const monitor = blocker === 0 ? undefined : { type: vm.objects.classOf(blocker), address: this.addressOf(blocker) };
    this.blocks.set(waiter, { kind, start: clock.ticks(), monitor, timeout });
  }

  /** By the running thread. That is described now, since it may end before the other runs. */
  woken(waiter: MonitorWaiter): void {
    const { vm, constants, clock } = this.recorder;
    const block = this.blocks.get(waiter);
    if (!block || block.end || waiter === vm.thread || vm.thread.currentObject === 0) return;
    if (waiter.phase !== (block.kind === this.wait ? Phase.Notified : Phase.Entering)) return;
    const now = clock.ticks();
    if (block.kind === this.wait) block.end = now;
    if (block.kind.wants(now - block.start)) block.waker = constants.factsOf(vm.thread.currentObject);
  }

  end(waiter: MonitorWaiter, wasUnmounted: boolean): void {
    const { recorder } = this;
    const { vm, clock } = recorder;
    const block = this.blocks.get(waiter);
    if (!block) return;
    this.blocks.delete(waiter);
    if (!wasUnmounted && waiter !== vm.thread) return;
    const { kind, start, monitor, end = clock.ticks() } = block;
    if (kind === this.wait && monitor?.type.name.startsWith(OWN_MONITORS)) return;
    if (!wasUnmounted && vm.thread.currentObject !== vm.thread.object)
      recorder.emit(this.pinned, () => this.describePinning(kind), end - start, end);
    if (kind.wants(end - start)) recorder.emit(kind, () => this.describe(block), end - start, end);
  }

  private kindOf(phase: number): EventKind | undefined {
    if (phase === Phase.Entering) return this.enter;
    if (phase === Phase.Waiting) return this.wait;
    if (phase === Phase.Parked) return this.park;
    return phase === Phase.Sleeping ? this.sleep : undefined;
  }

  private describe({ kind, monitor, waker, timeout }: Block): Values {
    const { vm, constants } = this.recorder;
    const thread = vm.thread.currentObject;
    if (kind === this.sleep) return { time: this.argument(0, 'J') };
    if (kind === this.park) {
      const [isAbsolute, time] = [this.argument(1, 'Z') !== 0, this.argument(2, 'J')];
      const blocker = vm.objects.getReference(thread, 'parkBlocker');
      return {
        parkedClass: constants.classOfObject(blocker),
        timeout: isAbsolute || time === 0n ? NO_TIME : time,
        until: isAbsolute ? time : NO_TIME,
        address: this.addressOf(blocker),
      };
    }
    const common = { monitorClass: monitor && constants.class(monitor.type), address: monitor?.address };
    if (kind === this.enter) return { ...common, previousOwner: constants.threadFrom(waker) };
    const limit = timeout === undefined ? this.argument(1, 'J') : timeout === Infinity ? 0 : timeout;
    const timedOut = !waker && limit > 0 && vm.objects.get(thread, 'interrupted') === 0;
    return { ...common, notifier: constants.threadFrom(waker), timeout: limit, timedOut };
  }

  /** In HotSpot's words. */
  private describePinning(kind: EventKind): Values {
    const { vm, constants } = this.recorder;
    const reason = vm.continuations?.pinnedWithin(0);
    return {
      blockingOperation:
        kind === this.enter ? 'Contended monitor enter' : kind === this.wait ? 'Object.wait' : 'LockSupport.park',
      pinnedReason: reason === NATIVE_FRAME ? 'Native or VM frame on stack' : `Freeze or preempt failed (${reason})`,
      carrierThread: constants.thread(vm.thread.object),
    };
  }

  /** The native that blocked is running again, so its arguments are in the top frame. */
  private argument(slot: number, type: string): Value {
    const { memory, thread } = this.recorder.vm;
    return readSlot(memory, offsetBy(thread.stack.fpOf(thread.stack.top), 4 * slot), type);
  }

  private addressOf(object: ObjectReference): number {
    return object === 0 ? 0 : this.recorder.vm.objects.identityHash(object);
  }
}

export function recordThreads(recorder: Recorder): void {
  const { vm, constants, excluded } = recorder;
  const blocks = new Blocks(recorder);
  const [start, end] = [recorder.kind('ThreadStart'), recorder.kind('ThreadEnd')];
  recorder.listen('threadStatusChanged', (thread, status) => blocks.statusChanged(thread, status));
  recorder.listen('waiterWoken', (waiter) => blocks.woken(waiter));
  recorder.listen('waiterUnmounted', (waiter, timeout) => blocks.begin(waiter, timeout));
  recorder.listen('waiterRemounted', (waiter) => blocks.end(waiter, true));
  recorder.listen('threadStarted', ({ object }) =>
    recorder.emit(start, () => {
      const thread = constants.thread(object);
      const parent = vm.thread.currentObject;
      return { eventThread: thread, thread, parentThread: parent === object ? 0 : constants.thread(parent) };
    }),
  );
  recorder.listen('threadEnded', ({ object }) => {
    recorder.emit(end, () => ({ thread: constants.thread(object) }));
    excluded.delete(constants.threadId(object));
  });
}
