// Runs Type 1 charstrings (Adobe Type 1 Font Format, chapters 6 and 8). Stem hints are passed over.

import { FontError } from '../font-error.ts';
import type { Pen } from '../outline.ts';
import { viewOf } from '../sfnt.ts';
import type { Type1Program } from './program.ts';

const VMOVETO = 4;
const RLINETO = 5;
const HLINETO = 6;
const VLINETO = 7;
const RRCURVETO = 8;
const CALLSUBR = 10;
const RETURN = 11;
const ESCAPE = 12;
const HSBW = 13;
const ENDCHAR = 14;
const RMOVETO = 21;
const HMOVETO = 22;
const VHCURVETO = 30;
const HVCURVETO = 31;
// After ESCAPE, here with 32 added.
const SEAC = 38;
const SBW = 39;
const DIV = 44;
const CALLOTHERSUBR = 48;
const POP = 49;

// The other subroutines that every font has.
const END_FLEX = 0;
const START_FLEX = 1;

const MAX_STEPS = 100_000;
const MAX_NESTING = 16;

export interface Charstrings extends Type1Program {
  /** The name of the glyph that has a code in StandardEncoding. */
  standardName(code: number): string;
}

/** Draws a glyph, and gives its advance. With no pen it stops as soon as it knows that. */
export function runCharstring(font: Charstrings, name: string, pen?: Pen, origin?: [x: number, y: number]): number {
  const stack: number[] = [];
  const results: number[] = [];
  let [x, y] = origin ?? [0, 0];
  let [advance, steps, isDrawing] = [0, 0, false];
  /** The points of the two curves of a flex, after a reference point. */
  let flex: number[] | undefined;

  const move = (dx: number, dy: number): void => {
    x += dx;
    y += dy;
    if (flex) flex.push(x, y);
    else isDrawing = false;
  };
  const draw = (): Pen | undefined => {
    if (!isDrawing) pen?.moveTo(x, y);
    isDrawing = true;
    return pen;
  };
  const line = (dx: number, dy: number): void => draw()?.lineTo((x += dx), (y += dy));
  const curve = (a: number, b: number, c: number, d: number, e: number, f: number): void =>
    draw()?.cubicTo((x += a), (y += b), (x += c), (y += d), (x += e), (y += f));

  function callOther(): void {
    const [index, count] = [stack.pop(), stack.pop() ?? 0];
    results.splice(0, Infinity, ...stack.splice(stack.length - count).reverse());
    if (index === START_FLEX) {
      draw();
      flex = [];
    } else if (index === END_FLEX) {
      if (flex?.length !== 14) throw new FontError('A flex has not seven points');
      for (const at of [2, 8])
        pen?.cubicTo(flex[at], flex[at + 1], flex[at + 2], flex[at + 3], flex[at + 4], flex[at + 5]);
      flex = undefined;
    }
  }

  /** Gives true at the glyph's end. */
  function run(code: Uint8Array | undefined, nesting: number): boolean {
    if (!code || nesting > MAX_NESTING) throw new FontError('A charstring is missing, or calls itself');
    const view = viewOf(code);
    for (let at = 0; at < code.length;) {
      if (++steps > (pen ? MAX_STEPS : 64) || stack.length > 256) throw new FontError('A charstring is too long');
      const byte = code[at++];
      if (byte >= 32) {
        if (byte < 247) stack.push(byte - 139);
        else if (byte < 251) stack.push(256 * (byte - 247) + view.getUint8(at++) + 108);
        else if (byte < 255) stack.push(-256 * (byte - 251) - view.getUint8(at++) - 108);
        else stack.push(view.getInt32((at += 4) - 4));
        continue;
      }
      const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0] = stack;
      const operator = byte === ESCAPE ? 32 + view.getUint8(at++) : byte;
      switch (operator) {
        case HSBW:
        case SBW:
          move(a, operator === SBW ? b : 0);
          advance = operator === SBW ? c : b;
          if (!pen) return true;
          break;
        case RMOVETO:
          move(a, b);
          break;
        case HMOVETO:
          move(a, 0);
          break;
        case VMOVETO:
          move(0, a);
          break;
        case RLINETO:
          line(a, b);
          break;
        case HLINETO:
          line(a, 0);
          break;
        case VLINETO:
          line(0, a);
          break;
        case RRCURVETO:
          curve(a, b, c, d, e, f);
          break;
        case VHCURVETO:
          curve(0, a, b, c, d, 0);
          break;
        case HVCURVETO:
          curve(a, 0, b, c, 0, d);
          break;
        case SEAC:
          if (origin) throw new FontError('An accented glyph is made of another');
          runCharstring(font, font.standardName(d), pen, [0, 0]);
          runCharstring(font, font.standardName(e), pen, [x + b - a, c]);
          return true;
        case ENDCHAR:
          return true;
        case RETURN:
          return false;
        case CALLSUBR:
          if (run(font.subroutines.get(stack.pop() ?? -1), nesting + 1)) return true;
          continue;
        case CALLOTHERSUBR:
          callOther();
          continue;
        case POP:
          stack.push(results.pop() ?? 0);
          continue;
        case DIV: {
          const divisor = stack.pop();
          if (!divisor) throw new FontError('Division by zero');
          stack.push(((((stack.pop() ?? 0) / divisor) * 0x10000) | 0) / 0x10000);
          continue;
        }
      }
      stack.length = 0;
    }
    return false;
  }

  run(font.charstrings.get(name), 0);
  return advance;
}
