import { wrongArgument } from './arguments.ts';
import { ByteWriter } from './bytes.ts';
import { Op, type Type } from './opcodes.ts';

/** The type of a function. */
export interface Signature {
  readonly params: readonly Type[];
  readonly result?: Type;
}

/** A function of the module being built, imported or defined. */
export interface FunctionRef {
  readonly index: number;
}

/** A parameter or a local variable. */
export interface Local {
  readonly index: number;
  readonly type: Type;
}

/** The target of a branch. It is valid while the construct that made it is open. */
export interface Label {
  readonly depth: number;
}

/**
 * Code that has not been written yet: an `i32` constant, the value of a local, or a function that writes
 * instructions. Statements are expressions that leave nothing. Using one twice evaluates it twice.
 */
export type Expr = number | Local | ((code: Code) => void);

const EMPTY_BLOCK = 0x40;

/** The body of one function, written front to back. */
export class Code {
  readonly params: readonly Local[];
  /** The instructions so far, for immediates that no method here writes. */
  readonly out = new ByteWriter();
  private readonly localTypes: Type[] = [];
  private readonly spareLocals: Local[] = [];
  private readonly typeIndexOf: (signature: Signature) => number;
  private depth = 0;
  /** For each open construct, the position of an `if`, negated once its `else` has begun; or else undefined. */
  private readonly conditionals: (number | undefined)[] = [];
  /** By the position of a branch, whether it is likely to be taken. */
  private readonly hints = new Map<number, boolean>();

  constructor(signature: Signature, typeIndexOf: (signature: Signature) => number) {
    this.params = signature.params.map((type, index) => ({ index, type }));
    this.typeIndexOf = typeIndexOf;
  }

  /** A new local, zero on entry. */
  local(type: Type): Local {
    if (typeof type !== 'number') throw wrongArgument('The type of a local', 'one of `Type`', type);
    return { index: this.params.length + this.localTypes.push(type) - 1, type };
  }

  /** A local to use until {@link release}. Its value on entry is unknown. */
  borrow(type: Type): Local {
    const at = this.spareLocals.findLastIndex((local) => local.type === type);
    return at < 0 ? this.local(type) : this.spareLocals.splice(at, 1)[0];
  }

  /** Gives back what {@link borrow} gave. */
  release(local: Local): void {
    this.spareLocals.push(local);
  }

  /** Writes an expression. */
  emit(expr: Expr): this {
    if (typeof expr === 'function') expr(this);
    else if (Number.isInteger(expr)) this.out.byte(Op.I32Const).s32(expr as number);
    else if ((expr as Local)?.index >= 0) this.out.byte(Op.LocalGet).u32((expr as Local).index);
    else throw wrongArgument('An expression', 'an integer, a local or a function, as `f64` and `add` give', expr);
    return this;
  }

  /** Writes expressions in order. */
  emitAll(exprs: readonly Expr[]): this {
    for (const expr of exprs) this.emit(expr);
    return this;
  }

  /** Writes an opcode. */
  op(op: Op): this {
    if (op <= 0xff) this.out.byte(op);
    else if (op > 0xff) this.out.byte(op >> 8).u32(op & 0xff);
    else throw wrongArgument('An instruction', 'one of `Op`', op);
    return this;
  }

  /** A load or store. The alignment hint is always one byte: engines ignore it. */
  access(op: Op, offset: number): this {
    this.op(op).out.byte(0).u32(offset);
    return this;
  }

  /** Stores the top of the stack. */
  set(local: Local): this {
    this.out.byte(Op.LocalSet).u32(local.index);
    return this;
  }

  /** Stores the top of the stack, and keeps it. */
  tee(local: Local): this {
    this.out.byte(Op.LocalTee).u32(local.index);
    return this;
  }

  /** Opens a `block`, `loop` or `if`, to be closed by {@link end}. */
  open(op: typeof Op.Block | typeof Op.Loop | typeof Op.If, result?: Type): Label {
    this.conditionals.push(op === Op.If ? this.out.length : undefined);
    this.out.byte(op).byte(result ?? EMPTY_BLOCK);
    return { depth: ++this.depth };
  }

  /** Begins the second arm of the innermost `if`. */
  else(): this {
    this.conditionals.push(-(this.conditionals.pop() as number));
    return this.op(Op.Else);
  }

  /** Tells the engine that the arm of the innermost construct, if that is an `if`, seldom runs. */
  markCold(): this {
    const position = this.conditionals.at(-1);
    if (position !== undefined) this.hints.set(Math.abs(position), position < 0);
    return this;
  }

  /** Closes the innermost construct. */
  end(): this {
    this.depth--;
    this.conditionals.pop();
    return this.op(Op.End);
  }

  br(label: Label): this {
    this.out.byte(Op.Br).u32(this.depth - label.depth);
    return this;
  }

  /** `isCold` tells the engine that the branch is seldom taken. */
  brIf(label: Label, isCold = false): this {
    if (isCold) this.hints.set(this.out.length, false);
    this.out.byte(Op.BrIf).u32(this.depth - label.depth);
    return this;
  }

  brTable(labels: readonly Label[], fallback: Label): this {
    this.out.byte(Op.BrTable).vector(labels, (label) => this.out.u32(this.depth - label.depth));
    this.out.u32(this.depth - fallback.depth);
    return this;
  }

  call(callee: FunctionRef): this {
    this.out.byte(Op.Call).u32(callee.index);
    return this;
  }

  /** Calls through the imported table. The index is on top of the arguments. */
  callIndirect(signature: Signature): this {
    this.out.byte(Op.CallIndirect).u32(this.typeIndexOf(signature)).byte(0);
    return this;
  }

  /** The same as a tail call. */
  returnCallIndirect(signature: Signature): this {
    this.out.byte(Op.ReturnCallIndirect).u32(this.typeIndexOf(signature)).byte(0);
    return this;
  }

  /** The function's entry in the code section, without its size. */
  encode(): Uint8Array {
    return this.encodeLocals().bytes(this.out.view()).byte(Op.End).view();
  }

  /** Offsets in that entry, ascending, each with whether the branch there is likely. */
  branchHints(): [number, boolean][] {
    const start = this.encodeLocals().length;
    return Array.from(this.hints, ([position, isLikely]): [number, boolean] => [start + position, isLikely]).sort(
      (a, b) => a[0] - b[0],
    );
  }

  private encodeLocals(): ByteWriter {
    const entry = new ByteWriter();
    return entry.vector(this.localTypes, (type) => entry.byte(1).byte(type));
  }
}
