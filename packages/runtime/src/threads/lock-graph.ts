import { Access } from '@tazza/classfile';
import type { Address, Heap, Memory, ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, type MethodArea, MethodRecord } from '@tazza/loader';
import { MethodKind } from '../frames/prepared-code.ts';
import type { Frame } from '../frames/stack.ts';
import type { Objects } from '../heap/objects.ts';
import type { Engine } from '../interfaces.ts';
import { LockEntry } from './lock-stack.ts';
import type { Monitors } from './monitors.ts';
import { type JavaThread, Phase } from './thread.ts';
import type { Threads } from './threads.ts';

export interface EnteredMonitor {
  readonly object: ObjectReference;
  /** Of the frame that entered it, from 0 at the top. -1 if native code or the VM did. */
  readonly depth: number;
}

const SYNCHRONIZER = 'java/util/concurrent/locks/AbstractOwnableSynchronizer';

interface Parts {
  readonly memory: Memory;
  readonly heap: Heap;
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly threads: Threads;
  readonly monitors: Monitors;
  readonly engine: Engine;
}

/** Who holds and who awaits each lock. It is made at a safepoint, and is true until a thread runs or an object moves. */
export class LockGraph {
  private readonly vm: Parts;
  private readonly synchronizerClass: JavaClass | undefined;
  private monitorOwners: Map<ObjectReference, JavaThread> | undefined;
  private synchronizers: Map<ObjectReference, ObjectReference[]> | undefined;

  constructor(vm: Parts) {
    this.vm = vm;
    this.synchronizerClass = vm.area.bootLoader.find(SYNCHRONIZER);
  }

  /** The monitor that a thread waits on or for, or else what it is parked on. */
  awaitedBy(thread: JavaThread): ObjectReference {
    return thread.phase === Phase.Parked ? this.vm.objects.getReference(thread.object, 'parkBlocker') : thread.blocker;
  }

  /** The thread that holds what this one awaits. */
  holderOfAwaited(thread: JavaThread): JavaThread | undefined {
    const { threads, monitors } = this.vm;
    const lock = this.awaitedBy(thread);
    if (thread.phase === Phase.Parked) {
      const owner = this.exclusiveOwner(lock);
      return owner === 0 ? undefined : threads.of(owner);
    }
    if (lock === 0) return undefined;
    this.monitorOwners ??= new Map(
      [...threads.all.values()].flatMap((owner) =>
        this.entries(owner)
          .filter((object) => object !== 0 && monitors.holds(owner, object))
          .map((object) => [object, owner] as const),
      ),
    );
    return this.monitorOwners.get(lock);
  }

  /** One for each time that a monitor was entered, the last first. One that is given up in `wait` is among them. */
  monitorsOf(thread: JavaThread): EnteredMonitor[] {
    const entries = this.entries(thread);
    if (entries.length === 0) return [];
    const frames = [...thread.stack.frames()];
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
  synchronizersOf(thread: JavaThread): ObjectReference[] {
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
    const isStuck = ({ phase }: JavaThread): boolean =>
      phase !== Phase.Waiting && (withSynchronizers || phase !== Phase.Parked);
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

  /** The lock stack from its bottom, with 0 for a marker. */
  private entries({ locks }: JavaThread): ObjectReference[] {
    const objects: ObjectReference[] = [];
    for (let entry = locks.base + LockEntry.SIZE; entry <= locks.top; entry += LockEntry.SIZE)
      objects.push(this.vm.memory.referenceAt(entry as Address));
    return objects;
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
