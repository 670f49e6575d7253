import type { CollectorDefinition } from '../collector.ts';
import { MAX_REGION } from '../tuning.ts';
import { GarbageFirst, headroomFor } from './g1/garbage-first.ts';

/** Regions, marked from a snapshot while the program goes on, and evacuated a few at a time to meet a pause goal. */
const g1: CollectorDefinition = {
  name: 'g1',
  extraReservation: (maxSize) => headroomFor(maxSize) + MAX_REGION,
  create: (context) => new GarbageFirst(context),
};
export default g1;
