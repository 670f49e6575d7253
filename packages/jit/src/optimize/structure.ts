import type { Graph } from '../graph/graph.ts';
import type { Exit, FrameState, Loop, Node } from '../graph/ir.ts';
import { actual, forEachExit, forEachExitValue, isRemovable } from '../graph/nodes.ts';

/** Finds the extent and the nesting of the loops. One whose back edges were all pruned is no loop. */
export function findLoops(graph: Graph): void {
  for (const loop of graph.loops) {
    const { header } = loop;
    for (const latch of header.predecessors.slice(1)) loop.last = Math.max(loop.last, latch.index);
    if (loop.last < 0) header.nodes = header.nodes.filter((node) => node !== loop.poll);
  }
  graph.loops = graph.loops.filter(({ last }) => last >= 0);
  // An outer loop may repeat from the middle of an inner one.
  for (const inner of graph.loops.toReversed()) {
    inner.parent = graph.loops.findLast((outer) => outer !== inner && outer.contains(inner.header));
    if (inner.parent) inner.parent.last = Math.max(inner.parent.last, inner.last);
  }
  for (const loop of graph.loops)
    for (let index = loop.header.index; index <= loop.last; index++) graph.blocks[index].loop = loop;
}

export function isInvariant(node: Node, loop: Loop): boolean {
  return !loop.contains(node.block);
}

export function updateInputs({ inputs }: Node): void {
  for (let i = 0; i < inputs.length; i++) inputs[i] = actual(inputs[i]);
}

/** Replaces each phi that can only have one value. */
export function removeTrivialPhis({ blocks }: Graph): void {
  for (let changed = true; changed;) {
    changed = false;
    for (const block of blocks) {
      if (block.phis.length === 0) continue;
      block.phis = block.phis.filter((phi) => {
        updateInputs(phi);
        const value = phi.inputs.find((input) => input !== phi);
        if (phi.inputs.some((input) => input !== phi && input !== value)) return true;
        phi.replacement = value;
        changed = true;
        return false;
      });
    }
  }
}

/** Removes what nothing needs, and brings every use up to date. */
export function removeDeadCode(graph: Graph): void {
  const isLive = new Uint8Array(graph.nodeCount);
  const pending: Node[] = [];
  const seen = new Set<FrameState>();
  const mark = (node: Node): void => {
    if (isLive[node.id] === 0) pending.push(node);
    isLive[node.id] = 1;
  };
  const wasSeen = (state: FrameState): boolean => seen.size === seen.add(state).size;
  const markExit = (exit: Exit): void => forEachExitValue(exit, mark, wasSeen);
  for (const { nodes, terminator } of graph.blocks) {
    for (const node of nodes) if (!isRemovable(node)) mark(node);
    if (terminator.kind === 'exit') markExit(terminator.exit);
    else if (terminator.kind !== 'goto' && terminator.value) mark((terminator.value = actual(terminator.value)));
  }
  for (let node; (node = pending.pop());) {
    // An object that was replaced by its fields is only a name in exits.
    if (!node.block) continue;
    updateInputs(node);
    node.inputs.forEach(mark);
    forEachExit(node, markExit);
  }
  for (const block of graph.blocks) {
    block.phis = block.phis.filter(({ id }) => isLive[id] !== 0);
    block.nodes = block.nodes.filter(({ id }) => isLive[id] !== 0);
  }
}
