import { STORAGE } from '@tazza/semantics';
import { Field } from '@tazza/loader';
import { Globals } from '@tazza/runtime';
import { Op, Type } from '@tazza/wasm';
import { append, type Graph } from '../graph/graph.ts';
import type { Block, Exit, Load, Loop, Node, Store } from '../graph/ir.ts';
import { actual, isIntConstant, isOp, subjectOf, unknownKind } from '../graph/nodes.ts';
import { Simplifier } from '../graph/simplifier.ts';
import type { Switches } from '../switches.ts';
import { Tuning } from '../tuning.ts';
import { type Affine, asAffine, asCountedLoop, type CountedLoop } from './counted-loops.ts';
import { MemoryVersions } from './memory-versions.ts';
import { isInvariant, updateInputs } from './structure.ts';

/** Memory is zero up to the first global, so a load through null may come before its null check. */
const NULL_PAGE_BYTES = Globals.sp;

const LARGEST_SCALE = 2 ** 16;

/**
 * Simplifies a whole graph again, now that its loops are known. It also removes repeated loads, moves invariant code and
 * guards out of loops, and replaces the bounds checks of counted loops by one before the loop.
 */
export class Optimizer extends Simplifier {
  private readonly options: Switches;
  private readonly memory: MemoryVersions;
  private readonly counted = new Map<Loop, CountedLoop>();
  /** The objects and indexes that a loop tests. Reading through one ahead of that test could read anything. */
  private readonly tested = new Map<Loop, Set<Node>>();
  /** Set while nodes are made for a preheader. */
  private forcedPlace: Block | undefined;

  constructor(graph: Graph, options: Switches) {
    super(graph, options.valueNumbering);
    this.options = options;
    this.memory = new MemoryVersions(graph);
    for (const loop of graph.loops) this.tested.set(loop, new Set());
  }

  run(): void {
    for (const block of this.graph.blocks) {
      const { nodes, terminator } = block;
      block.nodes = [];
      this.memory.enter(block);
      this.enter(block);
      for (const node of nodes) this.visit(node);
      if (terminator.kind === 'goto' || terminator.kind === 'exit' || !terminator.value) continue;
      this.noteTest((terminator.value = actual(terminator.value)), block);
    }
  }

  override assume(condition: Node, truth: boolean, block: Block): void {
    super.assume(condition, truth, block);
    const { loop } = block;
    if (!loop || !isOp(condition, Op.I32LtS) || this.counted.has(loop) || !this.options.rangeCheckElimination) return;
    const counted = asCountedLoop(loop, condition, truth, block);
    if (!counted || !this.preventOverflow(counted)) return;
    this.counted.set(loop, counted);
    loop.bound = condition;
  }

  protected override choosePlace(node: Node): Block {
    if (this.forcedPlace) return this.forcedPlace;
    let place = this.block;
    while (place.loop && this.canHoist(node, place.loop, place)) {
      if (node.kind === 'guard') node.exit = place.loop.exit as Exit;
      place = place.loop.preheader;
    }
    if (node.kind === 'guard') this.noteTest(node.inputs[0], place);
    return place;
  }

  private visit(node: Node): void {
    updateInputs(node);
    if (node.kind === 'load' && node.alias) node.version = this.memory.versionOf(node.alias);
    if (node.kind === 'guard' && this.removeBoundsCheck(node.inputs[0])) return;
    const result = this.add(node);
    if (result !== node) node.replacement = result;
    this.memory.pass(node);
    if (node.kind === 'store') this.forward(node);
  }

  /** Lets a load that follows a store use the value stored. A narrow element may have lost bits. */
  private forward({ inputs, offset, storage, alias }: Store): void {
    if (!(alias instanceof Field) && storage.shift < 2) return;
    const load = this.graph.load(inputs.slice(0, -1), offset, storage, alias);
    load.version = this.memory.versionOf(alias);
    load.block = this.block;
    load.replacement = inputs[inputs.length - 1];
    this.remember(load);
  }

  private noteTest(condition: Node, block: Block): void {
    // A bounds check need not name its array, whose length may have been folded.
    const subject = isOp(condition, Op.I32LtU) ? condition.inputs[0] : subjectOf(condition);
    for (let { loop } = block; loop && subject; loop = loop.parent) this.tested.get(loop)?.add(actual(subject));
  }

  /** Code behind a type test that was folded to false never runs, but its loads would if they left the loop. */
  private isOfAnotherClass({ inputs: [object], alias }: Load): boolean {
    const type = this.exactClassOf(object);
    if (!type) return false;
    if (alias instanceof Field) return !alias.isStatic && !type.isSubtypeOf(alias.holder);
    return !type.component || (alias === STORAGE.A) === type.component.isPrimitive;
  }

  private isUsual(block: Block, loop: Loop): boolean {
    return block.successors.length > 0 && block.frequency >= loop.header.frequency * Tuning.hoistFrequency;
  }

  private canHoist(node: Node, loop: Loop, from: Block): boolean {
    if (!this.options.loopInvariantCodeMotion || !this.isUsual(from, loop)) return false;
    if (!node.inputs.every((input) => isInvariant(input, loop))) return false;
    const isTested = (input: Node): boolean => this.tested.get(loop)?.has(input) === true;
    switch (node.kind) {
      case 'operation':
      case 'instanceOf':
        return true;
      case 'guard':
        return loop.exit !== undefined && node.exit.cause !== 'outer loop' && node.inputs[0].kind !== 'constant';
      case 'load':
        if (node.alias === undefined) return true;
        if (node.offset >= NULL_PAGE_BYTES && !node.inputs[0].stamp.isNonNull) return false;
        return (
          !this.memory.isChangedIn(loop, node.alias) && !node.inputs.some(isTested) && !this.isOfAnotherClass(node)
        );
      case 'macro':
        return node.effect === 'pure' && !node.canTrap && !node.exit && !node.inputs.some(isTested);
      case 'store':
      case 'call':
      case 'allocation':
      case 'phi':
      case 'constant':
      case 'object':
      case 'parameter':
        return false;
      default:
        return unknownKind(node);
    }
  }

  /** Adds a guard to the preheader. Its condition is built there too. */
  private guardBefore(loop: Loop, condition: () => Node): void {
    this.forcedPlace = loop.preheader;
    this.add(this.graph.guard(condition(), loop.exit as Exit));
    this.forcedPlace = undefined;
  }

  /** Sums in 64 bits, where nothing wraps. It makes new nodes, since ones in the loop must not be reused before it. */
  private sum(a: Node, b: number): Node {
    return this.fresh(Op.I64Add, Type.I64, this.widen(a), this.long(b));
  }

  private widen(node: Node): Node {
    return this.fresh(Op.I64ExtendI32S, Type.I64, node);
  }

  private fresh(op: Op, type: Type, ...inputs: Node[]): Node {
    return append(this.forcedPlace as Block, this.graph.operation(op, type, inputs));
  }

  private long(value: number): Node {
    return this.graph.constant(Type.I64, BigInt(value));
  }

  /** Makes sure that the variable cannot step past the limit and wrap around. */
  private preventOverflow({ loop, step, limit, isInclusive }: CountedLoop): boolean {
    if (Math.abs(step) === 1 && !isInclusive) return true;
    const fits = (value: number): boolean => value === (value | 0);
    if (isIntConstant(limit)) return fits(limit.value + step);
    if (!loop.exit) return false;
    this.guardBefore(loop, () => {
      const next = this.sum(limit, step);
      return step > 0
        ? this.fresh(Op.I64LtS, Type.I32, next, this.long(2 ** 31))
        : this.fresh(Op.I64GeS, Type.I32, next, this.long(-(2 ** 31)));
    });
    return true;
  }

  private removeBoundsCheck(condition: Node): boolean {
    const { loop } = this.block;
    const counted = loop && this.counted.get(loop);
    if (!counted || !loop.exit || !isOp(condition, Op.I32LtU) || this.truthOf(condition) !== undefined) return false;
    const [index, length] = condition.inputs;
    const affine = asAffine(counted, index);
    if (!affine?.scale || Math.abs(affine.scale) > LARGEST_SCALE || !isInvariant(length, loop)) return false;
    if (!this.isAvailable(counted.body) || !this.isUsual(this.block, loop)) return false;
    this.guardBefore(loop, () => this.staysWithin(counted, affine, length));
    this.assume(condition, true, this.block);
    return true;
  }

  /** Whether the index is within the length at the first and the last value of the variable, or there are none. */
  private staysWithin({ variable, step, limit, isInclusive }: CountedLoop, index: Affine, length: Node): Node {
    const int = (op: Op, a: Node, b: Node): Node => this.fresh(op, Type.I32, a, b);
    const long = (op: Op, a: Node, b: Node): Node => this.fresh(op, Type.I64, a, b);
    const offset = index.terms.reduce<Node>(
      (sum, [term, factor]) => int(Op.I32Add, sum, factor === 1 ? term : int(Op.I32Mul, term, this.graph.int(factor))),
      this.graph.int(0),
    );
    const first = this.widen(actual(variable.inputs[0]));
    const bound = this.sum(limit, isInclusive ? 0 : -Math.sign(step));
    const overshoot = (): Node => long(Op.I64RemS, long(Op.I64Sub, bound, first), this.long(step));
    const last = Math.abs(step) === 1 ? bound : long(Op.I64Sub, bound, overshoot());
    const fits = (value: Node): Node => {
      const scaled = index.scale === 1 ? value : long(Op.I64Mul, value, this.long(index.scale));
      return int(
        Op.I64LtU,
        long(Op.I64Add, scaled, this.widen(offset)),
        this.fresh(Op.I64ExtendI32U, Type.I64, length),
      );
    };
    const isEmpty = step > 0 ? int(Op.I64LtS, bound, first) : int(Op.I64LtS, first, bound);
    return int(Op.I32Or, int(Op.I32And, fits(first), fits(last)), isEmpty);
  }
}
