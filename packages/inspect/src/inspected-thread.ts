import type { ObjectReference } from '@tazza/heap-gc';
import {
  type HeapAccess,
  type JavaThread,
  type LogicalThread,
  type LogicalThreadAccess,
  logicalThread,
  Phase,
  type Runtime,
  ThreadStatus,
} from '@tazza/runtime';
import { InspectionError } from './errors.ts';
import type { ObjectIds } from './object-ids.ts';
import { StackFrame } from './stack-frame.ts';
import type { Values } from './values.ts';

/** What a thread uses of its inspector. */
interface ThreadContext {
  readonly vm: HeapAccess & LogicalThreadAccess & Pick<Runtime, 'collector' | 'engine'>;
  readonly ids: ObjectIds;
  readonly values: Values;
}

export type ThreadState = 'new' | 'runnable' | 'blocked' | 'waiting' | 'parked' | 'sleeping' | 'terminated';

const STATES: Readonly<Record<number, ThreadState | undefined>> = {
  0: 'new',
  [ThreadStatus.Terminated]: 'terminated',
  [ThreadStatus.Blocked]: 'blocked',
  [ThreadStatus.Waiting]: 'waiting',
  [ThreadStatus.TimedWaiting]: 'waiting',
  [ThreadStatus.Parked]: 'parked',
  [ThreadStatus.TimedParked]: 'parked',
  [ThreadStatus.Sleeping]: 'sleeping',
};

/** A `java.lang.Thread`, platform or virtual. */
export class InspectedThread {
  /** That of the `Thread` object. */
  readonly id: number;
  private readonly inspector: ThreadContext;

  constructor(inspector: ThreadContext, id: number) {
    this.inspector = inspector;
    this.id = id;
  }

  /** The VM's thread that runs it, which for a virtual thread is its carrier. Undefined unless it is alive and mounted. */
  get thread(): JavaThread | undefined {
    return this.logical?.thread;
  }

  /** Undefined before it starts and after it ends. */
  get logical(): LogicalThread | undefined {
    const { vm, ids } = this.inspector;
    const object = ids.addressOf(this.id);
    return object === 0 ? undefined : logicalThread(vm, object);
  }

  get name(): string {
    const { vm, ids } = this.inspector;
    return vm.strings.readOptional(vm.objects.getReference(ids.require(this.id), 'name')) ?? '';
  }

  get state(): ThreadState {
    const { vm, ids } = this.inspector;
    const own = this.isVirtual ? vm.library.virtualThreads?.statusOf(ids.require(this.id)) : undefined;
    return STATES[this.logical?.status ?? own ?? this.field('threadStatus')] ?? 'runnable';
  }

  /** The id of its `ThreadGroup`, or 0 once it has ended. */
  get group(): number {
    const { vm, ids } = this.inspector;
    if (this.state === 'terminated') return 0;
    const own = this.isVirtual ? vm.library.virtualThreads?.groupOf(ids.require(this.id)) : undefined;
    return ids.idOf(own ?? (this.field('group') as ObjectReference));
  }

  get isDaemon(): boolean {
    return this.isVirtual || this.field('daemon') !== 0;
  }

  get isVirtual(): boolean {
    const { vm, ids } = this.inspector;
    return vm.library.isVirtualThread(ids.require(this.id));
  }

  /** The id of the object whose monitor it waits on or for, or 0. */
  get blocker(): number {
    return this.inspector.ids.idOf(this.logical?.blocker ?? 0);
  }

  /** Whether it is in `Object.wait`, and has not been woken. */
  get isInWaitSet(): boolean {
    return this.logical?.phase === Phase.Waiting;
  }

  /** The VM's thread, which must be running this one or be about to. */
  require(): JavaThread {
    const { thread, carried } = this.requireAlive();
    if (thread && carried === 0) return thread;
    const why = thread ? 'carries a virtual thread' : 'is not mounted';
    throw new InspectionError('opaque frame', `the thread "${this.name}" ${why}`);
  }

  requireAlive(): LogicalThread {
    const { logical } = this;
    if (!logical) throw new InspectionError('dead thread', `the thread "${this.name}" is not alive`);
    return logical;
  }

  /** From the top. A carrier has none of its virtual thread's, and that has none of the carrier's. */
  frames(limit = Infinity): StackFrame[] {
    const { vm, values } = this.inspector;
    const frames = [];
    for (const frame of this.logical?.frames() ?? []) {
      if (frames.length >= limit) break;
      frames.push(new StackFrame(vm, values, () => this.requireAlive(), frame));
    }
    return frames;
  }

  /** The ids of the objects whose monitors it owns. One that it waits on is not among them. */
  monitors(): number[] {
    return this.monitorsByFrame().map(({ id }) => id);
  }

  /** The same, each with the index of the topmost frame that has entered it, or -1 if the VM has. */
  monitorsByFrame(): { id: number; frame: number }[] {
    const owners = this.frames().flatMap((frame, index) => new Array<number>(frame.monitorCount).fill(index));
    const { blocker } = this;
    return this.monitorEntries()
      .map((id, index) => ({ id, frame: owners[index] ?? -1 }))
      .filter(({ id }, index, all) => id !== blocker && all.findIndex((other) => other.id === id) === index);
  }

  /** The ids of the objects whose monitors it has entered, once for each time and the latest first. */
  monitorEntries(): number[] {
    const entries = this.logical?.lockEntries() ?? [];
    return entries.flatMap((object) => (object === 0 ? [] : [this.inspector.ids.idOf(object)])).reverse();
  }

  private field(name: string): number {
    const { vm, ids } = this.inspector;
    const fields = vm.library.threadFields(ids.require(this.id));
    return fields === 0 ? 0 : vm.objects.get(fields, name);
  }
}
