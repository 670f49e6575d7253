// What compiled code pays for its work: each iteration for the nodes of its loop, and each call for the rest.
import type { Graph } from '../graph/graph.ts';
import type { Loop } from '../graph/ir.ts';
import { NODES_PER_FUEL_SHIFT } from '../lowerings.ts';

/** The nodes that an iteration of the loop, or a call of the method, usually runs outside any inner loop. */
export function usualNodes({ blocks }: Graph, loop: Loop | undefined): number {
  const first = loop?.header ?? blocks[0];
  let count = 0;
  for (const block of loop ? blocks.slice(first.index, loop.last + 1) : blocks) {
    const share = block.frequency < first.frequency ? block.frequency / first.frequency : 1;
    if (block.loop === loop) count += (block.nodes.length + 1) * share;
  }
  return Math.ceil(count);
}

export function fuelFor(graph: Graph, loop: Loop | undefined): number {
  return 1 + (usualNodes(graph, loop) >> NODES_PER_FUEL_SHIFT);
}

export function pricePolls(graph: Graph): void {
  for (const loop of graph.loops) if (loop.poll) loop.poll.inputs = [graph.int(fuelFor(graph, loop))];
}
