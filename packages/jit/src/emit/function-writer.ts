import { global, setGlobal, spend } from '@tazza/semantics';
import type { Method } from '@tazza/loader';
import { HostStack, Status } from '@tazza/runtime';
import {
  and,
  bind,
  br,
  type Code,
  cold,
  type DefinedFunction,
  eq,
  eqz,
  type Expr,
  type Label,
  type Local,
  ltS,
  Op,
  or,
  ret,
  seq,
  set,
  shrU,
  sub,
  tee,
  Type,
  when,
} from '@tazza/wasm';
import type { Graph } from '../graph/graph.ts';
import type { Block, Exit, Loop, Terminator } from '../graph/ir.ts';
import { refuel } from '../lowerings.ts';
import { fuelFor } from '../optimize/fuel.ts';
import { pushResult } from './adapters.ts';
import { ExitWriter } from './exits.ts';
import { Locals } from './locals.ts';
import { constantOf, type FunctionHost, NodeWriter } from './node-writer.ts';

/** An estimate of a frame on the host's stack, for V8's baseline code, which has the larger ones. */
const FRAME_BYTES = 80;
const BYTES_PER_LOCAL = 8;
/** A switch with more keys between its cases than this many for each becomes a search. */
const SPARSEST_TABLE = 6;
/** A branch that is taken less often than this is cold. */
const COLD_SHARE = 0.06;

/** Writes a graph as one Wasm function: its entry and its control flow. */
export class FunctionWriter {
  private readonly graph: Graph;
  private readonly code: Code;
  private readonly host: FunctionHost;
  /** Undefined for code that is entered at a loop header, and has the `ENTRY_SIGNATURE`. */
  private readonly entry: Exit | undefined;
  private readonly locals: Locals;
  private readonly hostStack: Local;
  private readonly labels = new Map<Block, Label>();
  /** Taken if there is no fuel or stack to start with. */
  private readonly entryCheck: Exit | undefined;
  private readonly exits: ExitWriter;
  private readonly nodes: NodeWriter;

  constructor(graph: Graph, method: Method, entry: Exit | undefined, self: DefinedFunction, host: FunctionHost) {
    this.graph = graph;
    this.entry = entry;
    this.code = self.code;
    this.host = host;
    this.locals = new Locals(graph, this.code);
    this.hostStack = entry ? this.code.params[this.code.params.length - 1] : this.code.local(Type.I32);
    // Without a call it cannot recurse, and whoever loops around it polls.
    const makesCalls = graph.blocks.some(({ nodes }) => nodes.some(({ kind }) => kind === 'call'));
    this.entryCheck = makesCalls ? entry : undefined;
    this.exits = new ExitWriter(graph, this.entryCheck, this.code, host, (node) => this.nodes.valueOf(node));
    this.nodes = new NodeWriter(self, entry && method, host, this.locals, this.exits, this.hostStack);
  }

  /** What the function takes of the `HostStack`. */
  get frameUnits(): number {
    const locals = this.locals.localCount + this.code.params.length + 2 * this.graph.vectorCount;
    const bytes = FRAME_BYTES + BYTES_PER_LOCAL * locals;
    return Math.ceil(bytes / HostStack.UNIT / 4) * 4;
  }

  write(result: Type | undefined): void {
    const { code, graph, host, hostStack, entryCheck: entry } = this;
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
      for (const node of block.nodes) if (!this.locals.inlines(node)) this.nodes.write(node);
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
    const { code, locals } = this;
    const position = to.predecessors.indexOf(from);
    // The operand stack holds all the new values before any phi changes.
    const moves = to.phis.filter((phi) => locals.localOf(phi) !== locals.localOf(phi.inputs[position]));
    for (const phi of moves) code.emit(this.nodes.valueOf(phi.inputs[position]));
    for (const phi of moves.toReversed()) code.set(locals.localOf(phi) as Local);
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
          isInverted ? this.nodes.negationOf(terminator.value) : this.nodes.valueOf(terminator.value),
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
        if (value)
          code.emit(this.entry ? this.nodes.valueOf(value) : pushResult(this.nodes.valueOf(value), value.type as Type));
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
    const key = this.nodes.valueOf(value);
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
}
