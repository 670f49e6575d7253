export { attachNetwork } from './attach.ts';
export type { Advice, NetworkOptions } from './options.ts';
export type { HostRule, NetworkPolicy, NetworkTarget } from '@tazza/embed/api';
