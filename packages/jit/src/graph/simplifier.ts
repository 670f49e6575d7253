import { Access } from '@tazza/classfile';
import type { JavaClass } from '@tazza/loader';
import { Op, Type } from '@tazza/wasm';
import { fold, type FoldingContext } from './folding.ts';
import { append, type Graph } from './graph.ts';
import type { Block, Node } from './ir.ts';
import { isClassWord, isLength, isOp, subjectOf, unknownKind } from './nodes.ts';

/** What holds of a value in the blocks that `block` dominates. */
interface Fact {
  readonly block: Block;
  /** Whether it is other than zero or null. */
  readonly truth: boolean | undefined;
  readonly javaClass: JavaClass | undefined;
  readonly isExact: boolean;
}

/** Whether a reference of that type can be of no other class. */
export function isLeafClass(type: JavaClass): boolean {
  const element = type.elementType;
  return element.isPrimitive || element.is(Access.Final);
}

/** Whether a second node of its kind, with the same inputs and fields, has the same value. */
function isRepeatable(node: Node): boolean {
  switch (node.kind) {
    case 'operation':
    case 'instanceOf':
      return true;
    case 'load':
      return node.alias === undefined || node.version !== 0;
    case 'macro':
      return node.effect === 'pure' && node.inputs.length > 0;
    case 'guard':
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

/** For repeatable nodes. */
function haveSameFields(a: Node, b: Node): boolean {
  if (a.kind === 'operation') return b.kind === 'operation' && a.op === b.op;
  if (a.kind === 'load')
    return b.kind === 'load' && a.offset === b.offset && a.alias === b.alias && a.version === b.version;
  if (a.kind === 'macro') return b.kind === 'macro' && a.lower === b.lower;
  return a.kind === 'instanceOf' && b.kind === 'instanceOf' && a.target === b.target && a.ifNull === b.ifNull;
}

function areEquivalent(a: Node, b: Node): boolean {
  if (!haveSameFields(a, b)) return false;
  const others = b.inputs;
  return a.inputs.length === others.length && a.inputs.every((input, index) => input === others[index]);
}

/**
 * Adds nodes to blocks, which it visits in order. It folds constants, reuses values that a dominating block has
 * computed, and drops tests whose outcome follows from earlier ones.
 */
export class Simplifier implements FoldingContext {
  readonly graph: Graph;
  block!: Block;
  /** The dominators of `block`, by depth. */
  private readonly chain: Block[] = [];
  /** By the id of the newest input. */
  private readonly computed = new Map<number, Node[]>();
  private readonly facts = new Map<Node, Fact[]>();
  private readonly reusesValues: boolean;

  constructor(graph: Graph, reusesValues: boolean) {
    this.graph = graph;
    this.reusesValues = reusesValues;
  }

  enter(block: Block): void {
    const { chain } = this;
    this.block = block;
    chain.length = Math.min(chain.length, block.depth);
    for (let at: Block | undefined = block; at && chain[at.depth] !== at; at = at.dominator) chain[at.depth] = at;
    const [from] = block.predecessors;
    if (block.predecessors.length === 1 && from.terminator.kind === 'branch') {
      this.assume(from.terminator.value, from.successors[0] === block, block);
    }
  }

  /** Returns the node that has its value. */
  add(node: Node): Node {
    if (node.kind === 'guard' && this.truthOf(node.inputs[0]) === true) return node.inputs[0];
    const folded = fold(this, node);
    if (folded) return folded;
    const canShare = this.reusesValues && isRepeatable(node);
    const known =
      canShare &&
      this.sharing(node).findLast((other) => this.isAvailable(other.block as Block) && areEquivalent(node, other));
    if (known) return known.replacement ?? known;
    const place = this.choosePlace(node);
    append(place, node);
    if (canShare) this.remember(node);
    if (node.kind === 'guard') this.assume(node.inputs[0], true, place);
    return node;
  }

  operation(op: Op, type: Type, ...inputs: Node[]): Node {
    const subject = subjectOf(inputs[0]) ?? subjectOf(inputs[inputs.length - 1]);
    return this.add(this.graph.operation(op, type, inputs, subject));
  }

  /** An operation whose result is an i32. */
  int(op: Op, ...inputs: Node[]): Node {
    return this.operation(op, Type.I32, ...inputs);
  }

  not(value: Node): Node {
    return this.int(Op.I32Eqz, value);
  }

  /** The address of a class's record. */
  classConstant(type: JavaClass): Node {
    const node = this.graph.int(type.address);
    node.recordOf = type;
    return node;
  }

  /** Whether the value is known here to be other than zero, or to be zero. */
  truthOf(node: Node): boolean | undefined {
    if (node.kind === 'constant') return node.value !== 0;
    if (node.stamp.isNonNull) return true;
    if (isOp(node, Op.I32Eqz)) {
      const inner = this.truthOf(node.inputs[0]);
      return inner === undefined ? undefined : !inner;
    }
    return this.findFact(node, ({ truth }) => truth !== undefined)?.truth;
  }

  /** The class of the object, if that is known but for its being null. */
  exactClassOf(node: Node): JavaClass | undefined {
    const { stamp } = node;
    return stamp.isExact ? stamp.javaClass : this.findFact(node, ({ isExact }) => isExact)?.javaClass;
  }

  isSubtype(node: Node, target: JavaClass): boolean {
    if (!target.superclass || node.stamp.javaClass?.isSubtypeOf(target)) return true;
    return this.findFact(node, ({ javaClass }) => javaClass?.isSubtypeOf(target) === true) !== undefined;
  }

  /** The narrowest class that the object is known to be an instance of, and that is a `type`. */
  boundOf(node: Node, type: JavaClass): JavaClass {
    let bound = type;
    const narrow = (other: JavaClass | undefined): boolean => {
      if (other && !other.isInterface && other.isSubtypeOf(bound)) bound = other;
      return false;
    };
    narrow(node.stamp.javaClass);
    this.findFact(node, ({ javaClass }) => narrow(javaClass));
    return bound;
  }

  /** Notes that `condition` has that truth from `block` on. */
  assume(condition: Node, truth: boolean, block: Block): void {
    if (isOp(condition, Op.I32Eqz)) return this.assume(condition.inputs[0], !truth, block);
    if (condition.kind === 'constant') return;
    this.addFact(condition, { block, truth, javaClass: undefined, isExact: false });
    if (!truth) return;
    const [a, b] = condition.inputs;
    if (condition.kind === 'instanceOf') {
      const javaClass = condition.target;
      this.addFact(a, {
        block,
        truth: condition.ifNull === 0 || undefined,
        javaClass,
        isExact: isLeafClass(javaClass),
      });
    } else if (isOp(condition, Op.I32Eq) && isClassWord(a) && b.kind === 'constant' && b.recordOf) {
      this.addFact(a.inputs[0], { block, truth: true, javaClass: b.recordOf, isExact: true });
    } else if (isOp(condition, Op.I32LtU) && isLength(b)) {
      this.assume(b.inputs[0], true, block);
    }
  }

  /** The block that a new node goes into. */
  protected choosePlace(_node: Node): Block {
    return this.block;
  }

  protected isAvailable(block: Block): boolean {
    return this.chain[block.depth] === block;
  }

  /** Lets equivalent nodes in the blocks that the node's dominates use its value. */
  protected remember(node: Node): void {
    this.sharing(node).push(node);
  }

  private sharing({ inputs }: Node): Node[] {
    let anchor = inputs[0];
    for (const input of inputs)
      if (input.kind !== 'constant' && (input.id > anchor.id || anchor.kind === 'constant')) anchor = input;
    let nodes = this.computed.get(anchor.id);
    if (!nodes) this.computed.set(anchor.id, (nodes = []));
    return nodes;
  }

  private addFact(node: Node, fact: Fact): void {
    if (!this.facts.get(node)?.push(fact)) this.facts.set(node, [fact]);
  }

  private findFact(node: Node, matches: (fact: Fact) => boolean): Fact | undefined {
    return this.facts.get(node)?.find((fact) => this.isAvailable(fact.block) && matches(fact));
  }
}
