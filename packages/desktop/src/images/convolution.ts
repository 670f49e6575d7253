// `ConvolveOp`, with weights in fixed point.
import { Header } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { add, type Code, increase, leU, load, ltU, mul, set, Type, whileLoop } from '@tazza/wasm';
import { Kernels } from '../loops/kernels/kernels.ts';
import { Lanes } from '../loops/kernels/lanes.ts';
import { storePixels } from '../loops/kernels/pixel-access.ts';
import { eachRow, type Plane } from './planes.ts';
import { clamped, loadSamples } from './samples.ts';

export interface Matrix {
  readonly width: number;
  readonly height: number;
  readonly weights: readonly number[];
}

/** Weights as integers, with `shift` bits of fraction. If `isWide`, a sum may not fit 32 bits. */
interface FixedWeights {
  readonly weights: number[];
  readonly shift: number;
  readonly isWide: boolean;
}

/** `taps` is the address of pairs: where a sample lies from the corner, and its weight. */
type RowKernel = (to: number, corner: number, samples: number, taps: number, tapsEnd: number, shift: number) => void;

/** Turned half round, as convolution wants, and widened to odd sides. */
function centred({ width, height, weights }: Matrix): Matrix {
  const result = { width: width | 1, height: height | 1 };
  const weightAt = (x: number, y: number): number =>
    x < width && y < height ? weights[weights.length - 1 - y * width - x] : 0;
  return {
    ...result,
    weights: Array.from({ length: result.width * result.height }, (_, i) =>
      weightAt(i % result.width, Math.floor(i / result.width)),
    ),
  };
}

/** With as much fraction as the largest sum leaves. Undefined if that is too little. */
function toFixed(weights: readonly number[], sampleBytes: number): FixedWeights | undefined {
  const exponent = (value: number): number => {
    const rough = Math.floor(Math.log2(value));
    return 2 ** rough > value ? rough - 1 : rough;
  };
  const total = (values: readonly number[], sign: number): number =>
    values.reduce((sum, value) => sum + Math.max(sign * value, 0), 0);
  // A byte is never negative, so its sums go only one way or the other.
  const reach = (values: readonly number[]): number =>
    sampleBytes === 1 ? Math.max(total(values, 1), total(values, -1)) : total(values, 1) + total(values, -1);
  const largest = (values: readonly number[]): number =>
    values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const room =
    sampleBytes === 1
      ? 30 - exponent(reach(weights))
      : 31 - Math.max(exponent(reach(weights)), exponent(largest(weights)) + 1);
  if (!(room > 16 && room < Infinity)) return undefined;
  const scale = Math.min(room, 31);
  if (scale < 31 && weights.length > 2 ** (scale - (sampleBytes === 1 ? 12 : 25)))
    return { weights: weights.map((weight) => Math.trunc(weight * 2 ** scale)), shift: scale, isWide: true };
  const shift = scale - 8 * sampleBytes;
  const rounded = weights.map((weight) => Math.trunc(weight * 2 ** shift + (weight > 0 ? 0.5 : -0.5)));
  const overflows =
    sampleBytes === 1 ? reach(rounded) >= 2 ** 23 : reach(rounded) >= 2 ** 16 || largest(rounded) >= 2 ** 15;
  return {
    weights: overflows ? weights.map((weight) => Math.trunc(weight * 2 ** shift)) : rounded,
    shift,
    isWide: false,
  };
}

/** Channels need no care: a sample's neighbours are the same distance away in each. */
function writeRow(code: Code, sampleBytes: number): void {
  const [to, corner, count, taps, tapsEnd, shift] = code.params;
  const [done, tap] = [code.local(Type.I32), code.local(Type.I32)];
  for (const l of [new Lanes(code, true), new Lanes(code, false)]) {
    const writeSamples = (): void => {
      const sum = l.keep(l.expr(0));
      const addTap = (): void => {
        const samples = loadSamples(l, sampleBytes, add(add(corner, load(tap)), mul(done, sampleBytes)));
        code.emit(set(sum, l.add(sum, l.mul(samples, l.uniform(load(tap, 4))))));
      };
      code.emitAll([set(tap, taps), whileLoop(ltU(tap, tapsEnd), addTap, increase(tap, 8))]);
      storePixels(l, 8 * sampleBytes, to, done, clamped(l, sampleBytes, l.sar(sum, shift)));
    };
    const step = l.isVector ? 4 : 1;
    code.emit(whileLoop(leU(add(done, step), count), writeSamples, increase(done, step)));
  }
}

/** The same in double precision, for weights that need more than 32 bits leave them. */
function wideRow({ memory: { u8, i16, i32 } }: Runtime, plane: Plane): RowKernel {
  const { sampleBytes } = plane;
  const samples = sampleBytes === 1 ? u8 : i16;
  return (to, corner, count, taps, tapsEnd, shift) => {
    for (let i = 0; i < count; i++) {
      let sum = 0;
      for (let tap = taps / 4; tap < tapsEnd / 4; tap += 2)
        sum += samples[(corner + i32[tap]) / sampleBytes + i] * i32[tap + 1];
      samples[to / sampleBytes + i] = plane.clamp(Math.floor(sum / 2 ** shift));
    }
  };
}

/** Along one axis, the part that two planes share when their centres meet, and the part of that which the matrix fits. */
function overlap(
  sourceSize: number,
  targetSize: number,
  reach: number,
): { source: number; target: number; size: number; first: number; end: number } {
  const excess = sourceSize - targetSize;
  const [source, size] = [Math.max((excess + 1) >> 1, 0), Math.min(sourceSize, targetSize)];
  const first = Math.min(Math.max(reach - source, 0), size);
  const end = Math.max(size - Math.min(Math.max(reach + source - excess, 0), reach), first);
  return { source, target: Math.max(-excess >> 1, 0), size, first, end };
}

/** Where the matrix does not fit, the source is copied if `keepsEdges`, and else the target is cleared. */
export function* convolve(
  vm: Runtime,
  source: Plane,
  target: Plane,
  given: Matrix,
  keepsEdges: boolean,
): Task<boolean> {
  const { sampleBytes, pixelBytes, channels } = source;
  const matrix = centred(given);
  const fixed = toFixed(matrix.weights, sampleBytes);
  if (!fixed || !source.isLike(target)) return false;
  const pairs = fixed.weights.flatMap((weight, i) =>
    weight === 0 ? [] : [Math.floor(i / matrix.width) * source.scan + (i % matrix.width) * pixelBytes, weight],
  );
  const taps = vm.handle(yield* vm.objects.allocateArray('[I', pairs.length));
  vm.objects.ints(taps.object).set(pairs);
  const kernel = fixed.isWide
    ? wideRow(vm, source)
    : vm.state(Kernels).get<RowKernel>(`convolve ${sampleBytes}`, 6, (code) => writeRow(code, sampleBytes));
  const [reachX, reachY] = [matrix.width >> 1, matrix.height >> 1];
  const [xs, ys] = [overlap(source.width, target.width, reachX), overlap(source.height, target.height, reachY)];
  yield* eachRow(vm, 0, ys.size, (xs.size * channels * pairs.length) / 4 + 64, (y) => {
    const { u8 } = vm.memory;
    const [from, to] = [source.at(xs.source, ys.source + y), target.at(xs.target, ys.target + y)];
    if (keepsEdges) u8.copyWithin(to, from, from + xs.size * pixelBytes);
    else u8.fill(0, to, to + xs.size * pixelBytes);
    if (y < ys.first || y >= ys.end) return;
    const corner = source.at(xs.source + xs.first - reachX, ys.source + y - reachY);
    const first = taps.object + Header.elements;
    kernel(
      to + xs.first * pixelBytes,
      corner,
      (xs.end - xs.first) * channels,
      first,
      first + 4 * pairs.length,
      fixed.shift,
    );
  });
  return true;
}
