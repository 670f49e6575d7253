/** A collection takes time in proportion to the heap, so a fuller heap waits for more growth: this part of it. */
const HEAP_SHARE = 1 / 16;
const GROWTH_SHARE = 1 / 2;

/**
 * Watches memory outside the heap that small objects hold. They may die long before the heap fills, so its growth must
 * bring collections about too.
 */
export class Pressure {
  private readonly leastGrowth: number;
  /** The least that has been held since a collection was last due. */
  private floor = 0;

  constructor(leastGrowth: number) {
    this.leastGrowth = leastGrowth;
  }

  /** Notes how many bytes are held now, and says whether they call for a collection. */
  note(held: number, heapUsed: number): boolean {
    const floor = (this.floor = Math.min(this.floor, held));
    if (held - floor <= Math.max(this.leastGrowth, floor * GROWTH_SHARE, heapUsed * HEAP_SHARE)) return false;
    this.floor = held;
    return true;
  }
}
