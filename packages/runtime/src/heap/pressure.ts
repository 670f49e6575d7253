/** By how much the memory may grow before a collection is due: the largest of these. */
export interface Allowance {
  readonly bytes: number;
  /** A part of what was held before, so that memory which stays alive causes few collections. */
  readonly ofHeld: number;
  /** A part of the heap in use, since a collection takes time in proportion to that. */
  readonly ofHeap: number;
}

/**
 * Watches memory outside the heap that small objects hold. They may die long before the heap fills, so its growth must
 * bring collections about too.
 */
export class Pressure {
  private readonly allowance: Allowance;
  /** The least that has been held since a collection was last due. */
  private floor = 0;

  constructor(allowance: Allowance) {
    this.allowance = allowance;
  }

  /** Notes how many bytes are held now, and says whether they call for a collection. */
  note(held: number, heapUsed: number): boolean {
    const { bytes, ofHeld, ofHeap } = this.allowance;
    const floor = (this.floor = Math.min(this.floor, held));
    if (held - floor <= Math.max(bytes, floor * ofHeld, heapUsed * ofHeap)) return false;
    this.floor = held;
    return true;
  }
}
