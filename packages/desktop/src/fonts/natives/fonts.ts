import { langError, type Task } from '@tazza/loader';
import { collectAndClean, Host, type Quota } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { assetsOf } from '../../assets.ts';
import type { Face } from '../face.ts';
import { HarfBuzz } from '../harfbuzz.ts';
import type { Kerning } from '../kerning.ts';
import type { Strike } from '../strike.ts';

/** The context of every strike that draws nothing. */
export const NULL_CONTEXT = 1n;

export interface Scaler {
  face: Face;
  /** How many bytes of its file it holds. */
  size: number;
}

export interface ScalerContext {
  strike: Strike;
  /** What Java has told the shaper of each glyph's advance, in 16.16. */
  advances: Map<number, number>;
}

/** A font as the shaper sees it. */
export interface LayoutFace {
  /** A file of its tables for layout. */
  file: Uint8Array;
  /** What Java has said of each character, or pair of a character and a variation selector. */
  glyphs: Map<number, number>;
  kerning: Kerning | undefined;
}

/** What one VM holds for its fonts outside its memory, by the numbers that Java takes for pointers. */
export class Fonts {
  readonly scalers = new Map<bigint, Scaler>();
  readonly contexts = new Map<bigint, ScalerContext>();
  readonly layoutFaces = new Map<bigint, LayoutFace>();
  readonly harfBuzz: HarfBuzz;
  readonly quota: Quota;
  #last = NULL_CONTEXT;

  constructor(vm: Runtime) {
    this.quota = vm.provided(Host).memoryQuota;
    this.harfBuzz = new HarfBuzz(() => assetsOf(vm).read('harfbuzz.wasm'), this.quota);
  }

  add<T>(table: Map<bigint, T>, entry: T): bigint {
    table.set(++this.#last, entry);
    return this.#last;
  }
}

/** Counts a font's tables against the limit of a policy. Fonts that have died are disposed of before it fails. */
export function* reserve(vm: Runtime, bytes: number): Task {
  const { quota } = vm.state(Fonts);
  if (bytes > quota.free) yield* collectAndClean(vm);
  if (bytes > quota.free) throw langError('OutOfMemoryError', "a font's tables would pass the VM's limit of memory");
  quota.take(bytes, 'ENOMEM');
}
