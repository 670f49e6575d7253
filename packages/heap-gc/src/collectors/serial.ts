import { type CollectorDefinition, Generations } from '../toolkit.ts';

/** A copying young generation and a compacting old one, on the program's own thread. */
const serial: CollectorDefinition = { name: 'serial', create: (context) => new Generations(context) };
export default serial;
