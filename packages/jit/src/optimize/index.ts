import type { Graph } from '../graph/graph.ts';
import type { Optimizations } from '../tuning.ts';
import { eliminateAllocations } from './escape-analysis.ts';
import { pricePolls } from './fuel.ts';
import { elideLocks } from './lock-elision.ts';
import { Optimizer } from './optimizer.ts';
import { mineStrips } from './strip-mining.ts';
import { findLoops, removeDeadCode, removeTrivialPhis } from './structure.ts';
import { vectorizeLoops } from './vectors/vectorize.ts';

/** An object that only a removed one held can be removed in the next round. */
const ESCAPE_ROUNDS = 4;

/** The least that a graph needs before it is written. */
export function tidy(graph: Graph): void {
  findLoops(graph);
  removeTrivialPhis(graph);
  removeDeadCode(graph);
  pricePolls(graph);
}

export function optimize(graph: Graph, options: Optimizations): void {
  findLoops(graph);
  for (let round = 0; ; round++) {
    removeTrivialPhis(graph);
    new Optimizer(graph, options).run();
    removeTrivialPhis(graph);
    removeDeadCode(graph);
    if (round === 0 && options.eliminateLocks && elideLocks(graph)) continue;
    if (!options.eliminateAllocations || round === ESCAPE_ROUNDS || !eliminateAllocations(graph)) break;
  }
  if (options.stripMining) {
    mineStrips(graph);
    removeDeadCode(graph);
  }
  pricePolls(graph);
  if (options.vectorizeLoops) vectorizeLoops(graph);
}
