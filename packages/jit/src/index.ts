export type { CompiledCode } from './compile.ts';
export { Jit, type JitListener, type JitOptions } from './jit.ts';
export type { Optimizations } from './tuning.ts';
