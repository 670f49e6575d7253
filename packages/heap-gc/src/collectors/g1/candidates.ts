import { CARD_BYTES } from '../../spaces/object-starts.ts';
import type { Region, RegionSpace } from '../../spaces/region-space.ts';
import { Worklist } from '../../tracing/worklist.ts';
import { MAX_MIXED_COLLECTIONS } from '../../tuning.ts';

export interface Candidate {
  readonly region: Region;
  readonly live: number;
  /** Its remembered set: the cards of other old regions that have referred into it. */
  readonly cards: Worklist;
}

const workOf = ({ live, cards }: Candidate): number => live + cards.length * CARD_BYTES;

/** The old regions that mixed collections will evacuate. Only these have remembered sets. */
export class Candidates {
  private readonly space: RegionSpace;
  private readonly byRegion = new Map<Region, Candidate>();
  private added = 0;

  constructor(space: RegionSpace) {
    this.space = space;
  }

  get isEmpty(): boolean {
    return this.byRegion.size === 0;
  }

  add(region: Region, live: number): void {
    this.byRegion.set(region, { region, live, cards: new Worklist() });
    this.added = this.byRegion.size;
  }

  clear(): void {
    this.byRegion.clear();
  }

  remember(slot: number, object: number): void {
    const cards = this.byRegion.get(this.space.regionOf(object))?.cards;
    const card = slot - (slot % CARD_BYTES);
    if (cards !== undefined && (cards.length === 0 || cards.items[cards.length - 1] !== card)) cards.push(card);
  }

  /** Removes the cheapest, garbage first: as many as `work` pays for and `room` bytes can take in. */
  take(work: number, room: number): { taken: Candidate[]; work: number } {
    const taken: Candidate[] = [];
    let [spent, live] = [0, 0];
    for (const candidate of [...this.byRegion.values()].sort((a, b) => workOf(a) - workOf(b))) {
      const isOwed = taken.length < this.added / MAX_MIXED_COLLECTIONS;
      if ((live += candidate.live) > room || (!isOwed && spent + workOf(candidate) > work)) break;
      spent += workOf(candidate);
      taken.push(candidate);
      this.byRegion.delete(candidate.region);
    }
    return { taken, work: spent };
  }
}
