import { type CollectorDefinition, tuning } from '../toolkit.ts';
import { g1Flags } from './collector-flags.ts';
import { GarbageFirst, headroomFor } from './g1/garbage-first.ts';

/** Regions, marked from a snapshot while the program goes on, and evacuated a few at a time to meet a pause goal. */
const g1: CollectorDefinition = {
  name: 'g1',
  flags: g1Flags,
  extraReservation: (maxSize) => headroomFor(maxSize) + tuning.MAX_REGION,
  create: (context) => new GarbageFirst(context),
};
export default g1;
