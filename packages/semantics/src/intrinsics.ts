import { Access } from '@tazza/classfile';
import { Shape, ShapeKind } from '@tazza/heap-gc';
import { ClassRecord, ClassState, ClassTrait, type Method } from '@tazza/loader';
import { ADDRESS_BASE, PIECE_BYTES, ThreadRecord } from '@tazza/runtime';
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
  ne,
  Op,
  op,
  or,
  select,
  seq,
  shl,
  shrU,
  store,
  sub,
  Type,
  when,
} from '@tazza/wasm';
import { ARRAY_INTRINSICS } from './array-intrinsics.ts';
import { fmaDouble, fmaFloat } from './exact-arithmetic.ts';
import {
  changesArrays,
  elements,
  type Intrinsic,
  type IntrinsicContext,
  isOutside,
  plain,
  pure,
  reads,
  writes,
} from './intrinsic.ts';
import {
  classOf,
  classOfMirror,
  isInstance,
  isSubtype,
  isTooLongToInline,
  lengthOf,
  mirrorOf,
  newArray,
  newInstance,
  refill,
  STORAGE,
  type StorageKind,
  storeReference,
  usualIdentityHash,
} from './objects.ts';
import { callOnRun, SHIFTS_BY_TYPE } from './runs.ts';
import { global, slowBarrier } from './support.ts';

const countLong = (instruction: Op): Intrinsic => pure((_, value) => op(Op.I32WrapI64, op(instruction, value)));
const hasBits = (mirror: Expr, word: number, bits: number): Expr => ne(and(load(classOfMirror(mirror), word), bits), 0);
const OBJECT = 'Ljava/lang/Object;';
const CLASS = 'Ljava/lang/Class;';
/** In elements of any size. The native method copies more in pieces. */
const LONGEST_INLINE_COPY = PIECE_BYTES / 4;

/** An `Unsafe` access to an object or to linear memory. Other addresses are the host's. */
function atAddress({ fail }: IntrinsicContext, base: Expr, offset: Expr, access: (address: Expr) => Expr): Expr {
  const isForeign = op(Op.I64Ne, op(Op.I64ShrU, offset, i64(32n)), i64(ADDRESS_BASE >> 32n));
  return seq(
    when(eqz(base), when(isForeign, fail)),
    bind(add(base, op(Op.I32WrapI64, offset)), (address) => [access(address)]),
  );
}

/** The types of `Unsafe`'s accessors, by the word in their names. */
export const UNSAFE_KINDS: Readonly<Record<string, StorageKind>> = {
  Boolean: 'Z',
  Byte: 'B',
  Char: 'C',
  Short: 'S',
  Int: 'I',
  Long: 'J',
  Float: 'F',
  Double: 'D',
  Reference: 'A',
};

/** Threads are green, so every access is atomic and in order. */
function unsafeIntrinsics(): Record<string, Intrinsic> {
  const table: Record<string, Intrinsic> = {};
  for (const [name, kind] of Object.entries(UNSAFE_KINDS)) {
    const storage = STORAGE[kind];
    const type = kind === 'A' ? OBJECT : kind;
    const read = (address: Expr): Expr =>
      kind === 'Z' ? ne(load(address, 0, storage.load), 0) : load(address, 0, storage.load);
    const write = (context: IntrinsicContext, base: Expr, address: Expr, value: Expr): Expr =>
      kind === 'A'
        ? ifElse(base, storeReference(context, base, address, value), context.fail)
        : store(address, 0, value, storage.store);
    const get = reads((context, _, base, offset) => atAddress(context, base, offset, read));
    const put = writes((context, _, base, offset, value) =>
      atAddress(context, base, offset, (at) => write(context, base, at, value)),
    );
    const isUnaligned = kind === 'C' || kind === 'S' || kind === 'I' || kind === 'J';
    for (const suffix of isUnaligned ? ['', 'Volatile', 'Unaligned'] : ['', 'Volatile']) {
      table[`get${name}${suffix}(${OBJECT}J)${type}`] = get;
      table[`put${name}${suffix}(${OBJECT}J${type})V`] = put;
    }
    if (kind !== 'I' && kind !== 'J' && kind !== 'A') continue;
    const exchange = (result: (old: Expr, isEqual: Expr) => Expr): Intrinsic =>
      writes((context, _, base, offset, expected, value) =>
        atAddress(context, base, offset, (at) =>
          bind(
            read(at),
            (old) => {
              const isEqual = op(kind === 'J' ? Op.I64Eq : Op.I32Eq, old, expected);
              return [when(isEqual, write(context, base, at, value)), result(old, isEqual)];
            },
            storage.type,
          ),
        ),
      );
    table[`compareAndSet${name}(${OBJECT}J${type}${type})Z`] = exchange((_, isEqual) => isEqual);
    table[`compareAndExchange${name}(${OBJECT}J${type}${type})${type}`] = exchange((old) => old);
  }
  for (const fence of ['full', 'load', 'store', 'storeStore']) table[`${fence}Fence()V`] = pure(() => seq());
  // The library has checked that both ranges are in primitive arrays, or outside the heap.
  table[`copyMemory0(${OBJECT}J${OBJECT}JJ)V`] = writes((context, _, fromBase, fromOffset, toBase, toOffset, count) =>
    seq(
      when(op(Op.I64GtU, count, i64(BigInt(PIECE_BYTES))), context.tooLong),
      atAddress(context, fromBase, fromOffset, (from) =>
        atAddress(context, toBase, toOffset, (to) => context.call('copyBytes', to, from, op(Op.I32WrapI64, count))),
      ),
    ),
  );
  table[`allocateInstance(${CLASS})${OBJECT}`] = reads((context, _, mirror) =>
    seq(
      when(eqz(mirror), context.fail),
      bind(classOfMirror(mirror), (type) => [
        when(ne(load(type, ClassRecord.state), ClassState.Initialized), context.fail),
        when(and(load(type, ClassRecord.accessFlags), Access.Abstract | Access.Interface), context.fail),
        when(eq(load(type, Shape.kind), ShapeKind.Extended), context.fail),
        bind(load(type, Shape.size), (size) => [
          newInstance(context, type, size, refill(context, size, context.outOfMemory)),
        ]),
      ]),
    ),
  );
  return table;
}

const readReferent = reads((context, reference) =>
  bind(add(reference, global('referentOffset')), (slot) => [context.heap.loadReferent(slot, slowBarrier(context))]),
);
const refersTo = reads((_, reference, object) => eq(load(add(reference, global('referentOffset'))), object));

/** An element of an array of references. */
const atElement = ({ fail }: IntrinsicContext, array: Expr, index: Expr, access: (slot: Expr) => Expr): Expr =>
  seq(
    when(or(isOutside(array, index, 1), ne(load(classOf(array), Shape.kind), ShapeKind.ReferenceArray)), fail),
    bind(elements(array, index, 2), (slot) => [access(slot)]),
  );

const MATH = {
  'sqrt(D)D': plain(Op.F64Sqrt),
  'floor(D)D': plain(Op.F64Floor),
  'ceil(D)D': plain(Op.F64Ceil),
  'rint(D)D': plain(Op.F64Nearest),
  'abs(D)D': plain(Op.F64Abs),
  'abs(F)F': plain(Op.F32Abs),
  'fma(DDD)D': pure(({ fail }, a, b, c) => fmaDouble(a, b, c, fail)),
  'fma(FFF)F': pure((_, a, b, c) => fmaFloat(a, b, c)),
  'min(DD)D': plain(Op.F64Min),
  'max(DD)D': plain(Op.F64Max),
  'min(FF)F': plain(Op.F32Min),
  'max(FF)F': plain(Op.F32Max),
  // Every caller shares the branch profile of these, so it says nothing of any one.
  'min(II)I': { ...pure((_, a, b) => select(ltS(a, b), a, b)), vectorOp: Op.I32x4MinS },
  'max(II)I': { ...pure((_, a, b) => select(ltS(a, b), b, a)), vectorOp: Op.I32x4MaxS },
  'min(JJ)J': pure((_, a, b) => select(op(Op.I64LtS, a, b), a, b)),
  'max(JJ)J': pure((_, a, b) => select(op(Op.I64LtS, a, b), b, a)),
  'abs(I)I': { ...pure((_, a) => select(ltS(a, 0), sub(0, a), a)), vectorOp: Op.I32x4Abs },
};

const BY_CLASS: Readonly<Record<string, Readonly<Record<string, Intrinsic>>>> = {
  'java/lang/Object': {
    [`getClass()${CLASS}`]: pure((_, object) => mirrorOf(classOf(object))),
    'hashCode()I': reads(usualIdentityHash),
    [`clone()${OBJECT}`]: reads((context, object) =>
      seq(
        when(eqz(and(load(classOf(object), ClassRecord.traits), ClassTrait.Cloneable)), context.fail),
        when(and(load(classOf(object), ClassRecord.traits), ClassTrait.HasFinalizer), context.fail),
        when(
          or(
            gtU(load(classOf(object), Shape.kind), ShapeKind.ReferenceArray),
            and(ne(load(classOf(object), ClassRecord.component), 0), isTooLongToInline(lengthOf(object))),
          ),
          context.fail,
        ),
        bind(context.call('clone', object), (copy) => [when(eqz(copy), context.outOfMemory), copy]),
      ),
    ),
  },
  'java/lang/System': {
    [`identityHashCode(${OBJECT})I`]: reads((context, object) =>
      ifElse(object, usualIdentityHash(context, object), 0, Type.I32),
    ),
    [`arraycopy(${OBJECT}I${OBJECT}II)V`]: changesArrays((context, ...args) =>
      seq(
        when(ltS(LONGEST_INLINE_COPY, args[4]), context.tooLong),
        when(eqz(context.call('arraycopy', ...args)), context.fail),
      ),
    ),
  },
  'java/lang/Class': {
    [`isInstance(${OBJECT})Z`]: pure((context, mirror, object) =>
      bind(classOfMirror(mirror), (type) => [isInstance(object, type, 0, context)]),
    ),
    [`isAssignableFrom(${CLASS})Z`]: pure(({ fail }, mirror, other) =>
      seq(
        when(eqz(other), fail),
        bind(classOfMirror(mirror), (target) => [bind(classOfMirror(other), (type) => [isSubtype(type, target)])]),
      ),
    ),
    'isArray()Z': pure((_, mirror) => hasBits(mirror, ClassRecord.component, -1)),
    'isInterface()Z': pure((_, mirror) => hasBits(mirror, ClassRecord.accessFlags, Access.Interface)),
    'isPrimitive()Z': pure((_, mirror) => hasBits(mirror, ClassRecord.traits, ClassTrait.Primitive)),
    'isHidden()Z': pure((_, mirror) => hasBits(mirror, ClassRecord.traits, ClassTrait.Hidden)),
    [`getSuperclass()${CLASS}`]: pure((_, mirror) =>
      select(
        hasBits(mirror, ClassRecord.accessFlags, Access.Interface),
        0,
        mirrorOf(load(classOfMirror(mirror), ClassRecord.superclass)),
      ),
    ),
  },
  'java/lang/Thread': {
    'currentThread()Ljava/lang/Thread;': reads(() => global('threadObject')),
    'currentCarrierThread()Ljava/lang/Thread;': reads(() => load(global('thread'), ThreadRecord.object)),
    'scopedValueCache()[Ljava/lang/Object;': reads(() => load(global('thread'), ThreadRecord.scopedValueCache)),
    'ensureMaterializedForStackWalk(Ljava/lang/Object;)V': pure(() => seq()),
    'onSpinWait()V': writes((context) => context.call('spin')),
  },
  'java/lang/ref/Reference': {
    [`get()${OBJECT}`]: readReferent,
    [`refersTo0(${OBJECT})Z`]: refersTo,
  },
  'java/lang/ref/PhantomReference': { [`refersTo0(${OBJECT})Z`]: refersTo },
  'java/lang/reflect/Array': {
    [`getLength(${OBJECT})I`]: pure(({ fail }, array) =>
      seq(when(eqz(load(classOf(array), ClassRecord.component)), fail), lengthOf(array)),
    ),
    [`get(${OBJECT}I)${OBJECT}`]: reads((context, array, index) =>
      atElement(context, array, index, (slot) => load(slot)),
    ),
    [`set(${OBJECT}I${OBJECT})V`]: writes((context, array, index, value) =>
      atElement(context, array, index, (slot) =>
        bind(load(classOf(array), ClassRecord.component), (type) => [
          when(eqz(isInstance(value, type, 1, context)), context.fail),
          storeReference(context, array, slot, value),
        ]),
      ),
    ),
    [`newArray(${CLASS}I)${OBJECT}`]: reads((context, mirror, length) =>
      seq(
        when(or(eqz(mirror), isTooLongToInline(length)), context.fail),
        bind(load(classOfMirror(mirror), ClassRecord.arrayClass), (type) => [
          when(eqz(type), context.outOfMemory),
          newArray(context, type, load(type, Shape.elementShift), length, (size) =>
            refill(context, size, context.outOfMemory),
          ),
        ]),
      ),
    ),
  },
  'java/lang/Float': {
    'floatToRawIntBits(F)I': plain(Op.I32ReinterpretF32),
    'intBitsToFloat(I)F': plain(Op.F32ReinterpretI32),
  },
  'java/lang/Double': {
    'doubleToRawLongBits(D)J': plain(Op.I64ReinterpretF64),
    'longBitsToDouble(J)D': plain(Op.F64ReinterpretI64),
  },
  'java/lang/Integer': {
    'numberOfLeadingZeros(I)I': plain(Op.I32Clz),
    'numberOfTrailingZeros(I)I': plain(Op.I32Ctz),
    'bitCount(I)I': plain(Op.I32Popcnt),
    'rotateLeft(II)I': plain(Op.I32Rotl),
    'rotateRight(II)I': plain(Op.I32Rotr),
  },
  'java/lang/Long': {
    'numberOfLeadingZeros(J)I': countLong(Op.I64Clz),
    'numberOfTrailingZeros(J)I': countLong(Op.I64Ctz),
    'bitCount(J)I': countLong(Op.I64Popcnt),
    'rotateLeft(JI)J': pure((_, value, distance) => op(Op.I64Rotl, value, op(Op.I64ExtendI32U, distance))),
    'rotateRight(JI)J': pure((_, value, distance) => op(Op.I64Rotr, value, op(Op.I64ExtendI32U, distance))),
  },
  'java/lang/Math': MATH,
  'java/lang/StrictMath': MATH,
  'jdk/internal/util/ArraysSupport': {
    // Its callers have checked the range.
    [`vectorizedHashCode(${OBJECT}IIII)I`]: reads((context, array, from, count, initial, type) => {
      const first = elements(array, from, and(shrU(SHIFTS_BY_TYPE, shl(type, 1)), 3));
      return seq(
        when(or(eqz(array), ltS(count, 0)), context.fail),
        callOnRun(context, 'hashElements', first, count, initial, type),
      );
    }),
    // With no mismatch the result is the complement of how many elements are left to compare.
    [`vectorizedMismatch(${OBJECT}J${OBJECT}JII)I`]: reads((context, a, aOffset, b, bOffset, length, shift) =>
      seq(
        when(shrU(length, sub(31, shift)), context.tooLong),
        atAddress(context, a, aOffset, (first) =>
          atAddress(context, b, bOffset, (second) =>
            bind(shrU(callOnRun(context, 'mismatch', first, second, shl(length, shift)), shift), (at) => [
              select(eq(at, length), ~0, at),
            ]),
          ),
        ),
      ),
    ),
  },
  ...ARRAY_INTRINSICS,
  'jdk/internal/misc/Unsafe': unsafeIntrinsics(),
};

const WITH_RECEIVERS = /\/(Object|Class|Reference|PhantomReference|Unsafe|Base64\$(En|De)coder)$/;

/** By `Method.key`. The order numbers them in prepared code. */
export const INTRINSICS: ReadonlyMap<string, Intrinsic & { readonly isStatic: boolean }> = new Map(
  Object.entries(BY_CLASS).flatMap(([holder, methods]) => {
    const isStatic = !WITH_RECEIVERS.test(holder);
    return Object.entries(methods).map(
      ([method, intrinsic]) => [`${holder}.${method}`, { ...intrinsic, isStatic }] as const,
    );
  }),
);

export function intrinsicOf({ holder, name, descriptor }: Method): Intrinsic | undefined {
  return holder.loader.isBoot && Object.hasOwn(BY_CLASS, holder.name)
    ? BY_CLASS[holder.name][name + descriptor]
    : undefined;
}
