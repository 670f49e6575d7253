import { type ObjectReference, offsetBy } from '@tazza/heap-gc';
import {
  FrameRecord,
  type HeapAccess,
  type JavaThread,
  LockEntry,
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
  readonly vm: HeapAccess & Pick<Runtime, 'collector' | 'engine' | 'library' | 'threads'>;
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

/** A `java.lang.Thread`, and while that is alive the VM's thread behind it. */
export class InspectedThread {
  /** That of the `Thread` object. */
  readonly id: number;
  private readonly inspector: ThreadContext;

  constructor(inspector: ThreadContext, id: number) {
    this.inspector = inspector;
    this.id = id;
  }

  /** Undefined before it starts and after it ends. */
  get thread(): JavaThread | undefined {
    const { vm, ids } = this.inspector;
    const object = ids.addressOf(this.id);
    return object === 0 ? undefined : vm.threads.of(object);
  }

  get name(): string {
    const { vm, ids } = this.inspector;
    return vm.strings.readOptional(vm.objects.getReference(ids.require(this.id), 'name')) ?? '';
  }

  get state(): ThreadState {
    if (this.isVirtual && !this.thread) return 'terminated';
    return STATES[this.field('threadStatus')] ?? 'runnable';
  }

  /** The id of its `ThreadGroup`, or 0 once it has ended. */
  get group(): number {
    return this.state === 'terminated' ? 0 : this.inspector.ids.idOf(this.field('group') as ObjectReference);
  }

  get isDaemon(): boolean {
    return this.field('daemon') !== 0;
  }

  get isVirtual(): boolean {
    const { vm, ids } = this.inspector;
    return vm.library.isVirtualThread(ids.require(this.id));
  }

  /** The id of the object whose monitor it waits on or for, or 0. */
  get blocker(): number {
    return this.inspector.ids.idOf(this.thread?.blocker ?? 0);
  }

  /** Whether it is in `Object.wait`, and has not been woken. */
  get isInWaitSet(): boolean {
    return this.thread?.phase === Phase.Waiting;
  }

  /** The VM's thread, which must be alive. */
  require(): JavaThread {
    const { thread } = this;
    if (!thread) throw new InspectionError('dead thread', `the thread "${this.name}" is not alive`);
    return thread;
  }

  /** From the top. */
  frames(limit = Infinity): StackFrame[] {
    const { thread } = this;
    if (!thread) return [];
    const { vm, values } = this.inspector;
    const { stack } = thread;
    const frames = [];
    for (
      let record = stack.top;
      record < stack.end && frames.length < limit;
      record = offsetBy(record, FrameRecord.SIZE)
    )
      if (stack.methodOf(record)) frames.push(new StackFrame(vm, values, thread, stack.end - record));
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
    const { vm, ids } = this.inspector;
    const { top = 0, base = 0 } = this.thread?.locks ?? {};
    const entries = [];
    for (let entry = top; entry > base; entry -= LockEntry.SIZE)
      entries.push(ids.idOf(vm.memory.u32[entry >>> 2] as ObjectReference));
    return entries.filter((id) => id !== 0);
  }

  private field(name: string): number {
    const { vm, ids } = this.inspector;
    const fields = vm.library.threadFields(ids.require(this.id));
    return fields === 0 ? 0 : vm.objects.get(fields, name);
  }
}
