import { type ObjectReference, type Slot, slotAt } from '@tazza/heap-gc';
import type { Handle, HeapAccess, Runtime } from '@tazza/runtime';
import { check } from './checks.ts';
import { InspectionError } from './errors.ts';

type Parts = HeapAccess & Pick<Runtime, 'collector'>;

/** Numbers that name objects wherever a collector moves them. Null is 0, and no id is used twice. */
export class ObjectIds {
  private readonly vm: Parts;
  private readonly addresses = new Map<number, ObjectReference>();
  private readonly ids = new Map<ObjectReference, number>();
  private readonly pins = new Map<number, { handle: Handle; count: number }>();
  /** The heap's barrier wants a weak reference to be read from a word of its memory. */
  private readonly slot: Slot;
  private lastId = 0;

  constructor(vm: Parts) {
    this.vm = vm;
    this.slot = slotAt(vm.area.bootLoader.arena.allocate(4));
    vm.collector.weakTables.add((update) => this.follow(update));
  }

  /** An id does not keep its object alive. */
  idOf(address: ObjectReference): number {
    if (address === 0) return 0;
    let id = this.ids.get(address);
    if (id === undefined) {
      this.ids.set(address, (id = ++this.lastId));
      this.addresses.set(id, address);
    }
    return id;
  }

  /** Where the object is until the VM runs again, or 0 if it has been collected. */
  addressOf(id: number): ObjectReference {
    const address = this.addresses.get(id);
    if (address === undefined) return (check(typeof id === 'number', 'id', 'a number, such as the `id` of a value'), 0);
    this.vm.memory.u32[this.slot >>> 2] = address;
    return this.vm.heap.loadReferent(this.slot);
  }

  /** The same for an object that must exist. */
  require(id: number): ObjectReference {
    const address = this.addressOf(id);
    if (address === 0) throw new InspectionError('collected object', `there is no object with the id ${id}`);
    return address;
  }

  /** Keeps the object alive until it has been unpinned as often. */
  pin(id: number): void {
    const pin = this.pins.get(id);
    if (pin) pin.count++;
    else this.pins.set(id, { handle: this.vm.handles.global(this.require(id)), count: 1 });
  }

  unpin(id: number): void {
    const pin = this.pins.get(id);
    if (!pin || --pin.count > 0) return;
    this.vm.handles.free(pin.handle.slot);
    this.pins.delete(id);
  }

  private follow(update: (object: ObjectReference) => ObjectReference): void {
    const { addresses, ids } = this;
    ids.clear();
    for (const [id, old] of addresses) {
      const address = update(old);
      if (address === 0) {
        addresses.delete(id);
      } else {
        addresses.set(id, address);
        ids.set(address, id);
      }
    }
  }
}
