// The library's loops over strings, arrays and big numbers. Most go to helpers that take 16 bytes at a time.
import { Header } from '@tazza/heap-gc';
import { PIECE_BYTES } from '@tazza/runtime';
import {
  add,
  and,
  bind,
  eq,
  eqz,
  type Expr,
  gtU,
  i64,
  ifElse,
  load,
  ltS,
  ltU,
  mul,
  Op,
  op,
  or,
  select,
  seq,
  set,
  shl,
  shrU,
  store,
  sub,
  Type,
  when,
} from '@tazza/wasm';
import { changesArrays, elements, type Intrinsic, type IntrinsicContext, isOutside, reads } from './intrinsic.ts';
import { elementBase, lengthOf, STORAGE } from './objects.ts';
import { callOnRun, RUNS } from './runs.ts';

/** Comparing a part up to this long takes no more than some nanoseconds at each place. */
const SHORT_PART = 256;

const isProductAbove = (a: Expr, b: Expr, limit: number): Expr =>
  op(Op.I64GtU, op(Op.I64Mul, op(Op.I64ExtendI32U, a), op(Op.I64ExtendI32U, b)), i64(BigInt(limit)));

const findLatin1 = (context: IntrinsicContext, bytes: Expr, character: Expr, from: Expr, to: Expr): Expr =>
  bind(sub(to, from), (count) => [
    when(or(isOutside(bytes, from, count), gtU(character, 0xff)), context.fail),
    bind(callOnRun(context, 'findByte', elements(bytes, from), count, character), (at) => [
      select(eq(at, count), -1, add(at, from)),
    ]),
  ]);

/** As `isOutside`, for a range of characters in a `char[]` (`shift` is 1) or a `byte[]` (0). */
const isOutsideChars = (array: Expr, shift: number, offset: Expr, count: Expr): Expr =>
  or(or(eqz(array), ltS(or(offset, count), 0)), gtU(add(offset, count), shrU(lengthOf(array), 1 - shift)));

const inflate = (shift: number): Intrinsic =>
  changesArrays((context, from, fromIndex, to, toIndex, count) =>
    seq(
      when(or(isOutside(from, fromIndex, count), isOutsideChars(to, shift, toIndex, count)), context.fail),
      when(eq(from, to), context.fail),
      callOnRun(context, 'widen', elements(to, toIndex, 1), elements(from, fromIndex), count),
    ),
  );

/** Releases differ in what they return at a character that does not fit, so that is left to the method. */
const compress = (shift: number): Intrinsic =>
  changesArrays((context, from, fromIndex, to, toIndex, count) =>
    seq(
      when(or(isOutsideChars(from, shift, fromIndex, count), isOutside(to, toIndex, count)), context.fail),
      when(eq(from, to), context.fail),
      when(eqz(callOnRun(context, 'narrow', elements(to, toIndex), elements(from, fromIndex, 1), count)), context.fail),
      count,
    ),
  );

const repeated = (bits: Expr, ones: bigint): Expr => op(Op.I64Mul, op(Op.I64ExtendI32U, bits), i64(ones));
const repeatByte = (value: Expr): Expr => repeated(and(value, 0xff), 0x0101_0101_0101_0101n);
const repeatShort = (value: Expr): Expr => repeated(and(value, 0xffff), 0x0001_0001_0001_0001n);
const repeatInt = (value: Expr): Expr => repeated(value, 0x1_0000_0001n);

/** Eight bytes of an array whose every element has the value. */
const PATTERNS = {
  Z: (value: Expr) => repeatByte(and(value, 1)),
  B: repeatByte,
  C: repeatShort,
  S: repeatShort,
  I: repeatInt,
  F: (value: Expr) => repeatInt(op(Op.I32ReinterpretF32, value)),
  J: (value: Expr) => value,
  D: (value: Expr) => op(Op.I64ReinterpretF64, value),
};

function fills(): Record<string, Intrinsic> {
  const table: Record<string, Intrinsic> = {};
  for (const [kind, pattern] of Object.entries(PATTERNS)) {
    const { shift } = STORAGE[kind as keyof typeof PATTERNS];
    const fill = (context: IntrinsicContext, array: Expr, from: Expr, to: Expr, value: Expr): Expr =>
      bind(sub(to, from), (count) => [
        when(or(ltS(to, from), isOutside(array, from, count)), context.fail),
        callOnRun(context, 'fill', elements(array, from, shift), shl(count, shift), pattern(value)),
      ]);
    table[`fill([${kind}II${kind})V`] = changesArrays(fill);
    table[`fill([${kind}${kind})V`] = changesArrays((context, array, value) =>
      fill(context, array, 0, lengthOf(array), value),
    );
  }
  return table;
}

/** The library has checked the arrays, and that they have at most 512 digits. */
function multiplyModulo(context: IntrinsicContext, ...[x, y, modulus, count, inverse, out]: Expr[]): Expr {
  const arrays = [out, x, y, modulus].map((array) => elements(array, 0));
  return seq(context.call('multiplyModulo', ...arrays, count, op(Op.I32WrapI64, inverse)), out);
}

const encodeBlock = changesArrays((context, _, from, start, end, to, offset, isUrl) =>
  bind(op(Op.I32DivU, sub(end, start), 3), (groups) => [
    when(or(isOutside(from, start, sub(end, start)), isOutside(to, offset, shl(groups, 2))), context.fail),
    when(or(eq(from, to), sub(sub(end, start), mul(groups, 3))), context.fail),
    callOnRun(context, 'encodeBase64', elements(to, offset), elements(from, start), groups, isUrl),
  ]),
);

/** It takes one piece, of the groups that the result has room for. Its caller goes on from wherever it stops. */
const decodeBlock = changesArrays((context, _, from, start, end, to, offset, isUrl) =>
  bind(shrU(sub(end, start), 2), (groups) => [
    when(or(or(isOutside(from, start, sub(end, start)), isOutside(to, offset, 0)), eq(from, to)), context.fail),
    bind(op(Op.I32DivU, sub(lengthOf(to), offset), 3), (room) => {
      const least = (a: Expr, b: Expr): Expr => select(ltU(a, b), a, b);
      const first = elements(to, offset);
      return [
        set(groups, least(least(groups, room), RUNS.encodeBase64.piece)),
        sub(context.call('decodeBase64', first, elements(from, start), groups, isUrl), first),
      ];
    }),
  ]),
);

export const ARRAY_INTRINSICS: Readonly<Record<string, Readonly<Record<string, Intrinsic>>>> = {
  'java/util/Arrays': fills(),
  'java/util/Base64$Encoder': { 'encodeBlock([BII[BIZ)V': encodeBlock },
  'java/util/Base64$Decoder': { 'decodeBlock([BII[BIZZ)I': decodeBlock },
  // The library checks the bounds before it calls the first two.
  'java/lang/StringUTF16': {
    'getChar([BI)C': reads((_, bytes, index) => load(elementBase(bytes, index, 1), Header.elements, Op.I32Load16U)),
    'putChar([BII)V': changesArrays((_, bytes, index, value) =>
      store(elementBase(bytes, index, 1), Header.elements, value, Op.I32Store16),
    ),
    'compress([CI[BII)I': compress(1),
    'compress([BI[BII)I': compress(0),
  },
  'java/lang/StringLatin1': {
    'equals([B[B)Z': reads((context, a, b) =>
      bind(lengthOf(a), (length) => [
        when(or(eqz(a), eqz(b)), context.fail),
        ifElse(
          eq(length, lengthOf(b)),
          eq(callOnRun(context, 'mismatch', elements(a, 0), elements(b, 0), length), length),
          0,
          Type.I32,
        ),
      ]),
    ),
    'indexOfChar([BIII)I': reads(findLatin1),
    'indexOf([BI[BII)I': reads((context, text, length, part, partLength, from) =>
      bind(sub(length, from), (count) => [
        when(or(or(isOutside(text, from, count), isOutside(part, 0, partLength)), eqz(partLength)), context.fail),
        set(count, select(ltU(count, partLength), 0, add(sub(count, partLength), 1))),
        when(
          gtU(partLength, SHORT_PART),
          when(isProductAbove(count, partLength, SHORT_PART * RUNS.findBytes.piece), context.tooLong),
        ),
        bind(callOnRun(context, 'findBytes', elements(text, from), count, elements(part, 0), partLength), (at) => [
          select(eq(at, count), -1, add(at, from)),
        ]),
      ]),
    ),
    'hashCode([B)I': reads((context, bytes) =>
      seq(
        when(eqz(bytes), context.fail),
        when(gtU(lengthOf(bytes), PIECE_BYTES), context.tooLong),
        context.call('hashBytes', elements(bytes, 0), lengthOf(bytes)),
      ),
    ),
    'inflate([BI[CII)V': inflate(1),
    'inflate([BI[BII)V': inflate(0),
  },
  'java/lang/StringCoding': {
    'countPositives([BII)I': reads((context, bytes, offset, count) =>
      seq(
        when(isOutside(bytes, offset, count), context.fail),
        callOnRun(context, 'findNegative', elements(bytes, offset), count),
      ),
    ),
  },
  'java/math/BigInteger': {
    // In older releases it may have to make the array for the result, and then runs its own code.
    'implMultiplyToLen([II[II[I)[I': changesArrays((context, x, xCount, y, yCount, out) =>
      seq(
        when(or(or(isOutside(x, 0, xCount), isOutside(y, 0, yCount)), isOutside(out, xCount, yCount)), context.fail),
        when(or(or(eqz(xCount), eqz(yCount)), or(eq(out, x), eq(out, y))), context.fail),
        when(isProductAbove(xCount, yCount, PIECE_BYTES), context.tooLong),
        context.call('multiply', elements(out, 0), elements(x, 0), xCount, elements(y, 0), yCount),
        out,
      ),
    ),
    'implMontgomeryMultiply([I[I[IIJ[I)[I': changesArrays(multiplyModulo),
    'implMontgomerySquare([I[IIJ[I)[I': changesArrays((context, x, ...rest) => multiplyModulo(context, x, x, ...rest)),
    'implMulAdd([I[IIII)I': changesArrays((context, out, input, offset, length, factor) =>
      bind(sub(sub(lengthOf(out), offset), length), (start) => [
        when(or(isOutside(out, start, length), isOutside(input, 0, length)), context.fail),
        when(gtU(length, PIECE_BYTES), context.tooLong),
        context.call(
          'multiplyAdd',
          elements(out, start, 2),
          elements(input, 0, 2),
          length,
          op(Op.I64ExtendI32U, factor),
        ),
      ]),
    ),
  },
};
