export type { CompiledCode } from './compile.ts';
export { jitFlags } from './flags.ts';
export { Jit, type JitOptions } from './jit.ts';
export type { JitListener } from './reporter.ts';
export type { Optimizations } from './tuning.ts';
