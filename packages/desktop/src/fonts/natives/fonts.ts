import { Host } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { assetsOf } from '../../assets.ts';
import type { Face, FaceMetrics } from '../face.ts';
import { HarfBuzz } from '../harfbuzz.ts';
import type { Kerning } from '../kerning.ts';
import type { Strike } from '../strike.ts';
import { type Cached, TableCache } from '../table-cache.ts';

/** The context of every strike that draws nothing. */
export const NULL_CONTEXT = 1n;

/** A font as the scaler sees it. */
export interface Scaler extends Cached<Face> {
  isType1: boolean;
  /** Of the face in its collection. */
  index: number;
  fileSize: number;
  metrics?: FaceMetrics;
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
  readonly layoutFaces = new Map<bigint, Cached<LayoutFace>>();
  readonly harfBuzz: HarfBuzz;
  readonly cache: TableCache;
  #last = NULL_CONTEXT;

  constructor(vm: Runtime) {
    const { memoryQuota } = vm.provided(Host);
    this.cache = new TableCache(memoryQuota);
    this.harfBuzz = new HarfBuzz(() => assetsOf(vm).read('harfbuzz.wasm'), memoryQuota);
  }

  add<T>(table: Map<bigint, T>, entry: T): bigint {
    table.set(++this.#last, entry);
    return this.#last;
  }

  remove(table: Map<bigint, Cached<unknown>>, id: bigint): void {
    this.cache.drop(table.get(id));
    table.delete(id);
  }
}
