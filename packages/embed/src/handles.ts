import { externalName } from '@tazza/classfile';
import type { ObjectReference, Slot } from '@tazza/heap-gc';
import type { Runtime } from '@tazza/runtime';
import type { Session } from './session.ts';

/** The key under which a Java object or class has its {@link Ref}. */
export const REF = Symbol('ref');

/** A slot that follows a Java object. The slot is freed once this has been collected. */
interface Root {
  readonly slot: Slot;
}

/** JavaScript's hold on a Java object. */
export class Ref {
  readonly session: Session;
  /** Undefined once it is released. */
  root: Root | undefined;
  private readonly internalName: string;

  constructor(session: Session, internalName: string, root: Root) {
    this.session = session;
    this.internalName = internalName;
    this.root = root;
  }

  get className(): string {
    return externalName(this.internalName);
  }
}

export function refOf(value: unknown): Ref | undefined {
  return (value as { [REF]?: Ref } | null | undefined)?.[REF];
}

const FIRST_NUDGE = 2 ** 16;
/** V8 starts a full collection when memory outside its heap has grown by 64 MiB. */
const BALLAST_BYTES = 80 * 2 ** 20;

/** The roots that JavaScript holds. */
export class Refs {
  readonly vm: Runtime;
  readonly session: Session;
  private readonly dropped: FinalizationRegistry<Slot>;
  /** Released roots stay registered and are used again: a registration that can be undone is far larger. */
  private readonly spare: Root[] = [];
  private count = 0;
  private nudgesAt = FIRST_NUDGE;
  private ballast: ArrayBuffer | undefined;

  constructor(vm: Runtime, session: Session<{ readonly refs: Refs }>) {
    this.vm = vm;
    this.session = session;
    this.dropped = registryFor(session);
  }

  create(object: ObjectReference, internalName: string): Ref {
    const root = this.spare.pop() ?? this.newRoot();
    this.vm.memory.setReference(root.slot, object);
    return new Ref(this.session, internalName, root);
  }

  objectOf(ref: Ref): ObjectReference {
    if (ref.session !== this.session) throw new TypeError(`this ${ref.className} belongs to another VM`);
    if (!ref.root) throw new TypeError(`the handle to this ${ref.className} has been disposed`);
    return this.vm.memory.reference(ref.root.slot);
  }

  release(ref: Ref): void {
    if (!ref.root) return;
    this.vm.memory.setReference(ref.root.slot, 0);
    this.spare.push(ref.root);
    ref.root = undefined;
  }

  /** JavaScript has collected the root of that slot. */
  forget(slot: Slot): void {
    this.vm.handles.free(slot);
    this.nudgesAt = Math.min(this.nudgesAt, Math.max(--this.count * 2, FIRST_NUDGE));
    this.ballast = undefined;
  }

  private newRoot(): Root {
    // Only a full collection finds dropped roots. Their registrations count as live in it, so V8 would put off each
    // one longer than the last. A buffer that is never touched takes no memory, and brings the next one on.
    if (++this.count >= this.nudgesAt) {
      this.nudgesAt = this.count * 2;
      this.ballast = new ArrayBuffer(BALLAST_BYTES);
    }
    const root = { slot: this.vm.handles.global(0).slot };
    this.dropped.register(root, root.slot);
    return root;
  }
}

/** Apart from {@link Refs}, so that a registry with work left to do holds no VM. */
function registryFor(session: Session<{ readonly refs: Refs }>): FinalizationRegistry<Slot> {
  return new FinalizationRegistry((slot) => session.parts?.refs.forget(slot));
}
