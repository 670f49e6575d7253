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
  set,
  shl,
  shrU,
  shuffle,
  store,
  sub,
  Type,
  v128,
  whileLoop,
} from '@tazza/wasm';
import { Colors } from './colors.ts';
import type { Format } from './formats.ts';
import { Lanes, type Value } from './lanes.ts';
import { loadPixel } from './pixel-access.ts';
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

/** Here the lanes are the four components of one pixel. */
function interpolated(code: Code, samples: Value[][], weights: Expr[][], isClamped: boolean): Expr {
  const v = new Lanes(code, true);
  const [across, down] = weights.map((list) => list.map((weight) => v.uniform(weight)));
  const spread = (argb: Value): Value =>
    v.keep(op(Op.I32x4ExtendLowI16x8U, op(Op.I16x8ExtendLowI8x16U, op(Op.I32x4Splat, argb))));
  // With one factor's top half zero, this is a product of 16 bits by 16.
  const times = (components: Value, weight: Value): Value => v.keep(op(Op.I32x4DotI16x8S, components, weight));
  const rows = samples.map((row) => row.map((argb, i) => times(spread(argb), across[i])).reduce((a, b) => v.add(a, b)));
  let result = v.sar(
    rows.reduce<Value>((sum, row, i) => v.add(sum, v.mul(row, down[i])), 2 ** 15),
    16,
  );
  if (isClamped) {
    const inRange = v.min(v.max(result, 0), 255);
    result = v.min(inRange, v.uniform(lane(inRange, 3)));
  }
  return lane(shuffle(result, v128(0, 0, 0, 0), [0, 4, 8, 12, ...new Array<number>(12).fill(0)]), 0);
}

export function writeSampler(code: Code, scratch: number, source: Format, taps: Taps): void {
  const [, , count, sourceRow, sourceScan] = code.params;
  const l = new Lanes(code, false);
  const colors = new Colors(l, scratch);
  const setting = (name: keyof typeof Setting): Local => l.keep(load(scratch + Setting[name]));
  const tables = { palette: setting('sourcePalette'), inverse: 0 };
  const ranges = [
    [setting('minX'), setting('maxX')],
    [setting('minY'), setting('maxY')],
  ];
  // Between samples, a pixel's colour lies at its centre.
  const positions = [0, 1].map((axis) => new Position(code, scratch, axis, taps === 1 ? 0n : -HALF));
  const out = l.keep(scratch + Table.row);

  const sample = (row: Value, column: Value): Value => {
    const argb = source.decode(l, l.keep(loadPixel(source.bits, row, column)), tables);
    if (source.alpha === 'none') return l.or(argb, 0xff000000 | 0);
    return source.alpha === 'straight' ? colors.convertArgb(argb, 'premultiplied') : argb;
  };
  const writePixel = (): void => {
    const [columns, rows] = positions.map(({ whole }, axis) => {
      const [min, max] = ranges[axis];
      const first = l.keep(add(add(whole, min), taps === 4 ? -1 : 0));
      return Array.from({ length: taps }, (_, i) => l.min(l.max(l.add(first, i), min), max));
    });
    const samples = rows
      .map((row) => l.keep(add(sourceRow, mul(row, sourceScan))))
      .map((row) => columns.map((column) => sample(row, column)));
    const weights = positions.map(({ fraction }) => weightsOf(fraction, taps, scratch));
    code.emit(store(out, 0, taps === 1 ? samples[0][0] : interpolated(code, samples, weights, taps === 4)));
  };
  const advances = positions.map((position) => position.advance(1));
  code.emit(whileLoop(count, writePixel, ...advances, increase(out, 4), increase(count, -1)));
}
