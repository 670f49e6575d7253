import { wrongArgument } from './arguments.ts';
import type { Expr, FunctionRef, Label, Local, Signature } from './code.ts';
import { Op, Type } from './opcodes.ts';

/** An instruction without immediates, applied to its operands. */
export function op(instruction: Op, ...operands: Expr[]): Expr {
  return (code) => code.emitAll(operands).op(instruction);
}

const binary =
  (instruction: Op) =>
  (left: Expr, right: Expr): Expr =>
  (code) =>
    code.emit(left).emit(right).op(instruction);

// Short names are for i32, the type of addresses.
export const add = binary(Op.I32Add);
export const sub = binary(Op.I32Sub);
export const mul = binary(Op.I32Mul);
export const and = binary(Op.I32And);
export const or = binary(Op.I32Or);
export const xor = binary(Op.I32Xor);
export const shl = binary(Op.I32Shl);
export const shrU = binary(Op.I32ShrU);
export const eq = binary(Op.I32Eq);
export const ne = binary(Op.I32Ne);
export const ltS = binary(Op.I32LtS);
export const ltU = binary(Op.I32LtU);
export const leU = binary(Op.I32LeU);
export const gtU = binary(Op.I32GtU);
export const geU = binary(Op.I32GeU);

/** Whether an `i32` is zero. */
export function eqz(value: Expr): Expr {
  return op(Op.I32Eqz, value);
}

/** An `i64` constant. */
export function i64(value: bigint): Expr {
  if (typeof value !== 'bigint') throw wrongArgument('An `i64`', 'a bigint', value);
  return (code) => code.op(Op.I64Const).out.s64(value);
}

/** An `f32` constant. */
export function f32(value: number): Expr {
  return (code) => code.op(Op.F32Const).out.bytes(new Uint8Array(Float32Array.of(value).buffer));
}

/** An `f64` constant. */
export function f64(value: number): Expr {
  return (code) => code.op(Op.F64Const).out.bytes(new Uint8Array(Float64Array.of(value).buffer));
}

const SIMD_PREFIX = 0xfd;
const V128_CONST = 0x0c;
const I8X16_SHUFFLE = 0x0d;

/** A vector of four `i32`s. */
export function v128(...lanes: [number, number, number, number]): Expr {
  return (code) => code.out.bytes([SIMD_PREFIX, V128_CONST, ...new Uint8Array(Int32Array.from(lanes).buffer)]);
}

/** One of the four `i32`s of a vector, or the lane that another instruction extracts. */
export function lane(vector: Expr, index: number, instruction: Op = Op.I32x4ExtractLane): Expr {
  return (code) => code.emit(vector).op(instruction).out.byte(index);
}

/** A vector of four `i32`s, with one of them replaced. */
export function withLane(vector: Expr, index: number, value: Expr): Expr {
  return (code) => code.emitAll([vector, value]).op(Op.I32x4ReplaceLane).out.byte(index);
}

/** A vector of 16 bytes picked from two, in which they are numbered 0 to 31. */
export function shuffle(first: Expr, second: Expr, picks: readonly number[]): Expr {
  return (code) => code.emitAll([first, second]).out.bytes([SIMD_PREFIX, I8X16_SHUFFLE, ...picks]);
}

/** Evaluates all three operands. */
export function select(condition: Expr, ifTrue: Expr, ifFalse: Expr): Expr {
  return op(Op.Select, ifTrue, ifFalse, condition);
}

/** `offset` is unsigned, and adding it does not wrap. */
export function load(address: Expr, offset = 0, instruction: Op = Op.I32Load): Expr {
  return (code) => code.emit(address).access(instruction, offset);
}

/** The offset is as for {@link load}. */
export function store(address: Expr, offset: number, value: Expr, instruction: Op = Op.I32Store): Expr {
  return (code) => code.emit(address).emit(value).access(instruction, offset);
}

/** The ranges may overlap. */
export function memoryCopy(to: Expr, from: Expr, length: Expr): Expr {
  return (code) =>
    code
      .emit(op(Op.MemoryCopy, to, from, length))
      .out.byte(0)
      .byte(0);
}

/** Sets `length` bytes to one value. */
export function memoryFill(to: Expr, byte: Expr, length: Expr): Expr {
  return (code) => code.emit(op(Op.MemoryFill, to, byte, length)).out.byte(0);
}

/** Assigns to a local. */
export function set(local: Local, value: Expr): Expr {
  if (local?.type === undefined) throw wrongArgument('What `set` assigns to', 'a local', local);
  return (code) => code.emit(value).set(local);
}

/** Adds to an `i32` local. */
export function increase(local: Local, by: Expr): Expr {
  return set(local, add(local, by));
}

/** Assigns to a local, and gives the value. */
export function tee(local: Local, value: Expr): Expr {
  return (code) => code.emit(value).tee(local);
}

/** Evaluates `value` once, into a local that `body` may read and write. */
export function bind(value: Expr, body: (local: Local) => Expr[], type: Type = Type.I32): Expr {
  return (code) => {
    code.emit(value);
    const local = code.borrow(type);
    code.set(local).emitAll(body(local)).release(local);
  };
}

/** Several expressions as one. */
export function seq(...body: Expr[]): Expr {
  return (code) => code.emitAll(body);
}

/** A branch to the label leaves the block. */
export function block(body: (exit: Label) => Expr[], result?: Type): Expr {
  return (code) => code.emitAll(body(code.open(Op.Block, result))).end();
}

/** A branch to the label repeats the loop; reaching its end leaves it. */
export function loop(body: (again: Label) => Expr[]): Expr {
  return (code) => code.emitAll(body(code.open(Op.Loop))).end();
}

/** An `if` with no `else`. */
export function when(condition: Expr, ...body: Expr[]): Expr {
  return (code) => {
    code.emit(condition).open(Op.If);
    code.emitAll(body).end();
  };
}

/** With a `result`, each arm leaves a value of that type. */
export function ifElse(condition: Expr, ifTrue: Expr, ifFalse: Expr, result?: Type): Expr {
  return (code) => {
    code.emit(condition).open(Op.If, result);
    code.emit(ifTrue).else().emit(ifFalse).end();
  };
}

/** As an arm of an `if`, code that seldom runs. Engines keep it out of the way of the rest. */
export function cold(body: Expr): Expr {
  return (code) => code.markCold().emit(body);
}

/** Tests the condition before each round. */
export function whileLoop(condition: Expr, ...body: Expr[]): Expr {
  return loop((again) => [when(condition, ...body, br(again))]);
}

/** Branches to the label of a {@link block} or a {@link loop}. */
export function br(label: Label): Expr {
  return (code) => code.br(label);
}

/** The same, unless the condition is zero. */
export function brIf(label: Label, condition: Expr): Expr {
  return (code) => code.emit(condition).brIf(label);
}

/** Runs the case that `index` picks, and traps if there is none. A case must not reach its end. */
export function jumpTable(index: Expr, cases: readonly (Expr | undefined)[]): Expr {
  return (code) => {
    const trap = code.open(Op.Block);
    const bodies = [...new Set(cases)].filter((body) => body !== undefined);
    const labels = new Map(bodies.toReversed().map((body) => [body, code.open(Op.Block)]));
    const targets = Array.from(cases, (body) => (body === undefined ? trap : (labels.get(body) as Label)));
    code.emit(index).brTable(targets, trap);
    for (const body of bodies) code.end().emit(body);
    code.end().op(Op.Unreachable);
  };
}

/** Calls a function that was added or imported. */
export function call(callee: FunctionRef, ...args: Expr[]): Expr {
  if (callee?.index === undefined) throw wrongArgument('The callee', 'what `addFunction` gives', callee);
  return (code) => code.emitAll(args).call(callee);
}

/** Calls through the imported table. It evaluates the index last. */
export function callIndirect(signature: Signature, tableIndex: Expr, ...args: Expr[]): Expr {
  return (code) => code.emitAll(args).emit(tableIndex).callIndirect(signature);
}

/** Returns from the function. */
export function ret(...value: [] | [Expr]): Expr {
  return op(Op.Return, ...value);
}

/** Evaluates a value and discards it. */
export function drop(value: Expr): Expr {
  return op(Op.Drop, value);
}
