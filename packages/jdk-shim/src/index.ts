export type { Jdk } from './properties.ts';
