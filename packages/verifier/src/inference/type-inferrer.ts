import { branchTargets, fallsThrough, localAccess, Opcode, slotSize, u2 } from '@tazza/classfile';
import { ELEMENT_STEPS } from '../budget.ts';
import { ExceptionTable, type Handler } from '../handlers.ts';
import { InstructionRules } from '../instruction-rules.ts';
import { checkedLocalAccess, checkOperands, findInstructions } from '../static-constraints.ts';
import {
  describeType,
  isInitialized,
  isNewObject,
  isReturnAddress,
  OBJECT,
  offsetOf,
  returnAddress,
  THROWABLE,
  TOP,
  uninitialized,
  type Type,
} from '../types.ts';
import { InferredFrames, type InferredFrame } from './inferred-frames.ts';
import { isAssignable } from './merge-types.ts';
import { markUsed, type Subroutines } from './subroutines.ts';

/** A `jsr`, with the frames from which the one after it was last worked out. */
interface Caller {
  readonly bci: number;
  atCall: InferredFrame | undefined;
  atReturn: InferredFrame | undefined;
}

/** Verification by type inference (JVMS 4.10.2): a data-flow analysis, for classes that have no stack maps. */
export class TypeInferrer extends InstructionRules {
  protected readonly infers = true;
  private readonly lengths = findInstructions(this.context);
  private readonly frames = new InferredFrames(this.context);
  private handlers: (readonly Handler[] | undefined)[] = [];
  private subroutines: Subroutines = [];
  /** The `jsr` instructions that call each subroutine, and its one `ret`, by the subroutine's entry. */
  private readonly callers = new Map<number, Caller[]>();
  private readonly returns = new Map<number, number>();
  /** Checks of the current instruction that may load classes. HotSpot makes them last, from the deepest operand up. */
  private readonly deferred: (() => void)[] = [];
  /** How far the static checks have got. */
  private checked = 0;
  /** HotSpot goes through it backwards. */
  private exceptionTable: ExceptionTable | undefined = undefined;
  /** The instruction being visited, or -1 once there are no more. */
  private current: number | undefined = undefined;

  /** If the hierarchy throws, the next call visits the same instruction again. */
  verify(): void {
    const { context, frames, lengths } = this;
    if (!this.exceptionTable) {
      // HotSpot has the loader confirm these two superclasses, which its verifier also knows by name.
      for (const name of [THROWABLE, OBJECT]) if (context.owner.hasSuperclassNamed(name)) context.owner.resolve(name);
      for (; this.checked < lengths.length; this.checked += lengths[this.checked]) this.checkStatically(this.checked);
      this.exceptionTable = new ExceptionTable(context, context.code.handlers.toReversed(), lengths);
    }
    if (this.current === undefined) {
      this.checkExceptionTable(this.exceptionTable);
      frames.merge(0, { ...context.initialFrame(), subroutines: [] });
      this.current = frames.changed.take();
    }
    this.deferred.length = 0;
    for (; this.current >= 0; this.current = frames.changed.take()) this.visit(this.current);
  }

  protected isAssignable(from: Type, to: Type): boolean {
    return isAssignable(this.context.owner, from, to);
  }

  protected override requireAssignable(actual: Type, expected: Type, position: number, message?: string): void {
    const check = (): void => super.requireAssignable(actual, expected, position, message);
    if (isInitialized(actual) && isInitialized(expected)) this.deferred.push(check);
    else check();
  }

  protected isOwnKind(receiver: Type): boolean {
    return this.isAssignable(receiver, this.context.owner.current);
  }

  protected initialize(object: Type, type: string): void {
    this.replace(object, type);
  }

  /** These hold even for code that is never reached. */
  private checkStatically(bci: number): void {
    const { context } = this;
    const { bytecode, owner: classes } = context;
    const opcode = bytecode[bci];
    context.bci = bci;
    if (checkedLocalAccess(context)) return;
    checkOperands(context);
    for (const target of branchTargets(bytecode, bci)) {
      if (!this.lengths[target])
        context.fail('Illegal target of jump or branch', `No instruction starts at ${target}.`);
      if (!isJsr(opcode)) continue;
      const callers = this.callers.get(target) ?? [];
      this.callers.set(target, callers);
      callers.push({ bci, atCall: undefined, atReturn: undefined });
    }
    if (opcode < Opcode.getfield || opcode > Opcode.invokespecial) return;
    const member = classes.memberAt(u2(bytecode, bci + 1));
    // HotSpot asks the loader for the superclass now, whatever the receiver turns out to be.
    classes.needsProtectedCheck(member);
    if (opcode !== Opcode.invokespecial) return;
    const { owner, name } = member;
    if (name !== '<init>' && owner !== classes.current && !classes.hasSuperclassNamed(owner)) {
      context.fail('Illegal use of nonvirtual function call', `Type ${describeType(owner)} is not a superclass.`);
    }
  }

  private checkExceptionTable(table: ExceptionTable): void {
    const { context } = this;
    const { handlers, maxStack } = context.code;
    if (handlers.length > 0 && maxStack === 0)
      context.fail('Operand stack overflow', 'A handler needs a slot for its exception.');
    this.handlers = table.byOffset((type) => this.isAssignable(type, THROWABLE));
    // HotSpot lets no handler start the method.
    if (handlers.some(({ handler }) => handler === 0)) context.failFormat('Illegal exception table handler_pc 0');
  }

  private visit(bci: number): void {
    const { context } = this;
    const { bytecode } = context;
    const opcode = bytecode[bci];
    const before = this.frames.at(bci) as InferredFrame;
    context.bci = bci;
    context.frame = before;
    this.adopt(before);
    this.subroutines = before.subroutines;
    const access = localAccess(bytecode, bci);
    if (access) {
      for (let i = 0; i < slotSize(access.type); i++) this.markUsed(access.slot + i);
      if (access.kind === 'ret') return this.returnFromSubroutine(access.slot);
      this.accessLocal(access);
    } else if (isJsr(opcode)) {
      return this.callSubroutine(branchTargets(bytecode, bci)[0]);
    } else {
      // An object left from an earlier run of this `new` must not be taken for the fresh one (JVMS 4.10.2.4).
      if (opcode === Opcode.new) this.replace(uninitialized(bci), TOP);
      this.execute(opcode);
      while (this.deferred.length > 0) this.deferred.pop()?.();
    }
    const after = this.snapshot();
    this.flowToHandlers(before);
    // A constructor may fail before or after it has done its work.
    if (opcode === Opcode.invokespecial && after.locals !== before.locals) this.flowToHandlers(after);
    if (fallsThrough(opcode)) this.flowPast(bci, after);
    for (const target of branchTargets(bytecode, bci)) this.frames.merge(target, after);
  }

  private callSubroutine(entry: number): void {
    const { context, subroutines } = this;
    context.spend(ELEMENT_STEPS * subroutines.length);
    if (subroutines.some((subroutine) => subroutine.entry === entry)) context.fail('Recursive call to jsr entry');
    this.pushSlot(returnAddress(entry));
    this.dropNewObjects();
    this.flowToHandlers(this.snapshot());
    this.subroutines = [...subroutines, { entry, used: undefined }];
    this.frames.merge(entry, this.snapshot());
    // What the subroutine returns to this caller depends on this frame too.
    const ret = this.returns.get(entry);
    if (ret !== undefined) this.frames.changed.add(ret);
  }

  private returnFromSubroutine(slot: number): void {
    const { context } = this;
    const address = context.tree.get(this.locals, slot);
    if (!isReturnAddress(address)) this.badLocal(slot, 'returnAddress');
    const entry = offsetOf(address);
    if ((this.returns.get(entry) ?? context.bci) !== context.bci) context.fail('Multiple returns to single jsr');
    this.returns.set(entry, context.bci);
    const level = this.subroutines.findIndex((subroutine) => subroutine.entry === entry);
    if (level < 0)
      context.fail('Illegal return from subroutine', `Not every path here is in the subroutine at ${entry}.`);
    this.dropNewObjects();
    const inside = this.snapshot();
    this.flowToHandlers(inside);
    const { used } = this.subroutines[level];
    const subroutines = this.subroutines.slice(0, level);
    const callers = this.callers.get(entry) as Caller[];
    context.spend(callers.length + ELEMENT_STEPS * this.subroutines.length);
    const atReturn = this.frames.at(context.bci);
    for (let i = callers.length - 1; i >= 0; i--) {
      const caller = callers[i];
      const next = this.following(caller.bci);
      const atCall = this.frames.at(caller.bci);
      if (!atCall || (atCall === caller.atCall && atReturn === caller.atReturn)) continue;
      const locals = context.tree.overlay(atCall.locals, inside.locals, used);
      this.frames.merge(next, { ...inside, subroutines, locals });
      caller.atCall = atCall;
      caller.atReturn = atReturn;
    }
  }

  /** Uninitialized objects pass neither into nor out of a subroutine. */
  private dropNewObjects(): void {
    this.mapUninitialized((type) => (isNewObject(type) ? TOP : type));
  }

  private replace(from: Type, to: Type): void {
    this.mapUninitialized((type, slot) => {
      if (type !== from) return type;
      if (slot !== undefined) this.markUsed(slot);
      return to;
    });
  }

  private markUsed(slot: number): void {
    this.subroutines = markUsed(this.context, this.subroutines, slot);
  }

  private flowToHandlers(frame: InferredFrame): void {
    const handlers = this.handlers[this.context.bci];
    if (handlers) for (const { target, stack } of handlers) this.frames.merge(target, { ...frame, stack });
  }

  private flowPast(bci: number, frame: InferredFrame): void {
    this.frames.merge(this.following(bci), frame);
  }

  private following(bci: number): number {
    const next = bci + this.lengths[bci];
    return next < this.lengths.length ? next : this.context.fail('Falling off the end of the code');
  }

  private snapshot(): InferredFrame {
    const { stack, locals, thisUninitialized, subroutines } = this;
    return { stack, locals, thisUninitialized, subroutines };
  }
}

function isJsr(opcode: number): boolean {
  return opcode === Opcode.jsr || opcode === Opcode.jsr_w;
}
