import type { Code, Local, Type } from '@tazza/wasm';
import type { Graph } from '../graph/graph.ts';
import type { Block, Exit, Node } from '../graph/ir.ts';
import { forEachExit, forEachExitValue, isRemovable, unknownKind } from '../graph/nodes.ts';

/** Whether a node's code uses each of its operands once and in order, so that they can be expressions. */
function takesExpressions({ kind }: Node): boolean {
  return kind === 'operation' || kind === 'guard' || kind === 'load';
}

/** Whether a value that is computed before the node must not be computed after it instead. */
function isBarrier(node: Node): boolean {
  switch (node.kind) {
    case 'guard':
    case 'operation':
    case 'load':
    case 'instanceOf':
    case 'phi':
    case 'constant':
    case 'object':
    case 'parameter':
      return false;
    case 'store':
    case 'call':
    case 'allocation':
      return true;
    case 'macro':
      return !isRemovable(node) || node.memoryExit !== undefined;
    default:
      return unknownKind(node);
  }
}

/**
 * Decides where each value lives: inside the expression of its only user, or in a Wasm local. V8 allocates the
 * registers, but sharing locals keeps its baseline frames small and its compilers quick.
 */
export class Locals {
  readonly localCount: number;
  private readonly isInlined: Uint8Array;
  private readonly locals: (Local | undefined)[];
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  /** The position of each block's terminator. */
  private readonly blockEnds: number[] = [];

  constructor(graph: Graph, code: Code) {
    this.isInlined = new Uint8Array(graph.nodeCount);
    this.locals = new Array(graph.nodeCount);
    this.starts = new Int32Array(graph.nodeCount);
    this.ends = new Int32Array(graph.nodeCount);
    this.chooseInlined(graph);
    this.localCount = this.assignLocals(this.findIntervals(graph), code);
    graph.parameters.forEach(({ id }, index) => (this.locals[id] = code.params[index]));
  }

  inlines(node: Node): boolean {
    return this.isInlined[node.id] !== 0;
  }

  /** Undefined for a value that nothing uses. */
  localOf(node: Node): Local | undefined {
    return this.locals[node.id];
  }

  private chooseInlined({ blocks, nodeCount }: Graph): void {
    const uses = new Int32Array(nodeCount);
    const count = ({ id }: Node): void => void uses[id]++;
    const countExit = (exit: Exit): void => forEachExitValue(exit, count);
    for (const { phis, nodes, terminator } of blocks) {
      for (const phi of phis) phi.inputs.forEach(count);
      for (const node of nodes) {
        node.inputs.forEach(count);
        forEachExit(node, countExit);
      }
      if (terminator.kind === 'exit') countExit(terminator.exit);
      else if ('value' in terminator && terminator.value) count(terminator.value);
    }
    // A value moves down to its user, but not past a change to memory, nor out of its block.
    const epochs = new Int32Array(nodeCount);
    let epoch = 0;
    const offer = (node: Node): void => {
      if (uses[node.id] === 1 && epochs[node.id] === epoch) this.isInlined[node.id] = 1;
    };
    for (const { nodes, terminator } of blocks) {
      epoch++;
      for (const node of nodes) {
        if (takesExpressions(node)) node.inputs.forEach(offer);
        if (node.kind === 'operation' || node.kind === 'load' || node.kind === 'instanceOf') epochs[node.id] = epoch;
        else if (isBarrier(node)) epoch++;
      }
      if ((terminator.kind === 'branch' || terminator.kind === 'return') && terminator.value) offer(terminator.value);
    }
  }

  /** Returns the values that need locals. */
  private findIntervals({ blocks }: Graph): Node[] {
    const { starts, ends, blockEnds } = this;
    const values: Node[] = [];
    let position = 0;
    for (const { nodes } of blocks) blockEnds.push((position += nodes.length + 1));

    let block: Block;
    const use = (node: Node): void => {
      if (!node.block) return;
      if (this.inlines(node)) return node.inputs.forEach(use);
      // A value from before a loop must last through all of it.
      let end = position;
      for (let { loop } = block; loop && !loop.contains(node.block); loop = loop.parent) end = blockEnds[loop.last];
      if (ends[node.id] === 0) values.push(node);
      ends[node.id] = Math.max(ends[node.id], end);
    };
    const useExit = (exit: Exit): void => forEachExitValue(exit, use);
    position = 0;
    for (block of blocks) {
      const { nodes, terminator, successors } = block;
      for (const node of nodes) {
        starts[node.id] = ++position;
        if (this.inlines(node)) continue;
        node.inputs.forEach(use);
        forEachExit(node, useExit);
      }
      position++;
      if (terminator.kind === 'exit') useExit(terminator.exit);
      else if ('value' in terminator && terminator.value) use(terminator.value);
      for (const { phis, predecessors } of successors) {
        for (const phi of phis) {
          use(phi.inputs[predecessors.indexOf(block)]);
          starts[phi.id] ||= position;
          if (ends[phi.id] === 0) values.push(phi);
          ends[phi.id] = Math.max(ends[phi.id], position);
        }
      }
    }
    return values;
  }

  private assignLocals(values: Node[], code: Code): number {
    const { starts, ends } = this;
    const slots: { local: Local; busyUntil: number }[] = [];
    for (const { id, type } of values.sort((a, b) => starts[a.id] - starts[b.id])) {
      let slot = slots.find(({ local, busyUntil }) => busyUntil < starts[id] && local.type === type);
      if (!slot) slots.push((slot = { local: code.local(type as Type), busyUntil: 0 }));
      slot.busyUntil = ends[id];
      this.locals[id] = slot.local;
    }
    return slots.length;
  }
}
