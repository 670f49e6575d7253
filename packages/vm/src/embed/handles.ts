import type { Runtime } from '@tazza/runtime';
import { VmExitedError } from './api.ts';
import type { Bridge } from './bridge.ts';

/** All that the user's objects know of a VM. Closing it frees the VM's memory, whatever the user still holds. */
export class Session {
  bridge: Bridge | undefined;
  /** Why the VM ended. */
  private ending: unknown;

  get wasDisposed(): boolean {
    return this.ending instanceof VmExitedError && this.ending.status === undefined;
  }

  open(): Bridge {
    if (this.bridge) return this.bridge;
    throw this.ending instanceof VmExitedError ? new VmExitedError(this.ending.status) : this.ending;
  }

  close(ending: unknown): void {
    // Until a stack is read, it holds the receiver of each of its frames.
    if (ending instanceof Error) void ending.stack;
    if (this.bridge) this.ending = ending;
    this.bridge = undefined;
  }
}

/** The key under which a Java object or class has its {@link Ref}. */
export const REF = Symbol('ref');

/** JavaScript's hold on a Java object. */
export class Ref {
  readonly session: Session;
  readonly className: string;
  /** The root that follows the object, or 0 once it is released. */
  slot: number;

  constructor(session: Session, className: string, slot: number) {
    this.session = session;
    this.className = className;
    this.slot = slot;
  }
}

export function refOf(value: unknown): Ref | undefined {
  return (value as { [REF]?: Ref } | null | undefined)?.[REF];
}

/** The roots that JavaScript holds. */
export class Refs {
  private readonly vm: Runtime;
  private readonly session: Session;
  private readonly dropped: FinalizationRegistry<number>;

  constructor(vm: Runtime, session: Session) {
    this.vm = vm;
    this.session = session;
    this.dropped = registryFor(session);
  }

  create(object: number, className: string): Ref {
    const ref = new Ref(this.session, className, this.vm.handles.global(object).slot);
    this.dropped.register(ref, ref.slot, ref);
    return ref;
  }

  objectOf(ref: Ref): number {
    if (ref.session !== this.session) throw new TypeError(`this ${ref.className} belongs to another VM`);
    if (ref.slot === 0) throw new TypeError(`the handle to this ${ref.className} has been disposed`);
    return this.vm.memory.u32[ref.slot >>> 2];
  }

  release(ref: Ref): void {
    if (ref.slot === 0) return;
    this.dropped.unregister(ref);
    this.vm.handles.free(ref.slot);
    ref.slot = 0;
  }
}

/** Apart from {@link Refs}, so that a registry with work left to do holds no VM. */
function registryFor(session: Session): FinalizationRegistry<number> {
  return new FinalizationRegistry((slot) => session.bridge?.vm.handles.free(slot));
}
