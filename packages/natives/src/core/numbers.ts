import { type NativeTable, readSlot, type Runtime, type Value } from '@tazza/runtime';

/** The argument's bits, read from the frame: a NaN may lose its payload in a JavaScript number. */
function argumentAs(descriptor: string): (vm: Runtime) => Value {
  return ({ memory, thread: { stack } }) => readSlot(memory, stack.fpOf(stack.top), descriptor);
}

/** The remainder of IEEE 754, whose quotient is rounded to the nearest integer, and to the even one in a tie. */
export function ieeeRemainder(dividend: number, divisor: number): number {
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

/** V8 computes these with fdlibm, which is what `StrictMath` specifies. Its `pow` differs, but that is no native. */
const FDLIBM = [
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'sinh',
  'cosh',
  'tanh',
  'log',
  'log10',
  'log1p',
  'expm1',
  'sqrt',
] as const;

export const numberNatives: NativeTable = {
  'java/lang/Float': { floatToRawIntBits: argumentAs('I'), intBitsToFloat: argumentAs('F') },
  'java/lang/Double': { doubleToRawLongBits: argumentAs('J'), longBitsToDouble: argumentAs('D') },
  'java/lang/StrictMath': {
    ...Object.fromEntries(FDLIBM.map((name) => [name, (_: Runtime, x: number) => Math[name](x)])),
    atan2: (_, y: number, x: number) => Math.atan2(y, x),
    IEEEremainder: (_, x: number, y: number) => ieeeRemainder(x, y),
  },
  'java/util/concurrent/atomic/AtomicLong': { VMSupportsCS8: () => true },
};
