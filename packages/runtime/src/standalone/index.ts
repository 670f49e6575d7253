// A runtime with no JDK. A whole VM loads none of this.
export { type ClassBytes, JavaException, type StandaloneOptions, StandaloneRuntime } from './standalone-runtime.ts';
export { blocking } from '../requests.ts';
export type { HostValue } from './conversions.ts';
export { realClock, virtualClock } from './clocks.ts';

// For writing the classes that it runs.
export { Access, ClassWriter } from '@tazza/classfile';
