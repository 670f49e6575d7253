/** The work allowed for one method. A step is about one comparison of two types, or four bytes allocated. */
export const MAX_STEPS = 2 ** 25;

/** What allocating one node of a frame costs. */
export const NODE_STEPS = 32;

/** Counts work, so that a method built to be slow to verify is refused instead. */
export interface Budget {
  spend(steps: number): void;
}
