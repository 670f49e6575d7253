// Reads one glyph's description from the glyf table.

import { FontError } from '../font-error.ts';
import { ONE } from '../fixed.ts';
import { type Matrix, ON_CURVE, Outline } from '../outline.ts';
import { viewOf } from '../sfnt.ts';

// The flags of a point.
const X_SHORT = 0x02;
const Y_SHORT = 0x04;
const REPEAT = 0x08;
const X_SAME_OR_POSITIVE = 0x10;
const Y_SAME_OR_POSITIVE = 0x20;

// The flags of a component.
const ARGS_ARE_WORDS = 0x01;
export const ARGS_ARE_XY_VALUES = 0x02;
export const ROUND_XY_TO_GRID = 0x04;
const HAS_SCALE = 0x08;
const MORE_COMPONENTS = 0x20;
const HAS_X_AND_Y_SCALE = 0x40;
const HAS_TWO_BY_TWO = 0x80;
const HAS_INSTRUCTIONS = 0x100;
export const USE_MY_METRICS = 0x200;
export const SCALED_COMPONENT_OFFSET = 0x800;

export interface Component {
  glyph: number;
  flags: number;
  /** An offset, or two points to bring together. */
  args: [number, number];
  matrix: Matrix;
}

/** A simple glyph has an outline, and a composite one has components. */
export interface Description {
  xMin: number;
  outline: Outline;
  components: Component[];
  instructions: Uint8Array;
}

export function describe(bytes: Uint8Array): Description {
  const glyph: Description = { xMin: 0, outline: new Outline(), components: [], instructions: new Uint8Array() };
  if (bytes.length === 0) return glyph;
  const view = viewOf(bytes);
  let at = 10;
  const byte = (): number => view.getUint8(at++);
  const word = (): number => view.getInt16((at += 2) - 2);
  const instructions = (): Uint8Array => {
    const length = word() & 0xffff;
    if (at + length > bytes.length) throw new FontError('A glyph ends in its instructions');
    return bytes.subarray(at, (at += length));
  };

  const contours = view.getInt16(0);
  if (contours === 0) return glyph;
  glyph.xMin = view.getInt16(2);

  if (contours < 0) {
    let flags: number;
    do {
      flags = word();
      const index = word() & 0xffff;
      const [read, unused] = flags & ARGS_ARE_WORDS ? [word, 16] : [byte, 24];
      const argument = (): number => (flags & ARGS_ARE_XY_VALUES ? (read() << unused) >> unused : read() & 0xffff);
      const args: Component['args'] = [argument(), argument()];
      const matrix = { xx: ONE, xy: 0, yx: 0, yy: ONE };
      if (flags & HAS_SCALE) matrix.xx = matrix.yy = 4 * word();
      else if (flags & HAS_X_AND_Y_SCALE) for (const name of ['xx', 'yy'] as const) matrix[name] = 4 * word();
      else if (flags & HAS_TWO_BY_TWO) for (const name of ['xx', 'yx', 'xy', 'yy'] as const) matrix[name] = 4 * word();
      if (glyph.components.push({ glyph: index, flags, args, matrix }) > 0xffff)
        throw new FontError('Too many components');
    } while (flags & MORE_COMPONENTS);
    if (flags & HAS_INSTRUCTIONS) glyph.instructions = instructions();
    return glyph;
  }

  const { outline } = glyph;
  let count = 0;
  for (let i = 0; i < contours; i++) {
    const end = word() & 0xffff;
    if (end < count) throw new FontError('Contours are out of order');
    outline.ends.push(end);
    count = end + 1;
  }
  glyph.instructions = instructions();
  const flags: number[] = [];
  while (flags.length < count) {
    const flag = byte();
    for (let times = flag & REPEAT ? byte() : 0; times >= 0 && flags.length < count; times--) flags.push(flag);
  }
  const coordinates = (short: number, sameOrPositive: number): number[] => {
    let value = 0;
    return flags.map((flag) => {
      if (flag & short) return (value += flag & sameOrPositive ? byte() : -byte());
      return flag & sameOrPositive ? value : (value += word());
    });
  };
  outline.x = coordinates(X_SHORT, X_SAME_OR_POSITIVE);
  outline.y = coordinates(Y_SHORT, Y_SAME_OR_POSITIVE);
  outline.kinds = flags.map((flag) => flag & ON_CURVE);
  return glyph;
}
