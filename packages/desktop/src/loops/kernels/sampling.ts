// Kernels that read a source through an affine transform. Columns and rows count from the origin of `Setting.transform`.
import {
  add,
  and,
  block,
  brIf,
  type Code,
  eq,
  type Expr,
  i64,
  increase,
  lane,
  load,
  type Local,
  loop,
  br,
  ltU,
  mul,
  Op,
  op,
  or,
  set,
  shl,
  shrU,
  shuffle,
  store,
  sub,
  Type,
  v128,
  when,
  whileLoop,
} from '@tazza/wasm';
import { Colors } from './colors.ts';
import type { Format } from './formats.ts';
import { Lanes, type Value } from './lanes.ts';
import { loadPixel, loadPixels } from './pixel-access.ts';
import { Setting, Table } from './scratch.ts';

/** Fills `Table.row` with premultiplied ARGB. It reads only between the settings' least and most x and y. */
export type Sampler = (column: number, row: number, count: number, sourceRow: number, sourceScan: number) => void;

/** Steps from a column until that falls inside a source of that size, or is `end`. Gives where it stopped. */
export type EdgeFinder = (
  column: number,
  row: number,
  end: number,
  step: number,
  width: number,
  height: number,
) => number;

/** How many samples across: for the nearest neighbour, and for bilinear and bicubic interpolation. */
export type Taps = 1 | 2 | 4;

/** By the type of an `AffineTransformOp`. */
export const TAPS: readonly (Taps | undefined)[] = [undefined, 1, 2, 4];

const HALF = 2n ** 31n;

/** One coordinate in the source, with 32 bits of fraction. */
class Position {
  readonly whole: Expr;
  /** Out of 256. */
  readonly fraction: Expr;
  private readonly value: Local;
  private readonly perColumn: Local;

  constructor(code: Code, scratch: number, axis: number, offset: bigint) {
    const [column, row] = code.params;
    const entry = (index: number): Expr => load(scratch + Setting.transform + 8 * (2 * index + axis), 0, Op.I64Load);
    const times = (count: Expr, step: Expr): Expr => op(Op.I64Mul, op(Op.I64ExtendI32S, count), step);
    [this.value, this.perColumn] = [code.local(Type.I64), code.local(Type.I64)];
    const terms = [times(column, this.perColumn), times(row, entry(2)), i64(offset)];
    code.emit(set(this.perColumn, entry(1)));
    code.emit(
      set(
        this.value,
        terms.reduce<Expr>((sum, term) => op(Op.I64Add, sum, term), entry(0)),
      ),
    );
    this.whole = op(Op.I32WrapI64, op(Op.I64ShrS, this.value, i64(32n)));
    this.fraction = shrU(op(Op.I32WrapI64, this.value), 24);
  }

  advance(columns: Expr): Expr {
    return set(this.value, op(Op.I64Add, this.value, op(Op.I64Mul, op(Op.I64ExtendI32S, columns), this.perColumn)));
  }
}

export function writeEdgeFinder(code: Code, scratch: number): void {
  const [column, , end, step, width, height] = code.params;
  const [x, y] = [0, 1].map((axis) => new Position(code, scratch, axis, 0n));
  const search = block((found) => [
    loop((again) => [
      brIf(found, eq(column, end)),
      brIf(found, and(ltU(x.whole, width), ltU(y.whole, height))),
      increase(column, step),
      x.advance(step),
      y.advance(step),
      br(again),
    ]),
  ]);
  code.emitAll([search, column]);
}

/** Out of 256, from the first tap to the last. */
function weightsOf(fraction: Expr, taps: Taps, scratch: number): Expr[] {
  if (taps === 2) return [sub(256, fraction), fraction];
  const distances = [add(256, fraction), fraction, sub(256, fraction), sub(512, fraction)];
  return distances.map((distance) => load(add(scratch + Table.cubic, shl(distance, 2))));
}

/** Out of 256: for each two rows, their weights in the halves of every lane. */
function pairedWeights(v: Lanes, weights: Expr[]): Value[] {
  return [0, 2]
    .slice(0, weights.length / 2)
    .map((i) => v.uniform(or(and(weights[i], 0xffff), shl(weights[i + 1], 16))));
}

/** Each row has a sample in each lane. They are turned so that the lanes are one column's four components. */
function interpolated(v: Lanes, rows: Value[], across: Expr[], down: Expr[]): Expr {
  const terms = pairedWeights(v, down).map((weights, pair) => {
    const [upper, lower] = rows.slice(2 * pair);
    const halves = [0, 8].slice(0, across.length / 2).map((from) => {
      const picks = Array.from({ length: 16 }, (_, i) => from + (i >> 1) + 16 * (i & 1));
      return v.keep(shuffle(upper, lower, picks));
    });
    return halves
      .flatMap((half) => [op(Op.I16x8ExtendLowI8x16U, half), op(Op.I16x8ExtendHighI8x16U, half)])
      .map((components): Value => v.keep(op(Op.I32x4DotI16x8S, components, weights)));
  });
  const columns = terms.reduce((a, b) => a.map((term, i) => v.add(term, b[i])));
  const sum = columns.reduce((total, column, i) => v.add(total, v.mul(column, v.uniform(across[i]))), 2 ** 15);
  let result = v.sar(sum, 16);
  // A cubic overshoots. No colour may exceed the alpha, and narrowing clamps to a byte.
  if (across.length === 4) result = v.min(result, v.uniform(lane(result, 3)));
  const shorts = v.keep(op(Op.I16x8NarrowI32x4S, result, result));
  return lane(op(Op.I8x16NarrowI16x8U, shorts, shorts), 0);
}

export function writeSampler(code: Code, scratch: number, source: Format, taps: Taps): void {
  const [, , count, sourceRow, sourceScan] = code.params;
  const [l, v] = [new Lanes(code, false), new Lanes(code, true)];
  const setting = (name: keyof typeof Setting): Local => l.keep(load(scratch + Setting[name]));
  const tables = { palette: setting('sourcePalette'), inverse: 0 };
  const [minX, maxX, minY, maxY] = (['minX', 'maxX', 'minY', 'maxY'] as const).map(setting);
  // Between samples, a pixel's colour lies at its centre.
  const [x, y] = [0, 1].map((axis) => new Position(code, scratch, axis, taps === 1 ? 0n : -HALF));
  const out = l.keep(scratch + Table.row);

  const premultiplied = (lanes: Lanes, pixels: Value): Value => {
    const argb = source.decode(lanes, pixels, tables);
    if (source.alpha === 'none') return lanes.or(argb, 0xff000000 | 0);
    return source.alpha === 'straight' ? new Colors(lanes, scratch).convertArgb(argb, 'premultiplied') : argb;
  };
  /** Four neighbours from each row. At an edge, the last is repeated. */
  const fetch = (rows: Value[], left: Value): Value[] => {
    const fetched = rows.map(() => code.local(Type.V128));
    const together = (): void =>
      rows.forEach((row, i) => code.emit(set(fetched[i], loadPixels(v, source.bits, row, left))));
    const singly = (): void => {
      const columns = v.min(v.max(v.add(v.uniform(left), v.keep(v128(0, 1, 2, 3))), v.uniform(minX)), v.uniform(maxX));
      const gather = (row: Value): Value => v.each(columns, (column) => loadPixel(source.bits, row, column));
      rows.forEach((row, i) => code.emit(set(fetched[i], gather(row))));
    };
    const isInside = l.and(l.less(l.add(minX, -1), left), l.less(left, l.add(maxX, -2)));
    code.emit(source.bits < 8 ? singly : block((done) => [when(isInside, together, br(done)), singly]));
    return fetched;
  };
  const sample = (): Expr => {
    const first = ({ whole }: Position, min: Local): Value => l.keep(add(add(whole, min), taps === 4 ? -1 : 0));
    const [left, top] = [first(x, minX), first(y, minY)];
    const rows = Array.from({ length: taps }, (_, i) =>
      l.keep(add(sourceRow, mul(l.min(l.max(l.add(top, i), minY), maxY), sourceScan))),
    );
    if (taps === 1) return premultiplied(l, l.keep(loadPixel(source.bits, rows[0], l.min(l.max(left, minX), maxX))));
    const samples = fetch(rows, left).map((pixels) => premultiplied(v, pixels));
    return interpolated(v, samples, weightsOf(x.fraction, taps, scratch), weightsOf(y.fraction, taps, scratch));
  };
  const writePixel = (): void => void code.emit(store(out, 0, sample()));
  code.emit(whileLoop(count, writePixel, x.advance(1), y.advance(1), increase(out, 4), increase(count, -1)));
}
