import { branchTargets, fallsThrough, Opcode, u2 } from '@tazza/classfile';
import type { Frame } from '../frame.ts';
import { ExceptionTable, type Handler } from '../handlers.ts';
import { InstructionRules } from '../instruction-rules.ts';
import type { Locals, MergeTypes } from '../locals.ts';
import { depthOf, type Stack } from '../operand-stack.ts';
import { checkedLocalAccess, checkOperands, findInstructions } from '../static-constraints.ts';
import { describeType, OBJECT, THROWABLE, UNINITIALIZED_THIS, type Type } from '../types.ts';
import { isAssignable } from './assignability.ts';
import { readStackMapTable } from './stack-map-table.ts';

/** The ways that control reaches a declared frame, as the message for a mismatch there. */
const FALL_THROUGH = 'Instruction type does not match stack map';
const BRANCH = 'Inconsistent stackmap frames at branch target';
const EXCEPTION = 'Stack map does not match the one at exception handler';

/** Verification by type checking (JVMS 4.10.1): one pass over the code, against the frames that it declares. */
export class TypeChecker extends InstructionRules {
  protected readonly infers = false;
  private readonly lengths = findInstructions(this.context);
  private readonly exceptionTable = new ExceptionTable(this.context, this.context.code.handlers, this.lengths);
  /** The frame before the current instruction. */
  private readonly before = this.context.initialFrame();
  private frames = new Map<number, Frame>();
  private declaredOffsets: number[] | undefined = undefined;
  private framesPassed = 0;
  private resumeAt = 0;
  /** Whether control comes to the current instruction from the one before it. */
  private isReached = true;
  private handlers: (readonly Handler[] | undefined)[] = [];
  /** What the handlers were last checked with. Most instructions change none of it. */
  private checkedHandlers: readonly Handler[] | undefined = undefined;
  private checkedLocals: Locals = undefined;
  private checkedFlag = false;
  /** The edge being checked, for the message. */
  private edge = FALL_THROUGH;
  private edgeTarget = 0;

  /** If the hierarchy throws, the next call goes on from the same instruction. */
  verify(): void {
    const { context, lengths, before } = this;
    const declaredOffsets = (this.declaredOffsets ??= this.readTables());
    this.adopt(before);
    for (let bci = this.resumeAt; bci < lengths.length; this.resumeAt = bci += lengths[bci]) {
      context.bci = bci;
      this.record(before);
      if (bci === declaredOffsets[this.framesPassed]) {
        if (this.isReached) this.flowTo(bci, this.stack, this.thisUninitialized, FALL_THROUGH);
        this.adopt(this.frames.get(bci) as Frame);
        this.record(before);
        this.framesPassed++;
        this.isReached = true;
      } else if (!this.isReached) {
        context.fail('Expecting a stack map frame', 'Expected stackmap frame at this location.');
      }
      this.isReached = this.checkInstruction(bci, lengths[bci]);
    }
    context.bci = lengths.length;
    if (this.isReached) context.fail('Control flow falls through code end');
  }

  /** Returns the offsets that have a frame, in order. */
  private readTables(): number[] {
    const { context, lengths, before } = this;
    this.handlers = this.exceptionTable.byOffset((type) => {
      // As in HotSpot: catching an OutOfMemoryError must not need the loader.
      if (type === THROWABLE) context.owner.resolve(type);
      return this.isAssignable(type, THROWABLE);
    });
    this.checkLocalVariableTables(lengths);
    this.frames = readStackMapTable(context, lengths, before);
    context.frame = before;
    return [...this.frames.keys()];
  }

  protected isAssignable(from: Type, to: Type): boolean {
    return isAssignable(this.context.owner, from, to);
  }

  /** Any class passes for an interface, but that must not open the protected methods of Object to every interface. */
  protected isOwnKind(receiver: Type): boolean {
    const { current } = this.context.owner;
    return receiver !== OBJECT && this.isAssignable(receiver, current);
  }

  /** A handler sees the frame both before and after, and `this` counts as uninitialized in both (JVMS 4.10.1.9). */
  protected initialize(object: Type, type: string): void {
    const flag = this.thisUninitialized || object === UNINITIALIZED_THIS;
    this.checkHandlers(flag);
    this.mapUninitialized((each) => (each === object ? type : each));
    this.checkHandlers(flag);
  }

  private record(frame: Frame): void {
    frame.locals = this.locals;
    frame.stack = this.stack;
    frame.thisUninitialized = this.thisUninitialized;
  }

  /** Returns whether control can pass to the next instruction. */
  private checkInstruction(bci: number, length: number): boolean {
    const { context } = this;
    const opcode = context.bytecode[bci];
    const access = checkedLocalAccess(context);
    if (opcode === Opcode.jsr || opcode === Opcode.jsr_w || access?.kind === 'ret') {
      context.fail(
        `Bad instruction: ${opcode.toString(16)}`,
        'Subroutines are not allowed from class-file version 51 on.',
      );
    }
    if (access) {
      this.checkHandlers(this.thisUninitialized);
      this.accessLocal(access);
      return true;
    }
    if (length > 1) checkOperands(context);
    if (opcode === Opcode.invokespecial) this.checkSpecialOwner();
    this.execute(opcode);
    if (length > 2 && (opcode <= Opcode.lookupswitch || opcode >= Opcode.ifnull)) {
      for (const target of branchTargets(context.bytecode, bci))
        this.flowTo(target, this.stack, this.thisUninitialized, BRANCH);
    }
    this.checkHandlers(this.thisUninitialized);
    return fallsThrough(opcode);
  }

  /** `invokespecial` may name this class, a superclass or a direct superinterface (JVMS 4.9.2). */
  private checkSpecialOwner(): void {
    const { context } = this;
    const classes = context.owner;
    const { owner, name } = classes.memberAt(u2(context.bytecode, context.bci + 1));
    if (name === '<init>' || owner === classes.current || owner === classes.file.superName) return;
    if (owner === OBJECT || classes.hasDirectInterface(owner)) return;
    const reason = `The method belongs to ${describeType(owner)}.`;
    if (!this.isAssignable(classes.current, owner)) {
      context.fail("Bad invokespecial instruction: current class isn't assignable to reference class.", reason);
    }
    if (classes.resolve(owner).isInterface) {
      context.fail(
        'Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.',
        reason,
      );
    }
  }

  private checkHandlers(thisUninitialized: boolean): void {
    const handlers = this.handlers[this.context.bci];
    if (handlers === undefined) return;
    if (
      handlers === this.checkedHandlers &&
      this.locals === this.checkedLocals &&
      thisUninitialized === this.checkedFlag
    )
      return;
    for (const { target, stack } of handlers) this.flowTo(target, stack, thisUninitialized, EXCEPTION);
    this.checkedHandlers = handlers;
    this.checkedLocals = this.locals;
    this.checkedFlag = thisUninitialized;
  }

  /** `frameIsAssignable` (JVMS 4.10.1.4), from the current locals and this stack to the frame declared at `target`. */
  private flowTo(target: number, stack: Stack, thisUninitialized: boolean, edge: string): void {
    const { context } = this;
    const declared =
      this.frames.get(target) ??
      context.fail(
        `Expecting a stackmap frame at branch target ${target}`,
        'Expected stackmap frame at this location.',
      );
    this.edge = edge;
    this.edgeTarget = target;
    context.spend(4);
    if (depthOf(stack) !== depthOf(declared.stack)) this.mismatch("Current frame's stack size doesn't match stackmap.");
    context.tree.merge(declared.locals, this.locals, this.checkLocal);
    for (let from = stack, to = declared.stack; from && to && from !== to; from = from.below, to = to.below) {
      context.spend(1);
      if (!this.isAssignable(from.type, to.type)) this.slotMismatch(from.type, to.type, `stack[${from.depth - 1}]`);
    }
    if (thisUninitialized && !declared.thisUninitialized) {
      this.mismatch("Current frame's flags are not assignable to stack map frame's.");
    }
  }

  private readonly checkLocal: MergeTypes = (declared, actual, slot) =>
    this.isAssignable(actual, declared) ? declared : this.slotMismatch(actual, declared, `locals[${slot}]`);

  private slotMismatch(actual: Type, declared: Type, place: string): never {
    const from = `${describeType(actual)} (current frame, ${place})`;
    this.mismatch(`Type ${from} is not assignable to ${describeType(declared)} (stack map, ${place})`);
  }

  private mismatch(reason: string): never {
    this.context.fail(this.edge === FALL_THROUGH ? this.edge : `${this.edge} ${this.edgeTarget}`, reason);
  }

  /** Each variable's range must start and end at an instruction (JVMS 4.7.13). */
  private checkLocalVariableTables(lengths: Uint16Array): void {
    const { context } = this;
    for (const { name, contents } of context.code.attributes) {
      if (name !== 'LocalVariableTable') continue;
      for (let at = 2; at < contents.length; at += 10) {
        const start = u2(contents, at);
        const length = u2(contents, at + 2);
        if (!lengths[start]) context.failFormat(`Illegal local variable table start_pc ${start}`);
        if (!lengths[start + length] && start + length !== lengths.length) {
          context.failFormat(`Illegal local variable table length ${length}`);
        }
      }
    }
  }
}
