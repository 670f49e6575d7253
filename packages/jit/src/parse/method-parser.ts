import { Access, branchTargets, type ExceptionHandler, instructionLength, Opcode, readSwitch } from '@tazza/classfile';
import { Branch, conditionOf, Switch, SwitchCase, wordIndexOf } from '@tazza/semantics';
import { ClassTrait, MethodRecord } from '@tazza/loader';
import { Op } from '@tazza/wasm';
import { Exit, Loop, type Node, type Slots } from '../graph/ir.ts';
import { isIntConstant } from '../graph/nodes.ts';
import { Lowerings } from '../lowerings.ts';
import { Tuning } from '../tuning.ts';
import { BOOLEAN_IDIOM_LENGTH, type BytecodeBlock, type ControlFlow, isBooleanIdiom } from './control-flow.ts';
import { type Frame, type FrameParser, toSlots } from './frame.ts';
import { type GraphBuilder, Join } from './graph-builder.ts';
import { narrow } from './heap-access.ts';
import { parseInstruction } from './instructions.ts';
import { distanceToLimit, innermostLoopAt } from './unrolling.ts';

/** A way out of a branch or a switch. */
interface Way {
  readonly target: number;
  /** The index of the word that counts it. */
  readonly counter: number;
}

/** How many iterations one entry into a running loop is taken to make. */
const ITERATIONS_PER_ENTRY = 32;

/** Turns the control flow of one method, or of one inlined call of it, into blocks. */
export class MethodParser implements FrameParser {
  private readonly b: GraphBuilder;
  private readonly frame: Frame;
  private readonly u32: Uint32Array;
  private readonly flow: ControlFlow;
  /** Where edges to a block go: for a loop, to its preheader at first and then to its header. */
  private readonly joins = new Map<BytecodeBlock, Join>();
  private readonly loopSlots = new Map<Join, Slots>();
  private readonly returns = new Join();
  /** The frequency that one count in the method's profile stands for. */
  private scale: number;
  private current!: BytecodeBlock;

  constructor(b: GraphBuilder, frame: Frame, entry: number) {
    this.b = b;
    this.frame = frame;
    frame.parser = this;
    this.u32 = b.vm.memory.u32;
    this.flow = frame.facts.flowFrom(entry);
    const entries = entry === 0 ? 0 : this.countOf(this.flow.order[0]) / ITERATIONS_PER_ENTRY;
    this.scale = b.frequency / Math.max(frame.method.word(MethodRecord.invocations), entries, 1);
  }

  /** Returns the result. Afterwards the builder is unreachable if the method never returns. */
  parse(slots: Slots): Node | undefined {
    const { b, frame } = this;
    const outerState = b.currentState;
    const outerLoader = b.mortalLoader;
    const { data, loader } = frame.method.holder;
    // The boot loader's hidden classes are lambda forms, which outlive the handles that they serve.
    if (!data.isPermanent && !loader.isBoot) b.mortalLoader = data;
    b.currentState = () => frame.stateBefore();
    b.goto(this.joinOf(this.flow.order[0]), slots);
    for (const [index, block] of this.flow.order.entries()) {
      if (block.assigned && b.promotionThreshold === undefined && b.environment.optimizations.unrollLoops)
        this.unroll(index);
      const join = this.joins.get(block);
      if (join) this.parseBlock(block, join, block.assigned);
    }
    b.currentState = outerState;
    b.mortalLoader = outerLoader;
    return this.returns.edges.length === 0 ? undefined : b.start(this.returns)[0];
  }

  canEnter(entry: ExceptionHandler): boolean {
    return this.flow.handlers.includes(entry) && !this.isLeft({ target: entry.handler, counter: 0 });
  }

  enter({ handler }: ExceptionHandler, exception: Node): void {
    const { b, frame } = this;
    b.end({ kind: 'goto' }, [this.joinOf(this.flow.at(handler))]);
    this.addEdge(handler, b.frequency, [...frame.liveSlots(handler, frame.localCount), exception]);
  }

  inline(callee: Frame, args: readonly Node[]): Node | undefined {
    return parseBody(this.b, callee, args);
  }

  private joinOf(block: BytecodeBlock): Join {
    let join = this.joins.get(block);
    if (!join) this.joins.set(block, (join = new Join()));
    return join;
  }

  /** Parses iterations of a loop as straight code, for as long as its variable is a constant that nears its limit. */
  private unroll(headerIndex: number): void {
    const { b, frame, joins, scale } = this;
    const body = innermostLoopAt(this.flow.order, headerIndex);
    if (!body) return;
    const remaining = (): number => {
      const [edge, other] = joins.get(body[0])?.edges ?? [];
      return edge && !other ? distanceToLimit(frame.bytecode, body[0], edge.values) : Infinity;
    };
    const iterations = remaining();
    const bytes = body.reduce((sum, { start, last }) => sum + last - start, 0);
    if (iterations > Tuning.unrolledIterations || iterations * bytes > Tuning.unrolledBytes) return;
    this.scale /= Math.max(iterations, 1);
    for (let left = iterations; left >= -1 && remaining() <= Math.abs(left); left--) {
      if (b.graph.nodeCount > Tuning.inlineNodes) break;
      for (const block of body) {
        const join = joins.get(block);
        joins.delete(block);
        if (join) this.parseBlock(block, join, undefined);
      }
    }
    this.scale = scale;
  }

  /** `assigned` makes it the header of a loop that assigns those variables. */
  private parseBlock(block: BytecodeBlock, join: Join, assigned: ReadonlySet<number> | undefined): void {
    const { b, frame } = this;
    const { bytecode } = frame;
    this.current = block;
    frame.reset(b.start(join));
    frame.begin(block.start);
    if (assigned) this.startLoop(block, assigned);
    for (let bci = block.start; b.isReachable; bci += instructionLength(bytecode, bci)) {
      if (bci > block.last) return this.goto({ target: bci, counter: 0 });
      frame.begin(bci);
      const opcode = bytecode[bci];
      if (conditionOf(opcode)) this.branch(opcode);
      else if (opcode === Opcode.goto || opcode === Opcode.goto_w) this.goto(this.waysOut(bci)[0]);
      else if (opcode === Opcode.tableswitch || opcode === Opcode.lookupswitch) this.switch();
      else if (opcode >= Opcode.ireturn && opcode <= Opcode.return) this.return(opcode);
      else parseInstruction(b, frame, opcode);
    }
  }

  private startLoop(block: BytecodeBlock, assigned: ReadonlySet<number>): void {
    const { b, frame } = this;
    const exit = new Exit(frame.stateBefore(), 'hoisted guard');
    exit.key = frame.wordIndex;
    const header = new Join();
    b.goto(header, frame.liveSlots(block.start));
    const entering = b.start(header, true);
    const slots = entering.map((value, slot) =>
      value && (assigned.has(slot) || slot >= frame.localCount) ? b.graph.phi(b.block, [value]) : value,
    );
    this.joins.set(block, header);
    this.loopSlots.set(
      header,
      slots.map((value, slot) => (value === entering[slot] ? undefined : value)),
    );
    frame.reset(slots);
    b.block.frequency = b.frequency = Math.max(this.countOf(block) * this.scale, b.frequency);

    const loop = new Loop(b.block, b.environment.failedGuesses.has(exit.key) ? undefined : exit);
    b.graph.loops.push(loop);
    const state = frame.stateBefore();
    loop.poll = b.macro(Lowerings.poll, undefined, 'thread', [], state.exitFor('end of slice'));
    if (b.promotionThreshold !== undefined) {
      let root = frame;
      while (root.caller) root = root.caller.frame;
      b.macro(Lowerings.countHotness, undefined, 'thread', [b.graph.int(root.method.address)]);
    }
    b.checkpoint = state;
  }

  /** The ways out of the instruction at `bci`; for a switch, its cases and then its default. */
  private waysOut(bci: number): Way[] {
    const { bytecode, method } = this.frame;
    const at = wordIndexOf(method, bci);
    const targets = branchTargets(bytecode, bci);
    if (bytecode[bci] === Opcode.tableswitch || bytecode[bci] === Opcode.lookupswitch) {
      const entryOf = (index: number): number =>
        index === targets.length - 1 ? Switch.defaultCase : Switch.cases + index * SwitchCase.WORDS;
      return targets.map((target, index) => ({ target, counter: at + entryOf(index) + SwitchCase.taken }));
    }
    const ways = targets.map((target) => ({ target, counter: at + Branch.taken }));
    return conditionOf(bytecode[bci]) ? [...ways, { target: bci + 3, counter: at + Branch.notTaken }] : ways;
  }

  /** How often the interpreter has run the block, if it ends in an instruction that counts. */
  private countOf({ last }: BytecodeBlock): number {
    return this.waysOut(last).reduce((sum, { counter }) => sum + this.u32[counter], 0);
  }

  private isLeft({ target }: Way): boolean {
    return this.current.leaves.includes(this.flow.at(target));
  }

  /** Leaves a loop that this code does not hold to the interpreter, which then enters the loop's own code. */
  private exitAlong({ counter }: Way): Exit {
    const exit = new Exit(this.frame.stateBefore(), 'outer loop');
    exit.key = counter;
    return exit;
  }

  private addEdge(target: number, frequency?: number, values = this.frame.liveSlots(target)): void {
    const { b } = this;
    const join = this.joinOf(this.flow.at(target));
    b.addEdge(join, values, frequency);
    this.loopSlots.get(join)?.forEach((phi, slot) => phi?.inputs.push(values[slot] as Node));
  }

  private goto(way: Way): void {
    const { b, frame } = this;
    if (way.counter === 0) frame.begin(way.target);
    if (this.isLeft(way)) return b.leave(this.exitAlong(way));
    b.end({ kind: 'goto' }, [this.joinOf(this.flow.at(way.target))]);
    this.addEdge(way.target);
  }

  private condition(opcode: number): Node {
    const { b, frame } = this;
    const { index, isBinary } = conditionOf(opcode) as { index: number; isBinary: boolean };
    const right = isBinary ? frame.pop() : b.graph.int(0);
    const left = frame.pop();
    // Odd conditions negate the one before: eq, ne, lt, ge, gt, le.
    const test =
      index < 2
        ? b.int(Op.I32Eq, left, right)
        : index < 4
          ? b.int(Op.I32LtS, left, right)
          : b.int(Op.I32LtS, right, left);
    return index % 2 === 0 ? test : b.not(test);
  }

  private mayPrune(total: number): boolean {
    const { speculates, environment } = this.b;
    return speculates && environment.optimizations.pruneBranches && total >= Tuning.pruningCount;
  }

  private branch(opcode: number): void {
    const { b, frame, u32 } = this;
    const { bci, bytecode } = frame;
    const condition = this.condition(opcode);
    if (isBooleanIdiom(bytecode, bci)) {
      frame.push(bytecode[bci + 3] === Opcode.iconst_0 ? condition : b.not(condition));
      return this.goto({ target: bci + BOOLEAN_IDIOM_LENGTH, counter: 0 });
    }
    const ways = this.waysOut(bci);
    const truth = ways[0].target === ways[1].target || b.truthOf(condition);
    if (truth !== undefined) return this.goto(ways[truth ? 0 : 1]);
    const counts = ways.map(({ counter }) => u32[counter]);
    const total = counts[0] + counts[1];
    for (const [index, way] of ways.entries()) {
      const isLeft = this.isLeft(way);
      if (!isLeft && (counts[index] !== 0 || !this.mayPrune(total))) continue;
      if (!isLeft) b.assumptions.noteWord(u32, way.counter);
      b.guard(index === 0 ? b.not(condition) : condition, isLeft ? this.exitAlong(way) : undefined);
      return this.goto(ways[1 - index]);
    }
    b.end(
      { kind: 'branch', value: condition },
      ways.map(({ target }) => this.joinOf(this.flow.at(target))),
    );
    ways.forEach(({ target }, index) =>
      this.addEdge(target, total === 0 ? b.frequency / 2 : counts[index] * this.scale),
    );
  }

  private switch(): void {
    const { b, frame, u32 } = this;
    const value = frame.pop();
    const { keys } = readSwitch(frame.bytecode, frame.bci);
    const ways = this.waysOut(frame.bci);
    // No such key gives -1, which is the default.
    if (isIntConstant(value)) return this.goto(ways.at(keys.indexOf(value.value)) as Way);
    const counts = new Map<number, number>();
    let total = 0;
    for (const { target, counter } of ways) {
      counts.set(target, (counts.get(target) ?? 0) + u32[counter]);
      total += u32[counter];
    }
    const untaken = new Join();
    const joins: Join[] = [];
    const taken = new Map<Join, number>();
    const cases = ways.map((way) => {
      const isPruned = counts.get(way.target) === 0 && this.mayPrune(total);
      if (isPruned) b.assumptions.noteWord(u32, way.counter);
      const join = isPruned || this.isLeft(way) ? untaken : this.joinOf(this.flow.at(way.target));
      if (join !== untaken) taken.set(join, way.target);
      return joins.includes(join) ? joins.indexOf(join) : joins.push(join) - 1;
    });
    b.end({ kind: 'switch', value, keys, defaultCase: cases.pop() as number, cases }, joins);
    for (const target of taken.values()) {
      this.addEdge(target, total === 0 ? b.frequency / joins.length : (counts.get(target) as number) * this.scale);
    }
    if (!joins.includes(untaken)) return;
    b.addEdge(untaken, [], 0);
    b.start(untaken);
    b.leave();
  }

  private return(opcode: number): void {
    const { b, frame } = this;
    const { method } = frame;
    let result = opcode === Opcode.return ? undefined : frame.pop();
    if (result && method.holder.has(ClassTrait.NeedsVerification)) result = narrow(b, result, method.returnType);
    if (method.is(Access.Synchronized)) b.macro(Lowerings.unlock, undefined, 'thread', []);
    if (frame.caller) b.goto(this.returns, [result]);
    else b.end({ kind: 'return', value: result });
  }
}

/** Enters a method: its monitor, if it has one, and its code. */
export function parseBody(b: GraphBuilder, frame: Frame, args: readonly Node[]): Node | undefined {
  const { method } = frame;
  if (method.is(Access.Synchronized)) {
    const object = method.isStatic ? b.object(method.holder.mirror) : args[0];
    b.macro(Lowerings.lock, undefined, 'thread', [object], b.exitFor('failed guard'));
  }
  const slots = toSlots(args);
  while (slots.length < frame.localCount) slots.push(undefined);
  return new MethodParser(b, frame, 0).parse(slots);
}
