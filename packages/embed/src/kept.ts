import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { Handle, Runtime } from '@tazza/runtime';

/** The `int` field by which a generated class's objects name their JavaScript values. */
export const ID_FIELD = 'javaScriptValue';
const FIRST_SWEEP = 256;

/** The JavaScript values behind Java objects. Each is kept until Java has dropped its object. */
export class Kept {
  private readonly vm: Runtime;
  private readonly entries = new Map<number, { value: unknown; weak: Handle }>();
  private lastId = 0;
  private sweepsAt = FIRST_SWEEP;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  /** Returns the value's id. */
  *add(owner: Handle, value: unknown): Task<number> {
    const { vm, entries } = this;
    if (entries.size >= this.sweepsAt) this.sweep();
    const type = vm.classes.boot('java/lang/ref/WeakReference');
    const weak = vm.handles.global(yield* vm.construct(type, '(Ljava/lang/Object;)V', owner.object));
    entries.set(++this.lastId, { value, weak });
    vm.objects.set(owner.object, ID_FIELD, this.lastId);
    return this.lastId;
  }

  valueOf(owner: ObjectReference): unknown {
    return this.entries.get(this.vm.objects.get(owner, ID_FIELD))?.value;
  }

  /** The object that has this id, or 0 if it is gone. */
  *ownerOf(id: number | undefined): Task<ObjectReference> {
    const entry = id === undefined ? undefined : this.entries.get(id);
    return entry ? yield* this.vm.call(this.vm.method('java/lang/ref/Reference', 'get'), entry.weak.object) : 0;
  }

  private sweep(): void {
    const { objects, handles } = this.vm;
    for (const [id, { weak }] of this.entries) {
      if (objects.getReference(weak.object, 'referent') !== 0) continue;
      handles.free(weak.slot);
      this.entries.delete(id);
    }
    this.sweepsAt = Math.max(this.entries.size * 2, FIRST_SWEEP);
  }
}
