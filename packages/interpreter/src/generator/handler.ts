import { CODE_SCALE } from '@tazza/runtime';
import type { Support } from '@tazza/semantics';
import {
  add,
  and,
  br,
  brIf,
  Code,
  type Expr,
  type Label,
  load,
  type Local,
  Op,
  op,
  seq,
  set,
  shrU,
  store,
  Type,
  when,
} from '@tazza/wasm';
import type { Probes } from './probes.ts';

/** The local `sp` lies this far below the stack pointer, since a load's offset cannot be negative. */
export const SP_BIAS = 32;

/** The interpreter's locals. */
export interface Machine {
  readonly support: Support;
  readonly profiles: boolean;
  /** The first word of the instruction at `pc`. */
  readonly word: Local;
  readonly pc: Local;
  readonly sp: Local;
  readonly fp: Local;
  /** The record of the top frame. */
  readonly frame: Local;
  /** Operands of the shared paths below. */
  readonly callee: Local;
  readonly resume: Local;
  readonly count: Local;
  /** Set if a debugger can hear of instructions. */
  readonly probes: Probes | undefined;
  /** Goes on with `word`, which is the next instruction. */
  readonly arrive: Label;
  /** Runs `word` as a further part of the same instruction. */
  readonly dispatch: Label;
  readonly slow: Label;
  /** Calls `callee` with the arguments on the stack, to go on at `resume`. */
  readonly invoke: Label;
  /** The same with `count` as the table index of compiled code, and the stack pointer at the first argument. */
  readonly invokeCompiled: Label;
  /** `pc` has gone back, by a branch that has been taken `count` times. */
  readonly backEdge: Label;
  /** Evaluates a call with no local live across it, which keeps them all in machine registers elsewhere. */
  outOfLine(call: Expr): Expr;
  /** Writes the locals that hold the thread's state to memory. */
  readonly save: Expr;
}

export const SLOT_ACCESS = {
  [Type.I32]: { load: Op.I32Load, store: Op.I32Store, bytes: 4 },
  [Type.F32]: { load: Op.F32Load, store: Op.F32Store, bytes: 4 },
  [Type.I64]: { load: Op.I64Load, store: Op.I64Store, bytes: 8 },
  [Type.F64]: { load: Op.F64Load, store: Op.F64Store, bytes: 8 },
} as Record<Type, { load: Op; store: Op; bytes: number }>;

const REINTERPRET = {
  [Type.I32]: Op.I32ReinterpretF32,
  [Type.F32]: Op.F32ReinterpretI32,
  [Type.I64]: Op.I64ReinterpretF64,
  [Type.F64]: Op.F64ReinterpretI64,
} as Record<Type, Op>;

/** How far a handler has come: what it has yet to write back. */
interface Progress {
  /** Operands that are in locals, above those in memory. */
  readonly operands: Local[];
  /** Bytes by which the stack in memory has shrunk. */
  popped: number;
  /** Bytes from `pc` to the instruction in hand. */
  offset: number;
}

/** Writes the code of one operation. It keeps operands in locals, and stores them only when it leaves. */
export class Handler {
  readonly machine: Machine;
  private readonly code: Code;
  private readonly borrowed: Local[] = [];
  private readonly progress: Progress = { operands: [], popped: 0, offset: 0 };
  private instructionStart: Progress = { operands: [], popped: 0, offset: 0 };

  constructor(machine: Machine, code: Code) {
    this.machine = machine;
    this.code = code;
  }

  /** Leaves the instruction in hand, undone, to the slow path. */
  get bail(): Expr {
    return seq(this.writeBack(this.instructionStart), br(this.machine.slow));
  }

  /** The second byte of the instruction. */
  get byteOperand(): Expr {
    return and(shrU(this.word(0), 8), 0xff);
  }

  /** Its upper half. */
  get shortOperand(): Expr {
    return shrU(this.word(0), 16);
  }

  /** Its upper three bytes, with their sign. */
  get operand(): Expr {
    return op(Op.I32ShrS, this.word(0), 8);
  }

  /** The address of the instruction, plus `words`. */
  address(words = 0): Expr {
    const offset = this.progress.offset + words * CODE_SCALE;
    return offset === 0 ? this.machine.pc : add(this.machine.pc, offset);
  }

  word(index: number, access: Op = Op.I32Load): Expr {
    const offset = this.progress.offset + index * CODE_SCALE;
    return offset === 0 ? this.machine.word : load(this.machine.pc, offset, access);
  }

  setWord(index: number, value: Expr): Expr {
    return store(this.machine.pc, this.progress.offset + index * CODE_SCALE, value);
  }

  emit(...statements: Expr[]): void {
    this.code.emitAll(statements);
  }

  /** Evaluates `value` now. */
  hold(value: Expr, type: Type = Type.I32): Local {
    this.code.emit(value);
    const local = this.code.borrow(type);
    this.borrowed.push(local);
    this.code.set(local);
    return local;
  }

  push(value: Expr, type: Type = Type.I32): void {
    this.progress.operands.push(this.hold(value, type));
  }

  pop(type: Type = Type.I32): Local {
    const held = this.progress.operands.pop();
    if (held) return held.type === type ? held : this.hold(op(REINTERPRET[type], held), type);
    this.progress.popped += SLOT_ACCESS[type].bytes;
    return this.hold(load(this.machine.sp, SP_BIAS - this.progress.popped, SLOT_ACCESS[type].load), type);
  }

  bailIf(condition: Expr): void {
    this.emit(this.instructionStart.offset === 0 ? brIf(this.machine.slow, condition) : when(condition, this.bail));
  }

  /** Ends an instruction of that length. */
  advance(words: number): void {
    const { progress } = this;
    progress.offset += words * CODE_SCALE;
    this.instructionStart = { ...progress, operands: [...progress.operands] };
  }

  /** Between the parts of a fused operation: leaves the rest to be dispatched, if `condition` holds. */
  splitIf(condition: Expr): void {
    this.emit(when(condition, this.writeBack(this.progress), this.jump(this.machine.pc)));
  }

  /** Stores the operands and moves `sp`, but not `pc`. */
  flush(): void {
    this.emit(this.writeBack({ ...this.progress, offset: 0 }));
    this.progress.operands.length = 0;
    this.progress.popped = 0;
  }

  /** Goes on at `target`. Call {@link flush} first. */
  jump(target: Expr): Expr {
    const { pc, word, arrive } = this.machine;
    return seq(target === pc ? seq() : set(pc, target), set(word, load(pc)), br(arrive));
  }

  /** Goes on with the next instruction. */
  next(): void {
    this.flush();
    this.emit(this.jump(this.address()));
  }

  release(): void {
    for (const local of this.borrowed) this.code.release(local);
  }

  private writeBack({ operands, popped, offset }: Progress): Expr {
    const { sp, pc } = this.machine;
    const statements = [];
    let top = -popped;
    for (const local of operands) {
      statements.push(store(sp, SP_BIAS + top, local, SLOT_ACCESS[local.type].store));
      top += SLOT_ACCESS[local.type].bytes;
    }
    if (top !== 0) statements.push(set(sp, add(sp, top)));
    if (offset !== 0) statements.push(set(pc, add(pc, offset)));
    return seq(...statements);
  }
}

/** Writes an operation. It returns the length of its instruction, or nothing if it has transferred control. */
export type Instruction = (handler: Handler) => number | void;
