// `AffineTransformOp`. Where all of a pixel's samples exist, a kernel works in fixed point. Along the edges, the outermost
// samples are repeated, and the arithmetic is in floating point.
import { Header } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { add, type Code, increase, lane, load, mul, Op, shl, v128, whileLoop } from '@tazza/wasm';
import { Kernels } from '../loops/kernels/kernels.ts';
import { Lanes, type Value } from '../loops/kernels/lanes.ts';
import { loadPixel, storePixels } from '../loops/kernels/pixel-access.ts';
import type { Taps } from '../loops/kernels/sampling.ts';
import { type Affine, ONE, type Run, type Runs, runsOf } from './affine-rows.ts';
import { eachRow, type Plane, type Shape } from './planes.ts';
import { clamped, loadSamples, signed } from './samples.ts';

/** Positions would overflow in a larger source. */
const LARGEST_SIDE = 2 ** 15 - 1;

/** It reads no pixel beyond `maxX` and `maxY`. `weights` is the address of four `int`s for each fraction. */
type RunKernel = (
  to: number,
  count: number,
  x: number,
  y: number,
  stepX: number,
  stepY: number,
  origin: number,
  scan: number,
  maxX: number,
  maxY: number,
  weights: number,
) => void;

/** How many bits of a position's fraction pick the weights of a bicubic filter. */
const fractionBits = (sampleBytes: number): number => 7 + sampleBytes;

/** Catmull and Rom's, for the middle of one of the steps of a fraction. */
function cubicWeights(step: number, sampleBytes: number): number[] {
  const t = (step + 0.5) / 2 ** fractionBits(sampleBytes);
  const [square, cube] = [t * t, t * t * t];
  return [
    square - 0.5 * cube - 0.5 * t,
    1.5 * cube - 2.5 * square + 1,
    2 * square - 1.5 * cube + 0.5 * t,
    0.5 * cube - 0.5 * square,
  ];
}

function fixedWeights(sampleBytes: number): number[] {
  const round = (weight: number): number =>
    Math.min(Math.trunc(weight * 2 ** (13 + sampleBytes) + Math.sign(weight) / 2), 32767);
  return Array.from({ length: 2 ** fractionBits(sampleBytes) }, (_, step) =>
    cubicWeights(step, sampleBytes).map(round),
  ).flat();
}

/** The lanes are the channels of one pixel. */
function writeRun(code: Code, { channels, sampleBytes }: Shape, taps: Taps): void {
  const [to, count, x, y, stepX, stepY, origin, scan, maxX, maxY, table] = code.params;
  const [s, l] = [new Lanes(code, false), new Lanes(code, channels > 1)];
  const bits = 8 * sampleBytes;
  // Products of shorts leave room for a bit less of fraction.
  const precision = taps === 2 && sampleBytes === 2 ? 15 : 16;
  const position = [x, y].map((value) => s.keep(s.sar(value, 16 - precision)));
  const steps = [stepX, stepY].map((step) => (precision === 16 ? step : s.sar(s.add(step, 1), 1)));

  const pixelAt = (address: Value): Value => {
    if (channels === 1 || channels === 4) return loadSamples(l, sampleBytes, address);
    return signed(
      l,
      sampleBytes,
      l.each(l.keep(v128(0, 1, channels - 1, 0)), (channel) => loadPixel(bits, address, channel)),
    );
  };
  const bilinear = ([top, bottom]: Value[][]): Value => {
    const [across, down] = position.map((value) => l.uniform(s.and(value, 2 ** precision - 1)));
    const between = (a: Value, b: Value, share: Value): Value =>
      l.add(a, l.sar(l.add(l.mul(share, l.sub(b, a)), 2 ** (precision - 1)), precision));
    return between(between(top[0], bottom[0], down), between(top[1], bottom[1], down), across);
  };
  const bicubic = (rows: Value[][]): Value => {
    const [across, down] = position.map((value) => {
      const at = s.keep(add(table, shl(s.bits(value, 16 - fractionBits(sampleBytes), fractionBits(sampleBytes)), 4)));
      return [0, 4, 8, 12].map((offset) => l.uniform(load(at, offset)));
    });
    const weigh = (values: Value[], weights: Value[]): Value =>
      values.map((value, i) => l.mul(value, weights[i])).reduce((a, b) => l.add(a, b));
    const [first, second] = sampleBytes === 1 ? [12, 16] : [15, 15];
    const sum = weigh(
      rows.map((row) => l.sar(weigh(row, across), first)),
      down,
    );
    return clamped(l, sampleBytes, l.sar(l.add(sum, 2 ** (second - 1)), second));
  };
  const writePixel = (): void => {
    const [column, row] = position.map((value, axis) =>
      s.min(s.max(s.sub(s.sar(value, precision), taps === 4 ? 1 : 0), 0), s.sub([maxX, maxY][axis], taps - 1)),
    );
    const corner = s.keep(add(add(origin, mul(row, scan)), mul(column, channels * sampleBytes)));
    const range = Array.from({ length: taps }, (_, i) => i);
    const samples = range.map((j) =>
      range.map((i) => pixelAt(s.keep(add(add(corner, mul(scan, j)), i * channels * sampleBytes)))),
    );
    const result = taps === 1 ? samples[0][0] : taps === 2 ? bilinear(samples) : bicubic(samples);
    if (channels === 1 || channels === 4) return storePixels(l, bits, to, 0, result);
    for (let i = 0; i < channels; i++) storePixels(s, bits, to, i, s.keep(lane(result, i, Op.I32x4ExtractLane)));
  };
  const advances = position.map((value, axis) => increase(value, steps[axis]));
  code.emit(whileLoop(count, writePixel, ...advances, increase(to, channels * sampleBytes), increase(count, -1)));
}

/** Does the columns from `first` up to `end` of a run whose positions are measured from the corner of a pixel. */
function blendAtEdge(
  source: Plane,
  to: Uint8Array | Int16Array,
  { stepX, stepY }: Runs,
  run: Run,
  first: number,
  end: number,
  taps: Taps,
): void {
  const { channels, sampleBytes } = source;
  const weightsOf = (position: number): number[] => {
    const fraction = position & (ONE - 1);
    if (taps === 2) return [1 - fraction / ONE, fraction / ONE];
    return cubicWeights(fraction >> (16 - fractionBits(sampleBytes)), sampleBytes).map(Math.fround);
  };
  const near = (position: number, tap: number, size: number): number =>
    Math.min(Math.max((position >> 16) + tap + 1 - taps / 2, 0), size - 1);
  for (let column = first; column < end; column++) {
    const x = run.x + stepX * (column - run.first) - ONE / 2;
    const y = run.y + stepY * (column - run.first) - ONE / 2;
    const [across, down] = [weightsOf(x), weightsOf(y)];
    const rows = down.map((_, tap) => source.row(near(y, tap, source.height)));
    for (let channel = 0; channel < channels; channel++) {
      let sum = 0;
      for (let j = 0; j < taps; j++) {
        let inRow = 0;
        for (let i = 0; i < taps; i++) inRow += rows[j][near(x, i, source.width) * channels + channel] * across[i];
        sum += inRow * down[j];
      }
      to[column * channels + channel] =
        taps === 2 ? sum : source.clamp(Math.floor(sampleBytes === 1 ? sum + 0.5 : sum));
    }
  }
}

/** What no pixel of the source reaches is left as it is. */
export function* transform(vm: Runtime, source: Plane, target: Plane, affine: Affine, taps: Taps): Task<boolean> {
  const { width, height, channels, sampleBytes } = source;
  if (
    !source.isLike(target) ||
    Math.max(width, height) > LARGEST_SIDE ||
    affine.a * affine.d - affine.b * affine.c === 0
  )
    return false;
  const inner = runsOf(affine, source, target, (taps - 1) / 2);
  const outer = taps === 1 ? undefined : runsOf(affine, source, target, 0);
  const weights = taps === 4 ? fixedWeights(sampleBytes) : [];
  const table = vm.handle(vm.objects.newArray('[I', weights.length));
  vm.objects.ints(table.object).set(weights);
  const kernel = vm
    .state(Kernels)
    .get<RunKernel>(`affine ${channels}x${sampleBytes} ${taps}`, 11, (code) => writeRun(code, source, taps));
  yield* eachRow(vm, 0, target.height, 2 * target.width * taps * taps, (y) => {
    const [run, whole] = [inner.rows[y], outer?.rows[y]];
    if (run) {
      const { first, end } = run;
      kernel(
        target.at(first, y),
        end - first,
        run.x,
        run.y,
        inner.stepX,
        inner.stepY,
        source.at(0, 0),
        source.scan,
        width - 1,
        height - 1,
        table.object + Header.elements,
      );
    }
    if (!outer || !whole) return;
    blendAtEdge(source, target.row(y), outer, whole, whole.first, run?.first ?? whole.end, taps);
    if (run) blendAtEdge(source, target.row(y), outer, whole, run.end, whole.end, taps);
  });
  return true;
}
