// A heap that needs no VM. A whole VM loads none of this.
export type { RootStack } from './root-stack.ts';
export type { FieldType, Fields } from './shapes.ts';
export { StandaloneHeap, type StandaloneOptions } from './standalone-heap.ts';
