// Strip mining: a counted loop runs in strips of some thousand iterations, and polls only between them.
//
//   preheader -> outer header: poll, choose the strip's end, pay -> the loop, up to that end -> latch: more? -> exit
import { Op, Type } from '@tazza/wasm';
import { append, type Graph } from '../graph/graph.ts';
import {
  Block,
  type Constant,
  Exit,
  FrameState,
  type Guard,
  Loop,
  type Lowering,
  type Macro,
  type Node,
} from '../graph/ir.ts';
import { actual, isIntConstant, isOp, isRemovable, loweringOf } from '../graph/nodes.ts';
import { Lowerings, NODES_PER_FUEL_SHIFT } from '../lowerings.ts';
import { Tuning } from '../tuning.ts';
import { asCountedLoop, type CountedLoop } from './counted-loops.ts';
import { usualNodes } from './fuel.ts';
import { findLoops, removeDeadCode } from './structure.ts';

/** A strip is a whole number of vectors of any kind. */
const STRIP_ALIGNMENT = 64;

interface Candidate {
  readonly counted: CountedLoop;
  /** The comparison of the variable with the limit. */
  readonly test: Node;
  /** What the header goes by: that, or its negation. */
  readonly condition: Node;
  /** Set if the profile has never seen the loop end, so that a guard tests it. */
  readonly guard: Guard | undefined;
}

function counting(loop: Loop, condition: Node, truth: boolean, body: Block, guard?: Guard): Candidate | undefined {
  const isNegated = isOp(condition, Op.I32Eqz);
  const test = isNegated ? condition.inputs[0] : condition;
  const counted = isOp(test, Op.I32LtS) ? asCountedLoop(loop, test, truth !== isNegated, body) : undefined;
  return counted && loop.bound && actual(loop.bound) === test ? { counted, test, condition, guard } : undefined;
}

/** The header runs again at the start of the next strip, so it may change nothing before its test. */
function findTest(loop: Loop): Candidate | undefined {
  const { header } = loop;
  for (const node of header.nodes) {
    const found = node.kind === 'guard' ? counting(loop, node.inputs[0], true, header, node) : undefined;
    if (found) return found;
    if (node !== loop.poll && node.kind !== 'guard' && !isRemovable(node)) return undefined;
  }
  const { terminator, successors } = header;
  const side = successors.findIndex((block) => loop.contains(block));
  if (terminator.kind !== 'branch' || side < 0 || loop.contains(successors[1 - side])) return undefined;
  return counting(loop, terminator.value, side === 0, successors[side]);
}

/** An innermost loop that makes no call and ends only by its count. */
function asCandidate({ blocks }: Graph, loop: Loop): Candidate | undefined {
  const candidate = loop.poll && findTest(loop);
  const isPlain = (block: Block): boolean =>
    block.loop === loop &&
    block.nodes.every(({ kind }) => kind !== 'call') &&
    ((block === loop.header && !candidate?.guard) || block.successors.every((next) => loop.contains(next)));
  return candidate && blocks.slice(loop.header.index, loop.last + 1).every(isPlain) ? candidate : undefined;
}

function withValues({ state, cause, virtuals, locks }: Exit, replace: (node: Node) => Node): Exit {
  const slots = state.slots.map((node) => node && replace(node));
  const exit = new Exit(new FrameState(state.method, state.bci, slots, state.caller), cause);
  exit.locks = locks?.map(replace);
  exit.virtuals =
    virtuals &&
    new Map(
      Array.from(virtuals, ([object, fields]) => [
        object,
        new Map(Array.from(fields, ([place, value]) => [place, replace(value)])),
      ]),
    );
  return exit;
}

class StripMiner {
  private readonly graph: Graph;
  private readonly loop: Loop;
  private readonly candidate: Candidate;

  constructor(graph: Graph, candidate: Candidate) {
    this.graph = graph;
    this.loop = candidate.counted.loop;
    this.candidate = candidate;
  }

  run(): void {
    const { graph, loop } = this;
    const { header, preheader } = loop;
    const { variable, step, limit } = this.candidate.counted;
    const poll = loop.poll as Macro;
    header.nodes = header.nodes.filter((node) => node !== poll);
    loop.poll = undefined;
    const nodes = usualNodes(graph, loop);
    const iterations = Math.ceil(Tuning.stripNodes / nodes / STRIP_ALIGNMENT) * STRIP_ALIGNMENT;
    const span = Math.min(iterations * Math.abs(step), Math.floor(2 ** 30 / nodes));
    const [first] = variable.inputs;
    const length = isIntConstant(first) && isIntConstant(limit) ? Math.abs(limit.value - first.value) : Infinity;
    if (length <= span) {
      const fuel = Math.floor((length / Math.abs(step)) * nodes) >> NODES_PER_FUEL_SHIFT;
      if (fuel > 0) this.macro(preheader, Lowerings.spend, undefined, [graph.int(fuel)]);
      return;
    }

    const [outer, latch] = [this.newBlock(), this.newBlock()];
    outer.predecessors.push(preheader, latch);
    preheader.successors = [outer];
    outer.terminator = { kind: 'goto' };
    outer.successors = [header];
    header.predecessors[0] = outer;
    const carried = new Map<Node, Node>();
    for (const phi of header.phis) {
      carried.set(phi, (phi.inputs[0] = graph.phi(outer, [phi.inputs[0], phi])));
    }
    const constants = [span, step, nodes].map((value) => graph.int(value));
    const end = this.macro(outer, Lowerings.beginStrip, Type.I32, [variable.inputs[0], limit, ...constants]);
    end.exit = withValues(poll.exit as Exit, (node) => carried.get(node) ?? node);

    const body = this.candidate.guard ? [this.splitAtGuard(this.candidate.guard, latch)] : [];
    const exits = this.leaveThrough(latch, outer, end);
    graph.blocks.splice(loop.last + 1, 0, latch, ...exits);
    graph.blocks.splice(header.index, 1, outer, header, ...body);
    graph.blocks.forEach((block, index) => (block.index = index));
    graph.loops.splice(graph.loops.indexOf(loop), 0, new Loop(outer, undefined));
    findLoops(graph);
  }

  /** Makes the guard a branch, whose other side is yet to be given. Returns the rest of the header. */
  private splitAtGuard(guard: Node, latch: Block): Block {
    const { header } = this.loop;
    const body = this.newBlock(header.frequency);
    [, ...body.nodes] = header.nodes.splice(header.nodes.indexOf(guard));
    for (const node of body.nodes) node.block = body;
    body.terminator = header.terminator;
    body.successors = header.successors;
    for (const { predecessors } of body.successors) predecessors[predecessors.indexOf(header)] = body;
    body.predecessors.push(header);
    header.successors = [body, latch];
    return body;
  }

  /** Ends the loop at `end`, and there either starts the next strip or leaves. Returns any new block after the latch. */
  private leaveThrough(latch: Block, outer: Block, end: Node): Block[] {
    const { loop } = this;
    const { header } = loop;
    const { counted, test, condition, guard } = this.candidate;
    const inputs = test.inputs.map((input) => (input === counted.variable ? input : end));
    const inStrip = this.operation(header, Op.I32LtS, inputs);
    const value = condition === test ? inStrip : this.operation(header, Op.I32Eqz, [inStrip]);
    header.terminator = { kind: 'branch', value };

    const side = guard ? 1 : header.successors.findIndex((block) => !loop.contains(block));
    const exit = guard ? this.newBlock() : header.successors[side];
    if (guard) exit.terminator = { kind: 'exit', exit: guard.exit };
    exit.predecessors[guard ? 0 : exit.predecessors.indexOf(header)] = latch;
    header.successors[side] = latch;
    latch.predecessors.push(header);
    latch.terminator = { kind: 'branch', value: this.operation(latch, Op.I32Ne, [end, counted.limit]) };
    latch.successors = [outer, exit];
    return guard ? [exit] : [];
  }

  private newBlock(frequency = this.loop.preheader.frequency): Block {
    return Object.assign(new Block(), { frequency });
  }

  private operation(block: Block, op: Op, inputs: Node[]): Node {
    return append(block, this.graph.operation(op, Type.I32, inputs));
  }

  private macro(block: Block, lower: Lowering, type: Type | undefined, inputs: Node[]): Macro {
    return append(block, this.graph.macro(lower, type, 'thread', inputs));
  }
}

/** A strip on vectors pays only for the iterations that it makes. */
export function discountStrip(graph: Graph, { preheader }: Loop, factor: number): void {
  const inputs = preheader.nodes.find((node) => loweringOf(node) === Lowerings.beginStrip)?.inputs;
  inputs?.push(graph.int(Math.ceil((inputs.pop() as Constant).value / factor)));
}

/** Uses must be up to date. It leaves no dominators in the blocks that it adds. */
export function mineStrips(graph: Graph): void {
  const candidates = graph.loops.flatMap((loop) => asCandidate(graph, loop) ?? []);
  for (const candidate of candidates) new StripMiner(graph, candidate).run();
  removeDeadCode(graph);
}
