// The compiler's SSA form. No object moves and no other thread runs until compiled code unwinds, so a reference is a
// plain i32, and `volatile` and monitors do not order memory.
import type { IntrinsicContext, Storage } from '@tazza/semantics';
import type { Field, JavaClass, LoaderData, Method } from '@tazza/loader';
import { type Expr, Op, Type } from '@tazza/wasm';
import type { Place } from '../sites.ts';

export const Kind = {
  /** `value`, or `wide` for 64 bits. A float is given by its bits. */
  Constant: 0,
  /** The object that is at the address `value` while the compiler runs. */
  Object: 1,
  /** Number `value`. */
  Parameter: 2,
  Phi: 3,
  /** The Wasm instruction `op`. */
  Operation: 4,
  /** Whatever `lower` writes. */
  Macro: 5,
  /** Whether the input is a `target`. For null it is `value`. */
  InstanceOf: 6,
  /** At offset `value` from the first input, or from its element at the second. */
  Load: 7,
  /** The same, with the value to store as the last input. */
  Store: 8,
  /** An instance of `javaClass`. */
  New: 9,
  /** Takes `exit` if the input is zero. */
  Guard: 10,
  /** The first input is the method's record, the others are its arguments. If `value` is 1 it leaves exceptions to the code after it. */
  Call: 11,
} as const;

/** What a macro does besides giving a value. See `Intrinsic.effect`; `thread` changes only the VM's own state. */
export type Effect = 'pure' | 'reads' | 'thread' | 'arrays' | 'writes';

/** The memory that an access touches: a field, or the elements of one kind of array. Undefined if it never changes. */
export type Alias = Field | Storage | undefined;

export type Lowering = (context: IntrinsicContext, ...inputs: Expr[]) => Expr;

const LONGEST_REMOVABLE_ARRAY = 64;

export class Node {
  readonly id: number;
  readonly kind: number;
  /** Undefined for a node that gives no value. */
  readonly type: Type | undefined;
  inputs: Node[];
  /** Undefined for constants and parameters, which are at hand everywhere. */
  block: Block | undefined = undefined;
  replacement: Node | undefined = undefined;

  op: Op = Op.Nop;
  value = 0;
  wide = 0n;
  target: JavaClass | undefined = undefined;
  storage: Storage | undefined = undefined;
  alias: Alias = undefined;
  /** Two loads with the same version have no store between them. */
  version = 0;
  lower: Lowering | undefined = undefined;
  effect: Effect = 'pure';
  /** It must stay behind the guards that precede it. */
  canTrap = false;
  /** For a call: whether its target is known to have the call's signature. */
  isVerified = true;
  exit: Exit | undefined = undefined;
  /** Taken when the heap must be collected, or the work is too long. Neither counts against the code. */
  memoryExit: Exit | undefined = undefined;

  // What is known of a reference wherever it is used.
  javaClass: JavaClass | undefined = undefined;
  isExact = false;
  isNonNull = false;
  length: Node | undefined = undefined;
  /** For an allocation: it has been replaced by its fields, and is only a name in exits. */
  isVirtual = false;
  /** For a constant array: its elements, once set, never change. */
  isStable = false;
  /** For a constant object: a loader that can be unloaded, which alone keeps it alive for the code. */
  owner: LoaderData | undefined = undefined;
  /** For a condition: the object whose type or length it tests. */
  subject: Node | undefined = undefined;

  constructor(id: number, kind: number, type: Type | undefined, inputs: Node[]) {
    this.id = id;
    this.kind = kind;
    this.type = type;
    this.inputs = inputs;
  }

  get isIntConstant(): boolean {
    return this.kind === Kind.Constant && this.type === Type.I32;
  }

  /** Whether it may go if nothing uses its value. */
  get isRemovable(): boolean {
    // Programs ask for a large array to see whether it fits. As on HotSpot, only a small one may go.
    if (this.length && !(this.length.isIntConstant && this.length.value <= LONGEST_REMOVABLE_ARRAY)) return false;
    if (this.kind === Kind.Macro) return (this.effect === 'pure' || this.effect === 'reads') && !this.exit;
    return this.kind !== Kind.Store && this.kind !== Kind.Guard && this.kind !== Kind.Call;
  }

  is(op: Op): boolean {
    return this.kind === Kind.Operation && this.op === op;
  }
}

/** What now stands for a node. */
export function actual(node: Node): Node {
  let current = node;
  while (current.replacement) current = current.replacement;
  return current;
}

/** A wide value is followed by an undefined slot, as is a dead variable. */
export type Slots = (Node | undefined)[];

/** An interpreter frame, in terms of the graph. */
export class FrameState {
  readonly method: Method;
  readonly bci: number;
  readonly slots: Slots;
  /** The frame that this one is inlined into. */
  readonly caller: FrameState | undefined;
  /** The exits that need nothing but a cause, so that guards can share them. */
  readonly exits: Exit[] = [];

  constructor(method: Method, bci: number, slots: Slots, caller: FrameState | undefined) {
    this.method = method;
    this.bci = bci;
    this.slots = slots;
    this.caller = caller;
  }

  exitFor(cause: ExitCause): Exit {
    let exit = this.exits.find((other) => other.cause === cause);
    if (!exit) this.exits.push((exit = new Exit(this, cause)));
    return exit;
  }
}

/** Why compiled code leaves. After `call` and `throw` the instruction is in progress; otherwise it is yet to run. */
export type ExitCause =
  | 'call'
  | 'throw'
  | 'entry'
  | 'hot'
  | 'end of slice'
  | 'collection'
  | 'long run'
  | 'failed guard'
  | 'hoisted guard'
  | 'failed intrinsic'
  | 'outer loop';

export class Exit {
  readonly state: FrameState;
  readonly cause: ExitCause;
  /** For a guess that must not be made again, the address of its instruction; for `outer loop`, of the counter. */
  key = 0;
  /** The objects that were never allocated, each with the values of its fields. */
  virtuals: Map<Node, Map<Place, Node>> | undefined = undefined;
  /** The objects whose monitors the code holds without having entered them, outermost first. */
  locks: Node[] | undefined = undefined;

  constructor(state: FrameState, cause: ExitCause) {
    this.state = state;
    this.cause = cause;
  }
}

/** How a block ends. A branch goes to its first successor if the value is not zero. */
export type Terminator =
  | { readonly kind: 'goto' }
  | { readonly kind: 'branch'; value: Node }
  /** `cases` index the successors, one for each of the sorted `keys`. */
  | { readonly kind: 'switch'; value: Node; keys: number[]; cases: number[]; defaultCase: number }
  | { readonly kind: 'return'; value: Node | undefined }
  | { readonly kind: 'exit'; exit: Exit };

export class Block {
  index = -1;
  phis: Node[] = [];
  nodes: Node[] = [];
  terminator!: Terminator;
  successors: Block[] = [];
  /** In the order of the inputs of its phis. A loop's header has its preheader first. */
  readonly predecessors: Block[] = [];
  dominator: Block | undefined = undefined;
  depth = 0;
  /** How often it runs for each call of the method. */
  frequency = 1;
  /** The innermost loop that holds it. */
  loop: Loop | undefined = undefined;

  dominates(other: Block): boolean {
    let block = other;
    while (block.depth > this.depth) block = block.dominator as Block;
    return block === this;
  }
}

/** The blocks from `header` to the one numbered `last`. */
export class Loop {
  readonly header: Block;
  /** Where guards that are hoisted to the preheader lead. Undefined if that has failed before. */
  readonly exit: Exit | undefined;
  /** The node that pays fuel for an iteration. */
  poll: Node | undefined = undefined;
  /** The comparison that ends it, if it is counted and its variable cannot wrap around. */
  bound: Node | undefined = undefined;
  last = -1;
  parent: Loop | undefined = undefined;

  constructor(header: Block, exit: Exit | undefined) {
    this.header = header;
    this.exit = exit;
  }

  get preheader(): Block {
    return this.header.predecessors[0];
  }

  contains(block: Block | undefined): boolean {
    return block !== undefined && block.index >= this.header.index && block.index <= this.last;
  }
}

export class Graph {
  /** Every edge goes forwards, but for those to the header of a loop. The blocks of a loop are consecutive. */
  readonly blocks: Block[] = [];
  /** Outer loops come first. */
  loops: Loop[] = [];
  readonly parameters: Node[] = [];
  nodeCount = 0;
  /** The most vectors that one of its macros keeps. */
  vectorCount = 0;
  private readonly constants = new Map<number | string, Node>();

  node(kind: number, type: Type | undefined, inputs: Node[]): Node {
    return new Node(this.nodeCount++, kind, type, inputs);
  }

  int(value: number): Node {
    return this.constants.get(value | 0) ?? this.newConstant(value | 0, Type.I32, value | 0, 0n);
  }

  /** `bits` is a number for a 32-bit type. */
  constant(type: Type, bits: number | bigint): Node {
    if (type === Type.I32) return this.int(bits as number);
    const isWide = typeof bits === 'bigint';
    const wide = isWide ? BigInt.asIntN(64, bits) : 0n;
    const key = `${type} ${isWide ? wide : bits}`;
    return this.constants.get(key) ?? this.newConstant(key, type, isWide ? 0 : bits, wide);
  }

  zero(type: Type): Node {
    return this.constant(type, type === Type.I64 || type === Type.F64 ? 0n : 0);
  }

  object(address: number, javaClass: JavaClass): Node {
    const key = `@${address}`;
    let node = this.constants.get(key);
    if (!node) {
      this.constants.set(key, (node = this.node(Kind.Object, Type.I32, [])));
      node.value = address;
      node.javaClass = javaClass;
      node.isExact = node.isNonNull = true;
    }
    return node;
  }

  private newConstant(key: number | string, type: Type, value: number, wide: bigint): Node {
    const node = this.node(Kind.Constant, type, []);
    node.value = value;
    node.wide = wide;
    this.constants.set(key, node);
    return node;
  }
}

/** Visits the values that an exit needs, updating each to what now stands for it. It skips the states that `skip` says. */
export function forEachExitValue(exit: Exit, visit: (node: Node) => void, skip?: (state: FrameState) => boolean): void {
  for (let state: FrameState | undefined = exit.state; state && !skip?.(state); state = state.caller) {
    const { slots } = state;
    for (let i = 0; i < slots.length; i++) {
      const node = slots[i];
      if (node) visit((slots[i] = actual(node)));
    }
  }
  exit.locks?.forEach((object, index, locks) => visit((locks[index] = actual(object))));
  if (!exit.virtuals) return;
  for (const fields of exit.virtuals.values()) {
    for (const [field, node] of fields) {
      fields.set(field, actual(node));
      visit(actual(node));
    }
  }
}
