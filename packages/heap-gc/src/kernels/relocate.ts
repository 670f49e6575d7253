import {
  add,
  and,
  block,
  br,
  brIf,
  eqz,
  type Expr,
  geU,
  gtU,
  ifElse,
  increase,
  load,
  type Local,
  loop,
  ltU,
  memoryCopy,
  ne,
  op,
  Op,
  select,
  seq,
  set,
  shl,
  shrU,
  store,
  sub,
  when,
  whileLoop,
  xor,
} from '@tazza/wasm';
import { Shape } from '../layout.ts';
import { CARD_SHIFT } from '../spaces/object-starts.ts';
import { objectSize, type SliceBuilder, tableEntry } from './slice-builder.ts';

/** The bytes that one task covers before it leaves the rest for later. */
const STRIDE = 32768;
/** Up to this size a loop beats `memory.copy`, which is a call. */
const SHORT_COPY = 128;

export interface RelocationTables {
  readonly bitmap: number;
  /** For each word of the bitmap, where its first marked bytes go. */
  readonly destinations: number;
  /** The address of a word: nothing below its value moves. */
  readonly firstMoved: number;
  readonly starts?: number;
}

/** `ObjectStarts.record`, as code. */
export function recordStart(starts: number, object: Expr, size: Expr, card: Local): Expr {
  return seq(
    set(card, and(add(object, (1 << CARD_SHIFT) - 1), -1 << CARD_SHIFT)),
    whileLoop(
      ltU(sub(card, object), size),
      store(tableEntry(starts, card, CARD_SHIFT), 0, object),
      increase(card, 1 << CARD_SHIFT),
    ),
  );
}

/** Copies a positive multiple of 8 bytes, to a lower address or one that does not overlap. */
export function copyBytes(to: Local, from: Local, size: Local, offset: Local): Expr {
  return ifElse(
    gtU(size, SHORT_COPY),
    memoryCopy(to, from, size),
    seq(
      set(offset, 0),
      loop((again) => [
        store(add(to, offset), 0, load(add(from, offset), 0, Op.I64Load), Op.I64Store),
        increase(offset, 8),
        brIf(again, ltU(offset, size)),
      ]),
    ),
  );
}

function forward({ bitmap, destinations }: RelocationTables, object: Local): Expr {
  const before = and(load(tableEntry(bitmap, object, 8)), xor(shl(-1, shrU(object, 3)), -1));
  return add(load(tableEntry(destinations, object, 8)), shl(op(Op.I32Popcnt, before), 3));
}

/** Moves `address` up to the next one that is marked, or with `invert` of -1 unmarked. It may pass `end`. */
function seek(bitmap: number, address: Local, end: Local, invert: number, bits: Local): Expr {
  return block((found) => [
    loop((again) => [
      brIf(found, geU(address, end)),
      set(bits, shrU(xor(load(tableEntry(bitmap, address, 8)), invert), shrU(address, 3))),
      when(eqz(bits), set(address, add(and(address, -256), 256)), br(again)),
      increase(address, shl(op(Op.I32Ctz, bits), 3)),
    ]),
  ]);
}

/** A task is a range that starts outside any object. Its marked objects get the new addresses of what they refer to. */
export function buildUpdate(slice: SliceBuilder, tables: RelocationTables): void {
  const [shape, kind, size, start, child, scratch, bound] = slice.locals(7);
  const update = (slot: Local): Expr =>
    seq(set(child, load(slot)), when(geU(child, bound), store(slot, 0, forward(tables, child))));
  const run = (from: Local, to: Local): Expr => slice.eachInRun(from, to, update);

  slice.function.code.emit(set(bound, load(tables.firstMoved)));
  slice.forEachTask((object, end, done) => [
    slice.spend(STRIDE),
    set(start, object),
    loop((again) => [
      // Taking the branch, and not the bitmap's answer, lets the processor run ahead through adjacent objects.
      when(
        eqz(and(shrU(load(tableEntry(tables.bitmap, object, 8)), shrU(object, 3)), 1)),
        seek(tables.bitmap, object, end, 0, scratch),
      ),
      brIf(done, geU(object, end)),
      when(gtU(sub(object, start), STRIDE), slice.push(object, end), br(done)),
      set(shape, load(object)),
      set(kind, load(shape, Shape.kind)),
      set(size, objectSize(object, shape, kind)),
      slice.eachSlot(object, shape, kind, { slot: update, run, reference: update }),
      tables.starts === undefined
        ? seq()
        : seq(set(child, forward(tables, object)), recordStart(tables.starts, child, size, scratch)),
      increase(object, size),
      br(again),
    ]),
  ]);
}

/** A task is a range, whose marked bytes slide to the address in the word `next`. The word after counts what moved. */
export function buildMove(slice: SliceBuilder, { bitmap }: RelocationTables, next: number): void {
  const [start, runEnd, size, to, scratch] = slice.locals(5);
  slice.forEachTask((from, end, done) => [
    slice.spend(STRIDE),
    set(start, from),
    loop((again) => [
      seek(bitmap, from, end, 0, scratch),
      brIf(done, geU(from, end)),
      when(gtU(sub(from, start), STRIDE), slice.push(from, end), br(done)),
      set(runEnd, from),
      seek(bitmap, runEnd, end, -1, scratch),
      set(size, sub(select(ltU(runEnd, end), runEnd, end), from)),
      set(to, load(next)),
      when(ne(to, from), copyBytes(to, from, size, scratch), store(next, 4, add(load(next, 4), size))),
      store(next, 0, add(to, size)),
      increase(from, size),
      br(again),
    ]),
  ]);
}
