// The helpers that work on runs of bytes, 16 at a time.
import { PIECE_BYTES } from '@tazza/runtime';
import { type Helper, spend, spendOnBytes, type Support } from '@tazza/semantics';
import {
  add,
  and,
  bind,
  eq,
  type Expr,
  geU,
  gtU,
  increase,
  lane,
  leU,
  load,
  type Local,
  ltU,
  memoryCopy,
  mul,
  Op,
  op,
  or,
  ret,
  set,
  shl,
  shrU,
  store,
  sub,
  tee,
  Type,
  v128,
  when,
  whileLoop,
} from '@tazza/wasm';

const { I32, I64 } = Type;
const VECTOR = 16;
/** Below this many bytes a loop beats `memory.copy`, which engines make a call into C. */
const SHORT_COPY = 128;

const vectorAt = (address: Expr, index: Expr): Expr => load(add(address, index), 0, Op.V128Load);

/**
 * The first index below `count` at which `matches` gives a byte with its top bit set, or `count`. It reads up to 15
 * bytes past the end, which is harmless: memory goes on beyond any object.
 */
function search(count: Local, matches: (index: Local) => Expr): Expr[] {
  return [
    bind(0, (index) => [
      bind(0, (mask) => [
        whileLoop(
          ltU(index, count),
          when(
            tee(mask, op(Op.I8x16Bitmask, matches(index))),
            increase(index, op(Op.I32Ctz, mask)),
            spendOnBytes(index),
            ret(op(Op.Select, index, count, ltU(index, count))),
          ),
          increase(index, VECTOR),
        ),
      ]),
    ]),
    spendOnBytes(count),
    count,
  ];
}

/** Copies the first and the last `bytes` of a run that is at most twice as long. */
function copyEnds(to: Local, from: Local, count: Local, bytes: number, type: Type, read: Op, write: Op): Expr {
  const last = (address: Local): Expr => sub(add(address, count), bytes);
  return bind(
    load(last(from), 0, read),
    (tail) => [store(to, 0, load(from, 0, read), write), store(last(to), 0, tail, write), ret()],
    type,
  );
}

function copyBytes(to: Local, from: Local, count: Local): Expr[] {
  const overlapsForwards = ltU(sub(to, from), count);
  return [
    when(
      leU(count, 2 * VECTOR),
      when(geU(count, VECTOR), copyEnds(to, from, count, VECTOR, Type.V128, Op.V128Load, Op.V128Store)),
      when(geU(count, 8), copyEnds(to, from, count, 8, Type.I64, Op.I64Load, Op.I64Store)),
      when(geU(count, 4), copyEnds(to, from, count, 4, Type.I32, Op.I32Load, Op.I32Store)),
      when(geU(count, 2), copyEnds(to, from, count, 2, Type.I32, Op.I32Load16U, Op.I32Store16)),
      when(count, store(to, 0, load(from, 0, Op.I32Load8U), Op.I32Store8)),
      ret(),
    ),
    when(or(gtU(count, SHORT_COPY), overlapsForwards), spendOnBytes(count), memoryCopy(to, from, count), ret()),
    bind(
      load(sub(add(from, count), VECTOR), 0, Op.V128Load),
      (tail) => [
        set(count, sub(count, VECTOR)),
        bind(0, (at) => [
          whileLoop(ltU(at, count), store(add(to, at), 0, vectorAt(from, at), Op.V128Store), increase(at, VECTOR)),
        ]),
        store(add(to, count), 0, tail, Op.V128Store),
      ],
      Type.V128,
    ),
  ];
}

/** Runs `body` for each step of that many from `index` that ends within `count`. */
function steps(index: Local, count: Local, size: number, ...body: Expr[]): Expr {
  return whileLoop(geU(sub(count, index), size), ...body, increase(index, size));
}

const power = (exponent: number): number => Number(BigInt.asIntN(32, 31n ** BigInt(exponent)));
/** Two 16-bit lanes: 31 and 1. */
const PAIR_WEIGHTS = 0x1_001f;

/** Each lane sums one pair of every eight bytes, so the lanes get their weights only at the end. */
function hashBytes(bytes: Local, count: Local): Expr[] {
  const splat = (value: Expr): Expr => op(Op.I32x4Splat, value);
  const sumVectors = (index: Local, hash: Local) => (sums: Local) => {
    const pairs = op(Op.I32x4DotI16x8S, load(add(bytes, index), 0, Op.V128Load8x8U), splat(PAIR_WEIGHTS));
    return [
      steps(index, count, 8, set(sums, op(Op.I32x4Add, op(Op.I32x4Mul, sums, splat(power(8))), pairs))),
      set(sums, op(Op.I32x4Mul, sums, v128(power(6), power(4), power(2), 1))),
      set(hash, add(add(lane(sums, 0), lane(sums, 1)), add(lane(sums, 2), lane(sums, 3)))),
    ];
  };
  return [
    bind(0, (index) => [
      bind(0, (hash) => [
        when(geU(count, 8), spend(shrU(count, 2)), bind(splat(0), sumVectors(index, hash), Type.V128)),
        steps(index, count, 1, set(hash, add(mul(hash, 31), load(add(bytes, index), 0, Op.I32Load8U)))),
        hash,
      ]),
    ]),
  ];
}

/** By the code that `newarray` has for a type, the shift of its elements lies in two bits of this. */
export const SHIFTS_BY_TYPE = (1 << 10) | (1 << 18) | (2 << 20);

/** By the codes of `newarray`, where boolean stands for unsigned bytes: the shift, and the loads of one and of four. */
const HASHED_TYPES = [
  { code: 4, shift: 0, one: Op.I32Load8U, four: Op.V128Load8x8U },
  { code: 5, shift: 1, one: Op.I32Load16U, four: Op.V128Load16x4U },
  { code: 8, shift: 0, one: Op.I32Load8S, four: Op.V128Load8x8S },
  { code: 9, shift: 1, one: Op.I32Load16S, four: Op.V128Load16x4S },
  { code: 10, shift: 2, one: Op.I32Load, four: Op.V128Load },
];

/** Takes 16 elements for each product that must wait for the last, since a product of vectors is slow to come. */
function hashElements(from: Local, count: Local, hash: Local, type: Local): Expr[] {
  const times = (vector: Expr, exponent: number): Expr => op(Op.I32x4Mul, vector, op(Op.I32x4Splat, power(exponent)));
  const cases = HASHED_TYPES.map(({ code, shift, one, four }) => {
    const advance = (by: number): Expr[] => [increase(from, by << shift), increase(count, -by)];
    const quarter = (index: number): Expr => {
      const loaded = load(from, (4 * index) << shift, four);
      return times(shift === 0 ? op(Op.I32x4ExtendLowI16x8S, loaded) : loaded, 12 - 4 * index);
    };
    const sixteen = [0, 1, 2, 3].map(quarter).reduce((a, b) => op(Op.I32x4Add, a, b));
    const sumVectors = (sums: Local): Expr[] => [
      whileLoop(geU(count, 16), set(sums, op(Op.I32x4Add, times(sums, 16), sixteen)), ...advance(16)),
      set(sums, op(Op.I32x4Mul, sums, v128(power(3), power(2), power(1), 1))),
      set(hash, add(add(lane(sums, 0), lane(sums, 1)), add(lane(sums, 2), lane(sums, 3)))),
    ];
    return when(
      eq(type, code),
      when(geU(count, 16), bind(op(Op.V128And, op(Op.I32x4Splat, hash), v128(0, 0, 0, -1)), sumVectors, Type.V128)),
      whileLoop(count, set(hash, add(mul(hash, 31), load(from, 0, one))), ...advance(1)),
    );
  });
  return [spend(shrU(count, 2)), ...cases, hash];
}

function widen(to: Local, from: Local, count: Local): Expr[] {
  const copy = (index: Local, size: number, read: Op, write: Op): Expr =>
    steps(index, count, size, store(add(to, shl(index, 1)), 0, load(add(from, index), 0, read), write));
  return [
    spendOnBytes(count),
    bind(0, (at) => [copy(at, 8, Op.V128Load8x8U, Op.V128Store), copy(at, 1, Op.I32Load8U, Op.I32Store16)]),
  ];
}

function narrow(to: Local, from: Local, count: Local): Expr[] {
  return [
    spendOnBytes(count),
    bind(0, (index) => {
      const read = (offset: number, instruction: Op): Expr => load(add(from, shl(index, 1)), offset, instruction);
      const halves = [read(0, Op.V128Load), read(VECTOR, Op.V128Load)];
      const highBytes = op(Op.V128And, op(Op.V128Or, ...halves), op(Op.I16x8Splat, 0xff00));
      return [
        steps(
          index,
          count,
          VECTOR,
          when(op(Op.V128AnyTrue, highBytes), ret(0)),
          store(add(to, index), 0, op(Op.I8x16NarrowI16x8U, ...halves), Op.V128Store),
        ),
        steps(
          index,
          count,
          1,
          when(read(1, Op.I32Load8U), ret(0)),
          store(add(to, index), 0, read(0, Op.I32Load8U), Op.I32Store8),
        ),
      ];
    }),
    1,
  ];
}

/** `count` is a whole number of elements, so a store that ends at the end is in step with the pattern. */
function fill(to: Local, count: Local, pattern: Local): Expr[] {
  const vector = op(Op.I64x2Splat, pattern);
  const low = op(Op.I32WrapI64, pattern);
  const ends = (bytes: number, value: Expr, write: Op): Expr =>
    when(geU(count, bytes), store(to, 0, value, write), store(sub(add(to, count), bytes), 0, value, write), ret());
  return [
    spendOnBytes(count),
    bind(0, (index) => [steps(index, count, VECTOR, store(add(to, index), 0, vector, Op.V128Store))]),
    ends(VECTOR, vector, Op.V128Store),
    ends(8, pattern, Op.I64Store),
    ends(4, low, Op.I32Store),
    ends(2, low, Op.I32Store16),
    ends(1, low, Op.I32Store8),
  ];
}

/** Candidates are where both the first and the last byte match. It too may read past the end. */
function findBytes(support: Support, text: Local, count: Local, part: Local, length: Local): Expr[] {
  const matches = (index: Local, offset: Expr): Expr =>
    op(Op.I8x16Eq, vectorAt(add(text, offset), index), op(Op.I8x16Splat, load(add(part, offset), 0, Op.I32Load8U)));
  const tryEach = (index: Local, mask: Local): Expr =>
    whileLoop(
      mask,
      bind(add(index, op(Op.I32Ctz, mask)), (at) => [
        when(geU(at, count), spendOnBytes(count), ret(count)),
        when(eq(support.call(MISMATCH, add(text, at), part, length), length), spendOnBytes(at), ret(at)),
      ]),
      set(mask, and(mask, sub(mask, 1))),
    );
  return [
    bind(0, (index) => [
      whileLoop(
        ltU(index, count),
        bind(op(Op.I8x16Bitmask, op(Op.V128And, matches(index, 0), matches(index, sub(length, 1)))), (mask) => [
          tryEach(index, mask),
        ]),
        increase(index, VECTOR),
      ),
    ]),
    spendOnBytes(count),
    count,
  ];
}

/** `memmove`, quick for short runs. */
export const COPY_BYTES: Helper = {
  name: 'copyBytes',
  params: [I32, I32, I32],
  body: (_, to, from, count) => copyBytes(to, from, count),
};

/** The first of `count` bytes at which two runs differ, or `count`. */
export const MISMATCH: Helper = {
  name: 'mismatch',
  params: [I32, I32, I32],
  result: I32,
  run: { count: 2, piece: PIECE_BYTES, strides: () => [1, 1], result: 'index' },
  body: (_, a, b, count) => search(count, (index) => op(Op.I8x16Ne, vectorAt(a, index), vectorAt(b, index))),
};

/** The first of `count` bytes that has that value, or `count`. */
export const FIND_BYTE: Helper = {
  name: 'findByte',
  params: [I32, I32, I32],
  result: I32,
  run: { count: 1, piece: PIECE_BYTES, strides: () => [1], result: 'index' },
  body: (_, bytes, count, value) =>
    search(count, (index) => op(Op.I8x16Eq, vectorAt(bytes, index), op(Op.I8x16Splat, value))),
};

/** The first of `count` bytes that is negative, or `count`. */
export const FIND_NEGATIVE: Helper = {
  name: 'findNegative',
  params: [I32, I32],
  result: I32,
  run: { count: 1, piece: PIECE_BYTES, strides: () => [1], result: 'index' },
  body: (_, bytes, count) => search(count, (index) => vectorAt(bytes, index)),
};

/** For work that takes some nanoseconds for each element. */
export const SMALL_PIECE = PIECE_BYTES / 4;

/** The first of `count` places at which another run of bytes, which is not empty, lies; or `count`. */
export const FIND_BYTES: Helper = {
  name: 'findBytes',
  params: [I32, I32, I32, I32],
  result: I32,
  run: { count: 1, piece: SMALL_PIECE, strides: () => [1], result: 'index' },
  body: findBytes,
};

/** `String.hashCode` of `count` Latin-1 characters. */
export const HASH_BYTES: Helper = {
  name: 'hashBytes',
  params: [I32, I32],
  result: I32,
  body: (_, bytes, count) => hashBytes(bytes, count),
};

/** `ArraysSupport.vectorizedHashCode` on an address: the count, the initial value, and the code of the type. */
export const HASH_ELEMENTS: Helper = {
  name: 'hashElements',
  params: [I32, I32, I32, I32],
  result: I32,
  run: {
    count: 1,
    piece: PIECE_BYTES,
    strides: ([, , , type]) => [1 << ((SHIFTS_BY_TYPE >> (2 * type)) & 3)],
    result: 'carried',
  },
  body: (_, from, count, hash, type) => hashElements(from, count, hash, type),
};

/** Copies `count` bytes to as many characters. */
export const WIDEN: Helper = {
  name: 'widen',
  params: [I32, I32, I32],
  run: { count: 2, piece: PIECE_BYTES, strides: () => [2, 1] },
  body: (_, to, from, count) => widen(to, from, count),
};

/** Copies `count` characters to bytes, or returns 0 having copied none beyond the first that does not fit. */
export const NARROW: Helper = {
  name: 'narrow',
  params: [I32, I32, I32],
  result: I32,
  run: { count: 2, piece: PIECE_BYTES, strides: () => [1, 2], result: 'success' },
  body: (_, to, from, count) => narrow(to, from, count),
};

/** Fills `count` bytes with a pattern of eight. */
export const FILL: Helper = {
  name: 'fill',
  params: [I32, I32, I64],
  run: { count: 1, piece: PIECE_BYTES, strides: () => [1] },
  body: (_, to, count, pattern) => fill(to, count, pattern),
};
