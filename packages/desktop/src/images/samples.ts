// Loads, stores and limits of the samples of a plane, for the kernels of filters.
import type { Expr } from '@tazza/wasm';
import type { Lanes, Value } from '../loops/kernels/lanes.ts';
import { loadPixels } from '../loops/kernels/pixel-access.ts';

/** Shorts are signed, as on HotSpot, even those of gray images. */
export function signed(l: Lanes, sampleBytes: number, value: Value): Value {
  return sampleBytes === 1 ? value : l.sar(l.shl(value, 16), 16);
}

export function loadSamples(l: Lanes, sampleBytes: number, address: Expr): Value {
  return signed(l, sampleBytes, loadPixels(l, 8 * sampleBytes, address, 0));
}

export function clamped(l: Lanes, sampleBytes: number, value: Value): Value {
  return sampleBytes === 1 ? l.min(l.max(value, 0), 255) : l.min(l.max(value, -32768), 32767);
}
