import type { CollectorDefinition } from '../collector.ts';
import { Generations } from '../spaces/generations.ts';

/** A copying young generation and a compacting old one, on the program's own thread. */
const serial: CollectorDefinition = { name: 'serial', create: (context) => new Generations(context) };
export default serial;
