export const MODES = ['auto', 'direct', 'thread'] as const;

/** Where C runs: on the VM's own thread until it might hold that up, always there, or on a thread for each Java thread. */
export type Mode = (typeof MODES)[number];
