import { type Evacuator, type Region, type RegionSpace, type Slot, tuning, Zone } from '../../toolkit.ts';
import { RememberedSet } from './remembered-set.ts';

/** What a remembered slot costs in a pause, in the units of a kernel's budget. It is seldom in the cache. */
export const SLOT_WORK = 64;

export interface Candidate {
  readonly region: Region;
  readonly live: number;
  readonly slots: RememberedSet;
}

const workOf = ({ live, slots }: Candidate): number => live + slots.size * SLOT_WORK;

/** The old regions that mixed collections will evacuate. Of the old regions, only these have remembered sets. */
export class Candidates {
  private readonly space: RegionSpace;
  private readonly evacuator: Evacuator;
  private readonly byRegion = new Map<Region, Candidate>();
  private added = 0;
  private remembered = 0;

  constructor(space: RegionSpace, evacuator: Evacuator) {
    this.space = space;
    this.evacuator = evacuator;
  }

  get isEmpty(): boolean {
    return this.byRegion.size === 0;
  }

  add(region: Region, live: number): void {
    this.byRegion.set(region, { region, live, slots: new RememberedSet(this.space) });
    this.evacuator.setZone(region.start, this.space.endOf(region), Zone.Remembered);
    this.added = this.byRegion.size;
  }

  clear(): void {
    for (const candidate of this.byRegion.values()) this.remove(candidate);
  }

  /** A region that too much refers to is left for a later cycle. */
  remember(slot: Slot, region: Region): void {
    const candidate = this.byRegion.get(region);
    if (candidate === undefined) return;
    const { slots } = candidate;
    this.remembered -= slots.size;
    slots.add(slot);
    this.remembered += slots.size;
    if (slots.size > this.space.regionBytes / 8 || this.remembered > tuning.MAX_REMEMBERED_SLOTS)
      this.remove(candidate);
  }

  /** Removes the cheapest, garbage first: as many as `work` pays for and `room` bytes can take in. */
  take(work: number, room: number): { taken: Candidate[]; work: number } {
    const taken: Candidate[] = [];
    let [spent, live] = [0, 0];
    for (const candidate of [...this.byRegion.values()].sort((a, b) => workOf(a) - workOf(b))) {
      const isOwed = taken.length < this.added / tuning.MAX_MIXED_COLLECTIONS;
      if ((live += candidate.live) > room || (!isOwed && spent + workOf(candidate) > work)) break;
      spent += workOf(candidate);
      taken.push(candidate);
      this.remove(candidate);
    }
    return { taken, work: spent };
  }

  private remove({ region, slots }: Candidate): void {
    this.byRegion.delete(region);
    this.remembered -= slots.size;
    this.evacuator.setZone(region.start, this.space.endOf(region), Zone.Old);
  }
}
