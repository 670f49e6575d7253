/** The `-XX` flag that turns an optimization off. */
export interface SwitchFlag {
  readonly name: string;
  readonly help: string;
}

/** The optimizations that are no pass of their own, but a part of the parser, of `simplify` or of the policy. */
export const SWITCHES = {
  inline: { name: 'Inline', help: 'inline calls' },
  rangeCheckElimination: { name: 'RangeCheckElimination', help: 'remove bounds checks that cannot fail' },
  loopInvariantCodeMotion: { name: 'LoopInvariantCodeMotion', help: 'hoist checks and loads out of loops' },
  onStackReplacement: { name: 'UseOnStackReplacement', help: 'enter compiled code in the middle of a loop' },
  unrollLoops: { name: 'UnrollLoops', help: 'unroll short loops with a known count' },
  pruneBranches: { name: 'PruneBranches', help: 'leave out branches that were never taken' },
  classHierarchy: { name: 'UseCHA', help: 'bind calls of methods that no class overrides' },
  typeProfile: { name: 'UseTypeProfile', help: 'bind calls by the receivers seen so far' },
  foldFields: { name: 'FoldStableValues', help: 'fold final fields of constants, and so method handles' },
  valueNumbering: { name: 'UseGlobalValueNumbering', help: 'reuse values that were computed or loaded before' },
  intrinsics: { name: 'InlineNatives', help: 'give compiled code the intrinsics' },
  quickTier: { name: 'TieredCompilation', help: 'compile a method quickly first' },
  batches: { name: 'BatchCompilations', help: 'let methods wait to share a Wasm module' },
} satisfies Record<string, SwitchFlag>;

export type Switches = Readonly<Record<keyof typeof SWITCHES, boolean>>;
