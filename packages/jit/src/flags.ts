import { declareFlags } from '@tazza/heap-gc';
import { Tuning } from './tuning.ts';

/** The `-XX` flags that set the JIT up. */
export const jitFlags = declareFlags('The JIT', () => ({
  PrintCompilation: { type: 'boolean', help: 'name each method that the JIT compiles or declines' },
  CompileThreshold: {
    type: 'integer',
    default: Tuning.callThreshold,
    min: 0,
    help: 'how often a method runs before it is compiled',
  },
  CompileOnly: { type: 'text', help: 'compile only methods whose names contain this' },
  CompileExclude: { type: 'text', help: 'never compile methods whose names contain this' },
  Inline: { type: 'boolean', default: true, help: 'inline calls' },
  EliminateAllocations: { type: 'boolean', default: true, help: 'keep objects that do not escape off the heap' },
  RangeCheckElimination: { type: 'boolean', default: true, help: 'remove bounds checks that cannot fail' },
  LoopInvariantCodeMotion: { type: 'boolean', default: true, help: 'hoist checks and loads out of loops' },
  UseOnStackReplacement: { type: 'boolean', default: true, help: 'enter compiled code in the middle of a loop' },
  LoopStripMiningIter: { type: 'count', help: 'with 1, counted loops poll in each iteration and not between strips' },
  EliminateLocks: { type: 'boolean', default: true, help: 'do not enter a monitor that is held over no call' },
  UnrollLoops: { type: 'boolean', default: true, help: 'unroll short loops with a known count' },
  PruneBranches: { type: 'boolean', default: true, help: 'leave out branches that were never taken' },
  UseSuperWord: { type: 'boolean', default: true, help: 'run simple loops over arrays with SIMD' },
  UseCHA: { type: 'boolean', default: true, help: 'bind calls of methods that no class overrides' },
  UseTypeProfile: { type: 'boolean', default: true, help: 'bind calls by the receivers seen so far' },
  FoldStableValues: { type: 'boolean', default: true, help: 'fold final fields of constants, and so method handles' },
  UseGlobalValueNumbering: { type: 'boolean', default: true, help: 'reuse values that were computed or loaded before' },
  InlineNatives: { type: 'boolean', default: true, help: 'give compiled code the intrinsics' },
  TieredCompilation: { type: 'boolean', default: true, help: 'compile a method quickly first' },
  BatchCompilations: { type: 'boolean', default: true, help: 'let methods wait to share a Wasm module' },
}));
