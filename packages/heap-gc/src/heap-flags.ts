import { declareFlags } from './flags.ts';

/** How far the heap grows and contracts. */
export const budgetFlags = declareFlags("The heap's size", () => ({
  MinHeapSize: { type: 'size', help: 'the size below which it never contracts' },
  SoftMaxHeapSize: { type: 'size', isManageable: true, help: 'the size above which it grows only as far as it must' },
  MinHeapFreeRatio: {
    type: 'count',
    default: 0,
    max: 100,
    isManageable: true,
    help: 'the least percentage of the heap to leave free when it is resized',
  },
  MaxHeapFreeRatio: { type: 'count', default: 100, max: 100, isManageable: true, help: 'the largest such percentage' },
}));

/** When going on would only thrash. */
export const overheadFlags = declareFlags("The heap's size", () => ({
  GCHeapFreeLimit: {
    type: 'count',
    default: 2,
    max: 100,
    help: 'the percentage that a full collection must free, or memory has run out',
  },
  UseGCOverheadLimit: { type: 'boolean', default: true, help: 'apply that limit' },
}));

/** For every collector that has a young generation. */
export const youngFlags = declareFlags('Collectors', () => ({
  NewSize: { type: 'size', default: 0, help: 'the least size of the young generation' },
  MaxNewSize: { type: 'size', default: 0, help: 'its largest size' },
  NewRatio: { type: 'count', help: "the old generation's size over the young one's" },
  SurvivorRatio: { type: 'count', help: "eden's size over that of a survivor space" },
  MaxTenuringThreshold: { type: 'count', help: 'how many collections an object may stay young for' },
  AlwaysTenure: { type: 'boolean', help: 'promote every object that survives' },
  NeverTenure: { type: 'boolean', help: 'promote as late as possible' },
}));

/** All parts of a VM obey this one. */
export const determinismFlags = declareFlags('What the program sees', () => ({
  Deterministic: { type: 'boolean', help: 'repeat the same schedule, hashes and clocks in every run' },
}));
