export { type Advice, attachNetwork, type NetworkOptions } from './attach.ts';
export type { HostRule, NetworkPolicy, NetworkTarget } from '@tazza/embed/api';
