// The passes over a graph, in order. An entry here gives a pass its option, its flag and its place in printed graphs.
import type { Graph } from '../graph/graph.ts';
import type { Switches, SwitchFlag } from '../switches.ts';
import { eliminateAllocations } from './escape-analysis.ts';
import { pricePolls } from './fuel.ts';
import { elideLocks } from './lock-elision.ts';
import { Optimizer } from './optimizer.ts';
import { mineStrips } from './strip-mining.ts';
import { findLoops, removeDeadCode, removeTrivialPhis } from './structure.ts';
import { vectorizeLoops } from './vectors/vectorize.ts';

export interface Pass {
  /** Also its key in the option `optimizations`. */
  readonly name: string;
  /** It returns true if the graph is worth simplifying again. */
  readonly run: (graph: Graph, switches: Switches) => boolean | void;
  /** The code that cannot do without it. Any other pass is for full code, and can be switched off. */
  readonly neededBy?: 'quick' | 'full' | 'both';
  readonly flag?: SwitchFlag;
  /** How often it runs at most, while it returns true. The default is once. */
  readonly rounds?: number;
}

/** Is shown the graph after parsing, and after each pass. */
export type GraphObserver = (pass: string, graph: Graph) => void;

function tidy(graph: Graph): void {
  removeTrivialPhis(graph);
  removeDeadCode(graph);
}

function simplify(graph: Graph, switches: Switches): void {
  removeTrivialPhis(graph);
  new Optimizer(graph, switches).run();
  tidy(graph);
}

const LIST = [
  { name: 'findLoops', run: findLoops, neededBy: 'both' },
  { name: 'tidy', run: tidy, neededBy: 'quick' },
  { name: 'simplify', run: simplify, neededBy: 'full' },
  {
    name: 'eliminateLocks',
    run: elideLocks,
    flag: { name: 'EliminateLocks', help: 'do not enter a monitor that is held over no call' },
  },
  {
    name: 'eliminateAllocations',
    run: eliminateAllocations,
    flag: { name: 'EliminateAllocations', help: 'keep objects that do not escape off the heap' },
    // An object that only a removed one held can be removed in the next round.
    rounds: 4,
  },
  // Its flag is HotSpot's, which is a number: see `LoopStripMiningIter`.
  { name: 'stripMining', run: mineStrips },
  { name: 'pricePolls', run: pricePolls, neededBy: 'both' },
  {
    name: 'vectorizeLoops',
    run: vectorizeLoops,
    flag: { name: 'UseSuperWord', help: 'run simple loops over arrays with SIMD' },
  },
] as const satisfies readonly Pass[];

export const PASSES: readonly Pass[] = LIST;

/** What can be switched off, to measure it or to find a fault. */
export type Optimizations = Switches &
  Readonly<Record<Exclude<(typeof LIST)[number], { neededBy: string }>['name'], boolean>>;

export function runPasses(graph: Graph, isQuick: boolean, options: Optimizations, observe?: GraphObserver): void {
  const tier = isQuick ? 'quick' : 'full';
  for (const { name, run, neededBy, rounds = 1 } of PASSES) {
    if (neededBy ? neededBy !== 'both' && neededBy !== tier : isQuick || !options[name as keyof Optimizations])
      continue;
    for (let round = 0; round < rounds; round++) {
      const hasChanged = run(graph, options);
      observe?.(name, graph);
      if (!hasChanged) break;
      simplify(graph, options);
      observe?.('simplify', graph);
    }
  }
}
