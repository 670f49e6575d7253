// Loads and stores of pixels. `row` is an address, and `x` counts pixels from it.
import { add, and, type Expr, lane, load, mul, Op, op, or, shl, shrU, shuffle, store, sub, xor } from '@tazza/wasm';
import type { Lanes, Value } from './lanes.ts';

const SCALAR_LOADS: Record<number, Op> = { 8: Op.I32Load8U, 16: Op.I32Load16U, 32: Op.I32Load };
const SCALAR_STORES: Record<number, Op> = { 8: Op.I32Store8, 16: Op.I32Store16, 32: Op.I32Store };
const BYTES = Array.from({ length: 16 }, (_, index) => index);

function addressOf(bits: number, row: Expr, x: Expr): Expr {
  return add(row, bits < 8 ? shrU(x, Math.log2(8 / bits)) : mul(x, bits / 8));
}

/** The first pixel of a byte is in its top bits. */
function shiftOf(bits: number, x: Expr): Expr {
  return sub(8 - bits, and(mul(x, bits), 7));
}

export function loadPixel(bits: number, row: Expr, x: Expr): Expr {
  const at = addressOf(bits, row, x);
  if (bits < 8) return and(shrU(load(at, 0, Op.I32Load8U), shiftOf(bits, x)), 2 ** bits - 1);
  if (bits === 24) return or(load(at, 0, Op.I32Load16U), shl(load(at, 2, Op.I32Load8U), 16));
  return load(at, 0, SCALAR_LOADS[bits]);
}

/** As many neighbours as there are lanes. Pixels of under a byte come only one at a time. */
export function loadPixels(l: Lanes, bits: number, row: Expr, x: Expr): Value {
  if (!l.isVector) return l.keep(loadPixel(bits, row, x));
  const at = addressOf(bits, row, x);
  if (bits === 32) return l.keep(load(at, 0, Op.V128Load));
  if (bits === 16) return l.keep(load(at, 0, Op.V128Load16x4U));
  if (bits === 8) return l.keep(op(Op.I32x4ExtendLowI16x8U, op(Op.I16x8ExtendLowI8x16U, op(Op.I32x4Splat, load(at)))));
  const picks = [0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 16, 0, 17, 18, 19, 0];
  const spread = shuffle(op(Op.I64x2Splat, load(at, 0, Op.I64Load)), op(Op.I32x4Splat, load(at, 8)), picks);
  return l.and(l.keep(spread), 0xffffff);
}

export function storePixels(l: Lanes, bits: number, row: Expr, x: Expr, pixels: Value): void {
  const { code } = l;
  const at = addressOf(bits, row, x);
  const value = l.expr(pixels);
  if (!l.isVector) {
    if (bits < 8) {
      const changed = shl(and(xor(loadPixel(bits, row, x), value), 2 ** bits - 1), shiftOf(bits, x));
      code.emit(store(at, 0, xor(load(at, 0, Op.I32Load8U), changed), Op.I32Store8));
    } else if (bits === 24) {
      code.emitAll([store(at, 0, value, Op.I32Store16), store(at, 2, shrU(value, 16), Op.I32Store8)]);
    } else {
      code.emit(store(at, 0, value, SCALAR_STORES[bits]));
    }
  } else if (bits === 32) {
    code.emit(store(at, 0, value, Op.V128Store));
  } else {
    const size = bits / 8;
    const picks = BYTES.map((index) => (4 * Math.floor(index / size) + (index % size)) % 16);
    const packed = l.keep(shuffle(value, value, picks));
    if (size > 1) code.emit(store(at, 0, lane(packed, 0, Op.I64x2ExtractLane), Op.I64Store));
    if (size !== 2) code.emit(store(at, 4 * (size - 1), lane(packed, size - 1)));
  }
}
