// `Math.fma` and `drem`, which Wasm lacks, from exact products and sums. The method for the first is Boldo and
// Melquiond's (2008): with one sum rounded to odd, the last rounding is the only one that shows.
import {
  and,
  bind,
  eqz,
  type Expr,
  f64,
  i64,
  ifElse,
  type Local,
  Op,
  op,
  or,
  select,
  seq,
  Type,
  when,
} from '@tazza/wasm';

const plus = (a: Expr, b: Expr): Expr => op(Op.F64Add, a, b);
const minus = (a: Expr, b: Expr): Expr => op(Op.F64Sub, a, b);
const times = (a: Expr, b: Expr): Expr => op(Op.F64Mul, a, b);
const isBelow = (a: Expr, b: Expr): Expr => op(Op.F64Lt, op(Op.F64Abs, a), op(Op.F64Abs, b));
const named = (value: Expr, body: (local: Local) => Expr): Expr => bind(value, (local) => [body(local)], Type.F64);

type Pair = (rounded: Local, error: Local) => Expr;

/** Knuth's exact sum. */
function exactSum(a: Expr, b: Expr, then: Pair): Expr {
  return named(plus(a, b), (sum) =>
    named(minus(sum, a), (fromB) => named(plus(minus(a, minus(sum, fromB)), minus(b, fromB)), (e) => then(sum, e))),
  );
}

/** Veltkamp's split into two halves of 26 bits. */
function split(value: Expr, then: Pair): Expr {
  return named(times(value, f64(2 ** 27 + 1)), (scaled) =>
    named(minus(scaled, minus(scaled, value)), (high) => named(minus(value, high), (low) => then(high, low))),
  );
}

/** Dekker's error of a product. */
function productError(a: Expr, b: Expr, product: Expr): Expr {
  return split(a, (aHigh, aLow) =>
    split(b, (bHigh, bLow) =>
      [times(aHigh, bLow), times(aLow, bHigh), times(aLow, bLow)].reduce(plus, minus(times(aHigh, bHigh), product)),
    ),
  );
}

function sumRoundedToOdd(a: Expr, b: Expr): Expr {
  return exactSum(a, b, (sum, error) => {
    const bits = op(Op.I64ReinterpretF64, sum);
    // Towards zero, and then the last bit set.
    const isTooLarge = op(Op.I64ShrU, op(Op.I64Xor, bits, op(Op.I64ReinterpretF64, error)), i64(63n));
    const odd = op(Op.F64ReinterpretI64, op(Op.I64Or, op(Op.I64Sub, bits, isTooLarge), i64(1n)));
    return select(isBelow(f64(0), error), odd, sum);
  });
}

/** A product of floats is exact as a double. */
export function fmaFloat(a: Expr, b: Expr, c: Expr): Expr {
  const [x, y, z] = [a, b, c].map((value) => op(Op.F64PromoteF32, value));
  return op(Op.F32DemoteF64, sumRoundedToOdd(times(x, y), z));
}

/** `fail` runs near the ends of the range, where a step could overflow or underflow. */
export function fmaDouble(a: Expr, b: Expr, c: Expr, fail: Expr): Expr {
  return named(times(a, b), (product) => {
    const fits = [a, b, c, product].map((value) => isBelow(value, f64(2 ** 990))).reduce(and);
    const exact = named(productError(a, b, product), (low) =>
      exactSum(c, product, (sum, error) => plus(sum, sumRoundedToOdd(error, low))),
    );
    const hasZero = or(op(Op.F64Eq, a, f64(0)), op(Op.F64Eq, b, f64(0)));
    const checked = seq(when(eqz(and(fits, isBelow(f64(2 ** -900), product))), fail), exact);
    return ifElse(hasZero, plus(product, c), checked, Type.F64);
  });
}

/** JVMS 6.5 `drem`. `otherwise` gives it where the quotient is not exact as an integer, or a step could leave the range. */
export function remainder(dividend: Local, divisor: Local, otherwise: Expr): Expr {
  return named(op(Op.F64Abs, dividend), (a) =>
    named(op(Op.F64Abs, divisor), (b) =>
      named(op(Op.F64Trunc, op(Op.F64Div, a, b)), (quotient) => {
        const fits = [isBelow(quotient, f64(2 ** 52)), isBelow(f64(2 ** -900), b), isBelow(b, f64(2 ** 900))];
        const rest = named(times(quotient, b), (product) =>
          minus(minus(a, product), productError(quotient, b, product)),
        );
        // The division may have rounded up to the next integer.
        const corrected = named(rest, (r) => ifElse(op(Op.F64Lt, r, f64(0)), plus(r, b), r, Type.F64));
        return ifElse(fits.reduce(and), op(Op.F64Copysign, corrected, dividend), otherwise, Type.F64);
      }),
    ),
  );
}
