import {
  classOf,
  elementBase,
  global,
  type IntrinsicContext,
  isSubtype,
  newInstance,
  refill,
  setGlobal,
  spend,
  STORAGE,
  type Storage,
  storeReference,
  type Support,
} from '@tazza/semantics';
import { ClassRecord, type JavaClass, type Method, MethodRecord } from '@tazza/loader';
import { HostStack, Status } from '@tazza/runtime';
import {
  add,
  and,
  bind,
  br,
  call,
  type Code,
  cold,
  type DefinedFunction,
  eq,
  eqz,
  type Expr,
  i64,
  type Label,
  load,
  type Local,
  ltS,
  Op,
  op,
  or,
  ret,
  seq,
  set,
  shrU,
  type Signature,
  store,
  sub,
  tee,
  Type,
  when,
} from '@tazza/wasm';
import {
  type Block,
  type Exit,
  type Graph,
  Kind,
  type Loop,
  type Lowering,
  type Node,
  type Terminator,
} from '../graph/ir.ts';
import { refuel } from '../lowerings.ts';
import { fuelFor } from '../optimize/fuel.ts';
import { pushResult, signatureFor } from './adapters.ts';
import { Allocation } from './allocation.ts';
import { type ExitHost, ExitWriter } from './exits.ts';

/** What a function takes from its module. */
export interface FunctionHost extends Omit<ExitHost, 'valueOf'> {
  readonly support: Support;
  /** The table index of the adapter into the interpreter. */
  interpreterAdapter(signature: Signature): number;
  /** That of the adapter out of it, which is in the record of each compiled method that has the signature. */
  entryAdapter(signature: Signature): number;
  callByIndex(signature: Signature): Expr;
}

/** An estimate of a frame on the host's stack, for V8's baseline code, which has the larger ones. */
const FRAME_BYTES = 80;
const BYTES_PER_LOCAL = 8;
/** A switch with more keys between its cases than this many for each becomes a search. */
const SPARSEST_TABLE = 6;
/** A branch that is taken less often than this is cold. */
const COLD_SHARE = 0.06;

function constantOf(type: Type | undefined, value: number, wide: bigint): Expr {
  if (type === Type.I32) return value;
  if (type === Type.F32) return op(Op.F32ReinterpretI32, value);
  return type === Type.I64 ? i64(wide) : op(Op.F64ReinterpretI64, i64(wide));
}

/** Writes a graph as one Wasm function. */
export class FunctionWriter {
  private readonly graph: Graph;
  private readonly method: Method;
  private readonly self: DefinedFunction;
  private readonly code: Code;
  private readonly host: FunctionHost;
  /** Undefined for code that is entered at a loop header, and has the `ENTRY_SIGNATURE`. */
  private readonly entry: Exit | undefined;
  private readonly allocation: Allocation;
  private readonly hostStack: Local;
  private readonly labels = new Map<Block, Label>();
  private exits!: ExitWriter;

  constructor(graph: Graph, method: Method, entry: Exit | undefined, self: DefinedFunction, host: FunctionHost) {
    this.graph = graph;
    this.method = method;
    this.entry = entry;
    this.self = self;
    this.code = self.code;
    this.host = host;
    this.allocation = new Allocation(graph, this.code);
    this.hostStack = entry ? this.code.params[this.code.params.length - 1] : this.code.local(Type.I32);
  }

  /** What the function takes of the `HostStack`. */
  get frameUnits(): number {
    const locals = this.allocation.localCount + this.code.params.length + 2 * this.graph.vectorCount;
    const bytes = FRAME_BYTES + BYTES_PER_LOCAL * locals;
    return Math.ceil(bytes / HostStack.UNIT / 4) * 4;
  }

  write(result: Type | undefined): void {
    const { code, graph, host, hostStack } = this;
    // Without a call it cannot recurse, and whoever loops around it polls.
    const entry = graph.blocks.some(({ nodes }) => nodes.some(({ kind }) => kind === Kind.Call))
      ? this.entry
      : undefined;
    this.exits = new ExitWriter(graph, entry, code, { ...host, valueOf: (node) => this.valueOf(node) });
    const cost = fuelFor(graph, undefined);
    if (entry) {
      const left = tee(hostStack, sub(hostStack, this.frameUnits));
      const isOut = (fuel: Expr): Expr => ltS(or(fuel, sub(left, HostStack.ACTIVATION)), 0);
      const fail = br(this.exits.labelOf(entry));
      const check = seq(when(ltS(hostStack, HostStack.ACTIVATION), fail), refuel({ call: host.support.call, fail }));
      code.emit(bind(sub(global('fuel'), cost), (fuel) => [setGlobal('fuel', fuel), when(isOut(fuel), cold(check))]));
    } else if (!this.entry) {
      code.emit(set(hostStack, sub(global('hostStack'), this.frameUnits)));
    } else if (cost > 2) {
      code.emit(spend(cost));
    }
    this.writeBlocks(0, graph.blocks.length - 1, undefined);
    code.op(Op.Unreachable);

    const site = code.local(Type.I32);
    if (!this.exits.write(site)) return;
    code.emit(when(eqz(and(site, eq(global('status'), Status.Throwing))), host.support.call('unwind', shrU(site, 1))));
    if (result !== undefined) code.emit(constantOf(result, 0, 0n));
  }

  /** A Wasm block ends before each block that is branched to, and they all open where the loop around them does. */
  private writeBlocks(first: number, last: number, loop: Loop | undefined): void {
    const { code, labels } = this;
    const { blocks } = this.graph;
    const members: Block[] = [];
    for (
      let index = first;
      index <= last;
      index = blocks[index].loop === loop ? index + 1 : (blocks[index].loop as Loop).last + 1
    ) {
      members.push(blocks[index]);
    }
    const isBranchedTo = (block: Block): boolean =>
      block.index !== first &&
      block.loop?.header !== block &&
      block.predecessors.some((from) => !this.fallsInto(from, block));
    for (const block of members.toReversed()) if (isBranchedTo(block)) labels.set(block, code.open(Op.Block));
    for (const block of members) {
      if (isBranchedTo(block)) code.end();
      if (block.loop && block.loop !== loop) {
        labels.set(block, code.open(Op.Loop));
        this.writeBlocks(block.index, block.loop.last, block.loop);
        code.end();
        continue;
      }
      for (const node of block.nodes) if (!this.allocation.inlines(node)) this.writeNode(node);
      this.writeTerminator(block, block.terminator);
    }
  }

  private fallsInto(from: Block, to: Block): boolean {
    return to.index === from.index + 1 && from.terminator.kind !== 'switch' && !this.isCold(from, to);
  }

  /** The exit of a loop is not, though it is rare beside the header: what follows a cold block is taken for cold. */
  private isCold(from: Block, to: Block): boolean {
    const isRare = to.frequency < Math.min(from.frequency, from.loop?.preheader.frequency ?? Infinity) * COLD_SHARE;
    return isRare && from.terminator.kind === 'branch' && to.predecessors.length === 1;
  }

  private writeEdge(from: Block, to: Block, mayFall: boolean): void {
    const { code, allocation } = this;
    const position = to.predecessors.indexOf(from);
    // The operand stack holds all the new values before any phi changes.
    const moves = to.phis.filter((phi) => allocation.localOf(phi) !== allocation.localOf(phi.inputs[position]));
    for (const phi of moves) code.emit(this.valueOf(phi.inputs[position]));
    for (const phi of moves.toReversed()) code.set(allocation.localOf(phi) as Local);
    if (!mayFall || !this.fallsInto(from, to)) code.br(this.labels.get(to) as Label);
  }

  private writeEdgeIf(condition: Expr, from: Block, to: Block): void {
    const { code } = this;
    const isCold = this.isCold(from, to);
    code.emit(condition);
    if (to.phis.length === 0) {
      code.brIf(this.labels.get(to) as Label, isCold);
      return;
    }
    code.open(Op.If);
    if (isCold) code.markCold();
    this.writeEdge(from, to, false);
    code.end();
  }

  private writeTerminator(block: Block, terminator: Terminator): void {
    const { code } = this;
    const [first, second] = block.successors;
    switch (terminator.kind) {
      case 'goto':
        return this.writeEdge(block, first, true);
      case 'branch': {
        // A cold successor is branched to even if it comes next, since only the taken side can be marked.
        const isInverted = this.isCold(block, second) || (this.fallsInto(block, first) && !this.isCold(block, first));
        this.writeEdgeIf(
          isInverted ? this.negationOf(terminator.value) : this.valueOf(terminator.value),
          block,
          isInverted ? second : first,
        );
        return this.writeEdge(block, isInverted ? first : second, true);
      }
      case 'switch':
        return this.writeSwitch(block, terminator);
      case 'exit':
        code.br(this.exits.labelOf(terminator.exit));
        return;
      case 'return': {
        const { value } = terminator;
        if (value) code.emit(this.entry ? this.valueOf(value) : pushResult(this.valueOf(value), value.type as Type));
        code.emit(ret());
      }
    }
  }

  private writeSwitch(block: Block, { value, keys, cases, defaultCase }: Terminator & { kind: 'switch' }): void {
    const { code } = this;
    const withMoves = block.successors.filter(({ phis }) => phis.length > 0);
    const labels = block.successors.map((to) =>
      to.phis.length > 0 ? code.open(Op.Block) : (this.labels.get(to) as Label),
    );
    const key = this.valueOf(value);
    const search = (from: number, to: number): void => {
      const span = to === from ? 0 : keys[to - 1] - keys[from] + 1;
      if (span <= (to - from) * SPARSEST_TABLE) {
        const table = new Array<Label>(span).fill(labels[defaultCase]);
        for (let index = from; index < to; index++) table[keys[index] - keys[from]] = labels[cases[index]];
        code.emit(sub(key, keys[from] ?? 0)).brTable(table, labels[defaultCase]);
        return;
      }
      const middle = (from + to) >>> 1;
      code.emit(ltS(key, keys[middle])).open(Op.If);
      search(from, middle);
      code.end();
      search(middle, to);
    };
    search(0, keys.length);
    for (const to of withMoves.toReversed()) {
      code.end();
      this.writeEdge(block, to, false);
    }
  }

  private valueOf(node: Node): Expr {
    if (node.kind === Kind.Constant) return constantOf(node.type, node.value, node.wide);
    if (node.kind === Kind.Object) return load(0, this.host.rootOf(node));
    return this.allocation.inlines(node) ? this.expressionOf(node) : (this.allocation.localOf(node) as Local);
  }

  private negationOf(node: Node): Expr {
    return node.is(Op.I32Eqz) && this.allocation.inlines(node) ? this.valueOf(node.inputs[0]) : eqz(this.valueOf(node));
  }

  private writeNode(node: Node): void {
    const { code } = this;
    if (node.kind === Kind.Guard) {
      code.emit(this.negationOf(node.inputs[0])).brIf(this.exits.labelOf(node.exit as Exit), true);
      return;
    }
    if (node.kind === Kind.Call)
      code.emit(store(this.hostStack, HostStack.CALL_SITES, this.exits.siteOf(node.exit as Exit)));
    code.emit(this.expressionOf(node));
    const local = this.allocation.localOf(node);
    if (local) code.set(local);
    else if (node.type !== undefined) code.op(Op.Drop);
    if (node.kind !== Kind.Call) return;
    code.emit(node.value === 0 ? global('status') : eq(global('status'), Status.Unwinding));
    code.brIf(this.exits.labelOf(node.exit as Exit), true);
  }

  private contextOf({ exit, memoryExit }: Node): IntrinsicContext {
    const { heap, call: callSupport } = this.host.support;
    const leave = (to: Exit | undefined): Expr => (to ? cold(br(this.exits.labelOf(to))) : op(Op.Unreachable));
    return { heap, call: callSupport, fail: leave(exit), outOfMemory: leave(memoryExit), tooLong: leave(memoryExit) };
  }

  private expressionOf(node: Node): Expr {
    const inputs = node.inputs.map((input) => this.valueOf(input));
    switch (node.kind) {
      case Kind.Operation:
        return op(node.op, ...inputs);
      case Kind.Macro:
        return (node.lower as Lowering)(this.contextOf(node), ...inputs);
      case Kind.InstanceOf:
        return this.typeTest(inputs[0], node.target as JavaClass, node.value as 0 | 1);
      case Kind.Load: {
        const { shift, load: access } = node.storage as Storage;
        return load(inputs.length === 1 ? inputs[0] : elementBase(inputs[0], inputs[1], shift), node.value, access);
      }
      case Kind.Store:
        return this.store(node, inputs);
      case Kind.New: {
        const { address, instanceSize } = node.javaClass as JavaClass;
        const context = this.contextOf(node);
        return newInstance(context, address, instanceSize, refill(context, instanceSize, context.outOfMemory));
      }
      default:
        return this.call(node, inputs);
    }
  }

  private typeTest(object: Expr, target: JavaClass, ifNull: 0 | 1): Expr {
    const checkOffset = target.word(ClassRecord.checkOffset);
    // Null has the class 0, whose display and slots are empty.
    const isMatch = isSubtype(classOf(object), target.address, this.host.support, checkOffset);
    return ifNull === 0 ? isMatch : or(isMatch, eqz(object));
  }

  private store(node: Node, [object, ...rest]: Expr[]): Expr {
    const { support } = this.host;
    const storage = node.storage as Storage;
    const value = rest.pop() as Expr;
    const base = rest.length === 0 ? object : elementBase(object, rest[0], storage.shift);
    const isFresh = node.inputs[0].kind === Kind.New && !support.heap.freshObjectsNeedBarrier;
    if (storage !== STORAGE.A || isFresh) return store(base, node.value, value, storage.store);
    return storeReference(support, object, add(base, node.value), value);
  }

  private call(node: Node, [target, ...args]: Expr[]): Expr {
    if (target === this.method.address && this.entry) return call(this.self, ...args, target, this.hostStack);
    const signature = signatureFor(
      node.inputs.slice(1).map(({ type }) => type as Type),
      node.type,
    );
    const adapter = this.host.interpreterAdapter(signature);
    // Wasm calls code only by its own signature, but the interpreter takes any result.
    const needsAdapter = (index: Expr): Expr =>
      node.isVerified ? eqz(index) : sub(load(target, MethodRecord.adapter), this.host.entryAdapter(signature));
    const entry = bind(load(target, MethodRecord.entry), (index) => [
      when(needsAdapter(index), cold(set(index, adapter))),
      index,
    ]);
    return seq(...args, target, this.hostStack, entry, this.host.callByIndex(signature));
  }
}
