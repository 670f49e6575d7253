// No other thread runs until compiled code leaves. So a monitor that is held over no call need only be free: the runtime
// enters it if the code leaves in the meantime.
import { Op, Type } from '@tazza/wasm';
import type { Graph } from '../graph/graph.ts';
import type { Block, Exit, Node } from '../graph/ir.ts';
import { forEachExit, loweringOf } from '../graph/nodes.ts';
import { Lowerings } from '../lowerings.ts';

/** The innermost monitor that the code holds. */
interface Held {
  readonly object: Node;
  readonly outer: Held | undefined;
  isEntered: boolean;
}

/** Monitors are entered in order, so those around it must be too. */
function mustEnter(innermost: Held | undefined): void {
  for (let held = innermost; held; held = held.outer) held.isEntered = true;
}

/** What is held before each node, or for a lock after it, and at the end of each block. */
function findHeld({ blocks }: Graph): Map<Node | Block, Held | undefined> {
  const found = new Map<Node | Block, Held | undefined>();
  for (const block of blocks) {
    let held = found.get(block.predecessors[0]);
    for (const node of block.nodes) {
      const lower = loweringOf(node);
      if (lower === Lowerings.lock) held = { object: node.inputs[0], outer: held, isEntered: false };
      if (held) found.set(node, held);
      if (lower === Lowerings.unlock) held = held?.outer;
      if (node.kind === 'call') mustEnter(held);
    }
    if (block.terminator.kind === 'exit' && block.terminator.exit.cause === 'throw') mustEnter(held);
    if (held) found.set(block, held);
  }
  for (const { predecessors } of found.size === 0 ? [] : blocks) {
    const all = predecessors.map((from) => found.get(from));
    if (all.some((held) => held !== all[0])) all.forEach(mustEnter);
  }
  return found;
}

function describe(exit: Exit | undefined, innermost: Held | undefined): void {
  const locks = [];
  for (let held = innermost; held && !held.isEntered; held = held.outer) locks.unshift(held.object);
  if (exit && locks.length > 0) exit.locks = locks;
}

/** Returns whether it changed anything. Uses must be up to date. */
export function elideLocks(graph: Graph): boolean {
  const removed = new Set<Node>();
  for (const [place, held] of findHeld(graph)) {
    if (!held || held.isEntered) continue;
    if ('terminator' in place) {
      if (place.terminator.kind === 'exit') describe(place.terminator.exit, held);
      const loop = place.successors[0]?.loop;
      if (loop?.preheader === place) describe(loop.exit, held);
    } else if (place.kind === 'macro' && place.lower === Lowerings.lock) {
      place.lower = Lowerings.requireFreeMonitor;
      describe(place.exit, held.outer);
    } else if (loweringOf(place) === Lowerings.unlock) {
      removed.add(place);
    } else if (loweringOf(place) === Lowerings.isLastMonitor) {
      const test = graph.operation(Op.I32Eq, Type.I32, [place.inputs[0], held.object]);
      const { nodes } = (test.block = place.block as Block);
      nodes[nodes.indexOf(place)] = place.replacement = test;
    } else {
      forEachExit(place, (exit) => describe(exit, held));
    }
  }
  if (removed.size > 0)
    for (const block of graph.blocks) block.nodes = block.nodes.filter((node) => !removed.has(node));
  return removed.size > 0;
}
