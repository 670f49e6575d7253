import { type RegionSpace, type Slot, type SlotVisitor, Worklist } from '../../toolkit.ts';

/** Old slots that have referred into some regions. */
export class RememberedSet {
  private readonly space: RegionSpace;
  /** Slots, and odd words that give the space's epoch for the slots after them. */
  private readonly entries = new Worklist();
  private epoch = -1;

  constructor(space: RegionSpace) {
    this.space = space;
  }

  get size(): number {
    return this.entries.length;
  }

  add(slot: Slot): void {
    if (this.epoch !== this.space.epoch) this.entries.push(2 * (this.epoch = this.space.epoch) + 1);
    this.entries.push(slot);
  }

  /** Leaves out the slots of regions that have been freed since: those words may be anything by now. */
  forEach(visit: SlotVisitor): void {
    const { items, length } = this.entries;
    for (let i = 0, epoch = 0; i < length; i++) {
      const entry = items[i];
      if ((entry & 1) === 1) epoch = entry >>> 1;
      else if (this.space.regionOf(entry).epoch <= epoch) visit(entry as Slot);
    }
  }

  clear(): void {
    this.entries.length = 0;
    this.epoch = -1;
  }
}
