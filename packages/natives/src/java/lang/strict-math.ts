// Up to JDK 17 these functions are native. StrictMath specifies the results of fdlibm 5.3. V8's Math descends from that,
// and agrees to the bit but for the cases below.
import { libraryClass } from '@tazza/runtime';

/** The remainder of IEEE 754, whose quotient is rounded to the nearest integer, and to the even one in a tie. */
function ieeeRemainder(dividend: number, divisor: number): number {
  const modulus = Math.abs(divisor);
  let rest = Math.abs(dividend % (modulus * 2));
  if (!Number.isFinite(dividend) || !(modulus > 0)) return NaN;
  // Neither doubling the rest nor halving the modulus is exact over the whole range, so each serves one end.
  const compareWithHalf = (): number => (modulus < 1 ? rest * 2 - modulus : rest - modulus / 2);
  if (compareWithHalf() > 0) {
    rest -= modulus;
    if (compareWithHalf() >= 0) rest -= modulus;
  }
  return dividend < 0 || Object.is(dividend, -0) ? -rest : rest;
}

/** V8 makes `exp(1)` exactly `Math.E`. fdlibm's is the next double. */
function cosh(x: number): number {
  const e = Math.E + 2 * Number.EPSILON;
  return Math.abs(x) === 1 ? 0.5 * e + 0.5 / e : Math.cosh(x);
}

/** V8 answers `x` below 2^-28, where fdlibm goes on computing down to 2^-55. */
function tanh(x: number): number {
  const size = Math.abs(x);
  if (!(size >= 2 ** -55 && size < 2 ** -28)) return Math.tanh(x);
  const t = Math.expm1(-2 * size);
  return Math.sign(x) * (-t / (t + 2));
}

function highWord(x: number): number {
  return new Int32Array(Float64Array.of(Math.abs(x)).buffer)[1];
}

/** Just left of the vertical, fdlibm answers the double above π/2. */
function atan2(y: number, x: number): number {
  const isSteep = x < 0 && Number.isFinite(y) && (highWord(y) - highWord(x)) >> 20 > 60;
  return isSteep ? Math.sign(y) * (Math.PI / 2 + Number.EPSILON) : Math.atan2(y, x);
}

export const strictMathMethods = libraryClass('java/lang/StrictMath', {
  'static sin(D)D': { pure: Math.sin },
  'static cos(D)D': { pure: Math.cos },
  'static tan(D)D': { pure: Math.tan },
  'static asin(D)D': { pure: Math.asin },
  'static acos(D)D': { pure: Math.acos },
  'static atan(D)D': { pure: Math.atan },
  'static sinh(D)D': { pure: Math.sinh },
  'static log(D)D': { pure: Math.log },
  'static log10(D)D': { pure: Math.log10 },
  'static log1p(D)D': { pure: Math.log1p },
  'static expm1(D)D': { pure: Math.expm1 },
  'static cosh(D)D': { pure: cosh },
  'static tanh(D)D': { pure: tanh },
  'static atan2(DD)D': { pure: atan2 },
  'static IEEEremainder(DD)D': { pure: ieeeRemainder },
});
