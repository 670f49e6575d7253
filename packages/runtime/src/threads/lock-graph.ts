import { Access } from '@tazza/classfile';
import type { Memory, ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, MethodRecord } from '@tazza/loader';
import type { Stacked } from '../continuations/continuations.ts';
import { MethodKind } from '../frames/prepared-code.ts';
import type { Frame } from '../frames/stack.ts';
import type { Engine } from '../interfaces.ts';
import {
  type LogicalThread,
  type LogicalThreadAccess,
  logicalThread,
  platformThread,
  threadRunningOn,
} from './logical-threads.ts';
import { JavaThread, Phase } from './thread.ts';

export interface EnteredMonitor {
  readonly object: ObjectReference;
  /** Of the frame that entered it, from 0 at the top. -1 if native code or the VM did. */
  readonly depth: number;
}

const SYNCHRONIZER = 'java/util/concurrent/locks/AbstractOwnableSynchronizer';

interface Parts extends LogicalThreadAccess {
  readonly memory: Memory;
  readonly engine: Engine;
}

/** A thread of the VM stands for its platform thread. */
type AnyThread = JavaThread | LogicalThread;

/** Who holds and who awaits each lock. It is made at a safepoint, and is true until a thread runs or an object moves. */
export class LockGraph {
  private readonly vm: Parts;
  private readonly virtualThreads: readonly ObjectReference[];
  private readonly synchronizerClass: JavaClass | undefined;
  private monitorOwners: Map<ObjectReference, ObjectReference> | undefined;
  private synchronizers: Map<ObjectReference, ObjectReference[]> | undefined;

  /** Of the virtual threads that are not mounted, only those given are found as the owners of monitors. */
  constructor(vm: Parts, virtualThreads: readonly ObjectReference[] = []) {
    this.vm = vm;
    this.virtualThreads = virtualThreads;
    this.synchronizerClass = vm.area.bootLoader.find(SYNCHRONIZER);
  }

  /** The monitor that a thread waits on or for, or else what it is parked on. */
  awaitedBy(thread: AnyThread): ObjectReference {
    const { phase, object, blocker } = this.logical(thread);
    return phase === Phase.Parked ? this.vm.objects.getReference(object, 'parkBlocker') : blocker;
  }

  /** The `Thread` that holds what this one awaits, or null. */
  ownerOfAwaited(thread: AnyThread): ObjectReference {
    const lock = this.awaitedBy(thread);
    if (this.logical(thread).phase === Phase.Parked) return this.exclusiveOwner(lock);
    return lock === 0 ? 0 : ((this.monitorOwners ??= this.findOwners()).get(lock) ?? 0);
  }

  /** The same, if that is a platform thread. */
  holderOfAwaited(thread: AnyThread): JavaThread | undefined {
    const owner = this.ownerOfAwaited(thread);
    return owner === 0 ? undefined : this.vm.threads.of(owner);
  }

  /** One for each time that a monitor was entered, the last first. One that is given up in `wait` is among them. */
  monitorsOf(thread: JavaThread | Stacked): EnteredMonitor[] {
    const stack = thread instanceof JavaThread ? this.logical(thread) : thread;
    const entries = stack.lockEntries();
    if (entries.length === 0) return [];
    const frames = [...stack.frames()];
    const counts = frames.map((frame) => this.countEntered(frame));
    let strays = counts.reduce((left, count) => left - count, entries.length);
    const found: EnteredMonitor[] = [];
    const take = (depth: number): number => found.push({ object: entries.pop() as ObjectReference, depth });
    for (const [depth, frame] of frames.entries()) {
      if (frame.bci >= 0 && frame.method.word(MethodRecord.kind) & MethodKind.ChecksMonitors) {
        for (; entries.at(-1); strays--) take(depth);
        entries.pop();
        strays--;
      }
      for (let left = counts[depth]; left > 0 && entries.length > 0; left--) {
        for (; strays > 0 && !this.refersTo(frame, entries.at(-1) as ObjectReference); strays--) take(-1);
        take(depth);
      }
    }
    while (entries.length > 0) take(-1);
    return found.filter(({ object }) => object !== 0);
  }

  /** The locks of `java.util.concurrent` that it holds exclusively. The first call walks the heap. */
  synchronizersOf(thread: AnyThread): ObjectReference[] {
    if (!this.synchronizers) {
      const byOwner = (this.synchronizers = new Map<ObjectReference, ObjectReference[]>());
      this.vm.heap.forEachObject((object) => {
        const owner = this.exclusiveOwner(object);
        if (owner !== 0 && !byOwner.get(owner)?.push(object)) byOwner.set(owner, [object]);
      });
    }
    return this.synchronizers.get(thread.object) ?? [];
  }

  /** The cycles of platform threads in which each awaits a lock that the next one holds. */
  deadlocks(withSynchronizers: boolean): JavaThread[][] {
    const isStuck = (thread: JavaThread): boolean => {
      const { phase } = this.logical(thread);
      return phase !== Phase.Waiting && (withSynchronizers || phase !== Phase.Parked);
    };
    const unvisited = new Set(this.vm.threads.listed().filter(isStuck));
    const cycles = [];
    for (const start of unvisited) {
      const path = [];
      let thread: JavaThread | undefined = start;
      for (; thread && unvisited.delete(thread); thread = this.holderOfAwaited(thread)) path.push(thread);
      if (thread && path.includes(thread)) cycles.push(path.slice(path.indexOf(thread)));
    }
    return cycles;
  }

  private findOwners(): Map<ObjectReference, ObjectReference> {
    const { vm } = this;
    const owners = new Map<ObjectReference, ObjectReference>();
    const note = (thread: LogicalThread | undefined): void => {
      if (!thread) return;
      for (const object of thread.lockEntries()) if (object !== thread.blocker) owners.set(object, thread.object);
    };
    for (const object of this.virtualThreads) note(logicalThread(vm, object));
    for (const thread of vm.threads.all.values())
      [threadRunningOn(vm, thread), platformThread(vm, thread)].forEach(note);
    return owners;
  }

  private logical(thread: AnyThread): LogicalThread {
    return thread instanceof JavaThread ? platformThread(this.vm, thread) : thread;
  }

  /** Without those above a marker, which only the lock stack can tell. */
  private countEntered({ method, bci }: Frame): number {
    return bci < 0 ? 0 : Number(method.is(Access.Synchronized)) + this.vm.engine.monitorDepth(method, bci);
  }

  /** A frame keeps the object of each block in a local variable, to leave its monitor by. */
  private refersTo({ method, fp }: Frame, object: ObjectReference): boolean {
    const locals = this.vm.memory.u32.subarray(fp >>> 2, (fp + method.word(MethodRecord.localBytes)) >>> 2);
    if (locals.includes(object)) return true;
    if (!method.is(Access.Synchronized) || object === 0) return false;
    return method.isStatic ? object === method.holder.mirror : this.vm.objects.isInstance(object, method.holder);
  }

  private exclusiveOwner(object: ObjectReference): ObjectReference {
    const { objects } = this.vm;
    const type = this.synchronizerClass;
    return type && objects.isInstance(object, type) ? objects.getReference(object, 'exclusiveOwnerThread') : 0;
  }
}
