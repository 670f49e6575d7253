// The loop over a rectangle, around what a shader does to each pixel.
import {
  add,
  and,
  block,
  br,
  type Code,
  eqz,
  type Expr,
  increase,
  type Label,
  leU,
  load,
  type Local,
  ltU,
  memoryCopy,
  mul,
  Op,
  op,
  or,
  set,
  shl,
  sub,
  Type,
  when,
  whileLoop,
} from '@tazza/wasm';
import type { Format, Tables } from './formats.ts';
import { Lanes, type Value } from './lanes.ts';
import { loadPixel, loadPixels, storePixels } from './pixel-access.ts';
import { Setting, Table } from './scratch.ts';

/** Rows are addresses and scans are in bytes. The phase is where the first pixel lies in the matrix of the dither. */
export type RectangleKernel = (
  row: number,
  x: number,
  scan: number,
  width: number,
  height: number,
  phaseX: number,
  phaseY: number,
  sourceRow: number,
  sourceX: number,
  sourceScan: number,
  mask: number,
  maskScan: number,
) => void;

export const RECTANGLE_PARAMETERS = 12;

/** The pixels that one round of the loop works on. */
export interface Pixels {
  readonly tables: Tables;
  readonly sourceTables: Tables;
  /** Each of these writes a load. */
  destination(): Value;
  source(): Value;
  /** Out of 255. A mask for an LCD has three for each pixel. */
  coverage(third?: number): Value;
  /** Where the condition holds, the result is that pixel, or else no change. The rest is skipped if it holds for all. */
  settle(condition: Value, pixel?: Value): void;
}

/** What a kernel is generated for. */
export interface Recipe {
  readonly target: Format;
  readonly source?: Format;
  readonly isScaled?: boolean;
  /** For each pixel: 0, 1 or 3. */
  readonly maskBytes: number;
  /** The rule of an `AlphaComposite`. */
  readonly rule: number;
}

export interface Context extends Recipe {
  readonly l: Lanes;
  readonly scratch: number;
  /** The destination's, for a colour that is not dithered. */
  readonly tables: Tables;
  setting(name: keyof typeof Setting): Value;
}

/** Writes what comes before the loop, and gives a function that writes its body and gives the new pixels. */
export type Shader = (context: Context) => (pixels: Pixels) => Value;

/** Whether four pixels can be stored at once. */
export function isVectorTarget({ bits, isDithered, gray }: Format): boolean {
  return bits >= 8 && !isDithered && gray?.max !== 65535;
}

function isVectorizable({ target, source, maskBytes }: Recipe): boolean {
  return isVectorTarget(target) && (source?.bits ?? 8) >= 8 && maskBytes < 3;
}

function constant(code: Code, value: Expr): Local {
  return new Lanes(code, false).keep(value);
}

/** Copies rows whose format is the same on both sides. */
export function writeCopy(code: Code, { bits }: Format): void {
  const [row, x, scan, width, height, , , sourceRow, sourceX, sourceScan] = code.params;
  const bytes = (pixels: Expr): Expr => mul(pixels, bits / 8);
  const copy = memoryCopy(add(row, bytes(x)), add(sourceRow, bytes(sourceX)), bytes(width));
  code.emit(whileLoop(height, copy, increase(row, scan), increase(sourceRow, sourceScan), increase(height, -1)));
}

export function writeRectangle(code: Code, scratch: number, recipe: Recipe, shader: Shader): void {
  const [row, x, scan, width, height, phaseX, phaseY, sourceRow, sourceX, sourceScan, mask, maskScan] = code.params;
  const { target, source, isScaled, maskBytes } = recipe;
  const setting = (name: keyof typeof Setting): Local => constant(code, load(scratch + Setting[name]));
  const tables = { palette: setting('palette'), inverse: setting('inversePalette') };
  const sourceTables = { palette: setting('sourcePalette'), inverse: 0 };
  const column = code.local(Type.I32);
  const dither = add(scratch + Table.dither, or(shl(and(phaseY, 7), 3), and(add(phaseX, column), 7)));
  const scaling = isScaled ? new Scaling(code, setting) : undefined;
  const sourceLine = scaling ? code.local(Type.I32) : sourceRow;

  const loopOf = (l: Lanes): Expr => {
    const shade = shader({ ...recipe, l, scratch, tables, setting: (name) => l.uniform(setting(name)) });
    const count = l.isVector ? 4 : 1;
    const writeBody = (next: Label): void => {
      // Most of an outline's mask is clear, and no shader changes a pixel that is not covered.
      if (l.isVector && maskBytes === 1) {
        const isClear = eqz(op(Op.V128AnyTrue, load(add(mask, column), 0, Op.V128Load)));
        code.emit(when(leU(add(column, 16), width), when(isClear, increase(column, 16 - count), br(next))));
      }
      const settled: [Value, Value | undefined][] = [];
      const destination = (): Value => loadPixels(l, target.bits, row, add(x, column));
      const finish = (pixel: Value | undefined): void => {
        if (pixel === undefined && settled.every(([, other]) => other === undefined)) return;
        const result = settled.reduceRight<Value>(
          (rest, [condition, other]) => l.pick(condition, other ?? destination(), rest),
          pixel ?? destination(),
        );
        storePixels(l, target.bits, row, add(x, column), result);
      };
      const { bits = 0 } = source ?? {};
      const pixels: Pixels = {
        tables: { ...tables, dither },
        sourceTables,
        destination,
        source: () =>
          scaling
            ? l.each(scaling.columns(l, column), (at) => loadPixel(bits, sourceLine, add(sourceX, at)))
            : loadPixels(l, bits, sourceLine, add(sourceX, column)),
        coverage: (third = 0) => (maskBytes === 0 ? 255 : loadPixels(l, 8, mask, add(mul(column, maskBytes), third))),
        settle(condition, pixel) {
          if (condition === 0) return;
          code.emit(when(l.holdsForAll(condition), () => finish(pixel), br(next)));
          if (l.isVector) settled.push([condition, pixel]);
        },
      };
      finish(shade(pixels));
    };
    const hasMore = l.isVector ? leU(add(column, count), width) : ltU(column, width);
    return whileLoop(
      hasMore,
      block((next) => [() => writeBody(next)]),
      increase(column, count),
    );
  };

  const loops = (isVectorizable(recipe) ? [true, false] : [false]).map((isVector) => loopOf(new Lanes(code, isVector)));
  code.emit(
    whileLoop(
      height,
      ...(scaling ? [() => code.emit(set(sourceLine, add(sourceRow, mul(scaling.nextRow(), sourceScan))))] : []),
      set(column, 0),
      ...loops,
      ...(scaling ? [] : [increase(sourceRow, sourceScan)]),
      increase(row, scan),
      increase(mask, maskScan),
      increase(phaseY, 1),
      set(height, sub(height, 1)),
    ),
  );
}

/** Picks the nearest pixels of a scaled source, and none outside it. */
class Scaling {
  private readonly code: Code;
  private readonly shift: Local;
  /** For x and for y: the start, the step, the least and the most. */
  private readonly axes: Local[][];

  constructor(code: Code, setting: (name: keyof typeof Setting) => Local) {
    this.code = code;
    this.shift = setting('shift');
    this.axes = (['X', 'Y'] as const).map((axis) =>
      (['start', 'step', 'min', 'max'] as const).map((name) => setting(`${name}${axis}`)),
    );
  }

  columns(l: Lanes, column: Local): Value {
    const [start, step, min, max] = this.axes[0];
    const position = l.ramp(add(start, mul(column, step)), step);
    return l.min(l.max(l.sar(position, this.shift), l.uniform(min)), l.uniform(max));
  }

  nextRow(): Value {
    const l = new Lanes(this.code, false);
    const [position, step, min, max] = this.axes[1];
    const row = l.min(l.max(l.keep(op(Op.I32ShrS, position, this.shift)), min), max);
    this.code.emit(increase(position, step));
    return row;
  }
}
