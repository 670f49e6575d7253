// The starts and ends of threads, and the ways in which they block.
import { type Address, type ObjectReference, offsetBy } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import { type JavaThread, Phase, readSlot, ThreadStatus } from '@tazza/runtime';
import { NO_TIME } from '../clock.ts';
import type { ThreadFacts } from '../constants.ts';
import type { Values } from '../format/types.ts';
import type { EventKind, Recorder } from '../recorder.ts';

/** The library's own waits are not the program's. */
const OWN_MONITORS = 'jdk/jfr/internal/';

interface Block {
  readonly kind: EventKind;
  readonly start: number;
  /** The monitor that it waits to enter. A thread has forgotten that by the time it runs. */
  readonly monitor?: { readonly type: JavaClass; readonly hash: number };
  /** Who notified it, or left the monitor. */
  waker?: ThreadFacts;
  /** A wait ends when it is notified, however long the monitor then takes. */
  end?: number;
}

class Blocks {
  private readonly recorder: Recorder;
  private readonly blocks = new WeakMap<JavaThread, Block>();
  private readonly enter: EventKind;
  private readonly wait: EventKind;
  private readonly park: EventKind;
  /** Up to 23 the library records this one. */
  private readonly pinned: EventKind;
  /** From 21 on the library records this one. */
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
    if (status === ThreadStatus.Runnable) return this.end(thread);
    if (thread.phase === Phase.Notified) return this.woken(thread);
    const kind = this.kindOf(thread.phase);
    if (!kind || !(kind.isEnabled || this.pinned.isEnabled)) return;
    const { vm, clock } = this.recorder;
    const monitor =
      kind === this.enter
        ? { type: vm.objects.classOf(thread.blocker), hash: vm.objects.identityHash(thread.blocker) }
        : undefined;
    this.blocks.set(thread, { kind, start: clock.ticks(), monitor });
  }

  /** By the running thread. It is described now, since it may end before the other runs. */
  woken(thread: JavaThread): void {
    const { vm, constants, clock } = this.recorder;
    const block = this.blocks.get(thread);
    if (!block || block.end || thread === vm.thread || vm.thread.currentObject === 0) return;
    const now = clock.ticks();
    if (block.kind === this.wait) block.end = now;
    if (block.kind.wants(now - block.start)) block.waker = constants.factsOf(vm.thread.currentObject);
  }

  private kindOf(phase: number): EventKind | undefined {
    if (phase === Phase.Entering) return this.enter;
    if (phase === Phase.Waiting) return this.wait;
    if (phase === Phase.Parked) return this.park;
    return phase === Phase.Sleeping ? this.sleep : undefined;
  }

  /** The native that blocked is running again, so its arguments are in the top frame. */
  private end(thread: JavaThread): void {
    const { recorder } = this;
    const { vm, constants, clock } = recorder;
    const block = this.blocks.get(thread);
    if (!block) return;
    this.blocks.delete(thread);
    const { kind, monitor, waker, end = clock.ticks() } = block;
    const duration = end - block.start;
    if (thread !== vm.thread) return;
    if (thread.currentObject !== thread.object) this.endPinned(kind, duration, end);
    if (!kind.wants(duration)) return;
    if (monitor) {
      const [previousOwner, monitorClass] = [constants.threadFrom(waker), constants.class(monitor.type)];
      return recorder.emit(kind, () => ({ monitorClass, previousOwner, address: monitor.hash }), duration);
    }
    const { stack } = thread;
    if (!stack.methodOf(stack.top)?.isNative) return;
    const fp = stack.fpOf(stack.top);
    if (kind === this.wait) this.endWait(fp, waker, duration, end);
    else if (kind === this.park) this.endPark(fp, duration);
    else recorder.emit(kind, () => ({ time: readSlot(vm.memory, fp, 'J') }), duration);
  }

  /** A virtual thread has blocked its carrier. */
  private endPinned(kind: EventKind, duration: number, end: number): void {
    const { vm, constants } = this.recorder;
    const blockingOperation = kind === this.park ? 'LockSupport.park' : kind === this.wait ? 'Object.wait' : 'Contended monitor enter';
    const describe = (): Values => ({ blockingOperation, carrierThread: constants.thread(vm.thread.object) });
    this.recorder.emit(this.pinned, describe, duration, end);
  }

  private endWait(fp: Address, notifier: ThreadFacts | undefined, duration: number, end: number): void {
    const { vm, constants } = this.recorder;
    const object = vm.memory.referenceAt(fp);
    if (vm.objects.classOf(object).name.startsWith(OWN_MONITORS)) return;
    const timeout = readSlot(vm.memory, offsetBy(fp, 4), 'J');
    const values = {
      monitorClass: constants.classOfObject(object),
      notifier: constants.threadFrom(notifier),
      timeout,
      timedOut: !notifier && timeout !== 0n && vm.objects.get(vm.thread.currentObject, 'interrupted') === 0,
      address: this.addressOf(object),
    };
    this.recorder.emit(this.wait, () => values, duration, end);
  }

  private endPark(fp: Address, duration: number): void {
    const { vm, constants } = this.recorder;
    const isAbsolute = readSlot(vm.memory, offsetBy(fp, 4), 'Z') !== 0;
    const time = readSlot(vm.memory, offsetBy(fp, 8), 'J');
    const blocker = vm.objects.getReference(vm.thread.currentObject, 'parkBlocker');
    const values = {
      parkedClass: constants.classOfObject(blocker),
      timeout: isAbsolute || time === 0n ? NO_TIME : time,
      until: isAbsolute ? time : NO_TIME,
      address: this.addressOf(blocker),
    };
    this.recorder.emit(this.park, () => values, duration);
  }

  /** Tools tell locks apart by this. Objects move, so it is the identity hash. */
  private addressOf(object: ObjectReference): number {
    return object === 0 ? 0 : this.recorder.vm.objects.identityHash(object);
  }
}

export function recordThreads(recorder: Recorder): void {
  const { vm, constants, excluded } = recorder;
  const blocks = new Blocks(recorder);
  const [start, end] = [recorder.kind('ThreadStart'), recorder.kind('ThreadEnd')];
  recorder.listen('threadStatusChanged', (thread, status) => blocks.statusChanged(thread, status));
  recorder.listen('monitorHandedOver', (thread) => void (thread.phase === Phase.Entering && blocks.woken(thread)));
  recorder.listen('threadStarted', ({ object }) => {
    if (vm.library.isVirtualThread(object)) return;
    recorder.emit(start, () => {
      const thread = constants.thread(object);
      const parent = vm.thread.currentObject;
      return { eventThread: thread, thread, parentThread: parent === object ? 0 : constants.thread(parent) };
    });
  });
  recorder.listen('threadEnded', ({ object }) => {
    if (!vm.library.isVirtualThread(object)) recorder.emit(end, () => ({ thread: constants.thread(object) }));
    excluded.delete(constants.threadId(object));
  });
}
