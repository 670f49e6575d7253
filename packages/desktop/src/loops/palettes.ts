// From a palette, the tables that give the index for a colour.
import { Inverse } from './kernels/formats.ts';

const CELLS = 32 ** 3;
/** How far from a corner of the cube a colour may be, in each component, and still pass for it. */
const PRIMARY_TOLERANCE = 5;

/**
 * Floods the cube from the cells of the palette's colours. The order decides between colours that are equally near, and is
 * HotSpot's: the palette from both ends, and each wave from its last cell.
 */
function fillCube(colors: Int32Array, cube: Uint8Array): void {
  const isReached = new Uint8Array(CELLS);
  const queue = new Uint16Array(CELLS);
  let size = 0;
  const reach = (cell: number, index: number): void => {
    if (isReached[cell]) return;
    isReached[cell] = 1;
    cube[cell] = index;
    queue[size++] = cell;
  };
  for (let i = 0; i < colors.length; i++) {
    const index = i % 2 === 0 ? i / 2 : colors.length - (i + 1) / 2;
    const color = colors[index];
    reach(((color >> 9) & 0x7c00) | ((color >> 6) & 0x3e0) | ((color >> 3) & 0x1f), index);
  }
  for (let start = 0, end = size; start < end; start = end, end = size) {
    for (let at = end - 1; at >= start; at--) {
      const cell = queue[at];
      for (let shift = 10; shift >= 0; shift -= 5) {
        const level = (cell >> shift) & 31;
        if (level < 31) reach(cell + (1 << shift), cube[cell]);
        if (level > 0) reach(cell - (1 << shift), cube[cell]);
      }
    }
  }
}

/** A level that the palette lacks gets its nearer neighbour. */
function fillGrays(colors: Int32Array, grays: Uint16Array): void {
  const exact = new Map<number, number>();
  colors.forEach((color, index) => {
    if (color !== 0 && (color & 0xffffff) === (color & 255) * 0x010101) exact.set(color & 255, index);
  });
  let previous = -1;
  for (const [level, index] of [...exact].sort(([a], [b]) => a - b)) {
    grays.fill(index, previous < 0 ? 0 : level === previous + 1 ? level : (level + previous) >> 1);
    previous = level;
  }
}

function hasPrimaries(colors: Int32Array, cube: Uint8Array): boolean {
  return [0, 1, 2, 3, 4, 5, 6, 7].every((corner) => {
    const sides = [0, 1, 2].map((axis) => (corner >> axis) & 1);
    const color = colors[cube[sides.reduce((cell, side, axis) => cell + ((31 * side) << (5 * axis)), 0)]];
    return sides.every((side, axis) => Math.abs(((color >> (8 * axis)) & 255) - 255 * side) <= PRIMARY_TOLERANCE);
  });
}

/** Laid out as `Inverse` says. */
export function invertPalette(colors: Int32Array): Uint8Array {
  const tables = new Uint8Array(Inverse.SIZE);
  fillCube(colors, tables);
  fillGrays(colors, new Uint16Array(tables.buffer, Inverse.grays, 256));
  tables[Inverse.hasPrimaries] = Number(hasPrimaries(colors, tables));
  return tables;
}
