/**
 * The work allowed for one method: seconds of time, or about 200 MB. A step is about one comparison of two types, or
 * a byte allocated.
 */
export const MAX_STEPS = 2 ** 28;

/** What allocating a node of locals, a slot of a stack, and an element of a list cost. */
export const NODE_STEPS = 256;
export const SLOT_STEPS = 64;
export const ELEMENT_STEPS = 16;

/** Counts work, so that a method built to be slow to verify is refused instead. */
export interface Budget {
  spend(steps: number): void;
}
