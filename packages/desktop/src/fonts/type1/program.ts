// Takes what drawing needs from a Type 1 font program (Adobe Type 1 Font Format, chapters 2 and 7), without running it.

import { FontError } from '../font-error.ts';

export interface Type1Program {
  matrix: number[];
  box: number[];
  subroutines: Map<number, Uint8Array>;
  /** By glyph name, in the font's order. */
  charstrings: Map<string, Uint8Array>;
}

const EEXEC_KEY = 55665;
const CHARSTRING_KEY = 4330;

export function readProgram(file: Uint8Array): Type1Program {
  const bytes = file[0] === 0x80 ? withoutSegmentHeaders(file) : file;
  const text = textOf(bytes);
  const eexec = /\beexec[ \t\r\n]+/.exec(text);
  if (!text.startsWith('%!') || !eexec) throw new FontError('This is no Type 1 font');
  const start = eexec.index + eexec[0].length;
  const isHex = /^[\da-f]{4}/i.test(text.slice(start, start + 4));
  const secret = decrypt(isHex ? fromHex(text.slice(start)) : bytes.subarray(start), EEXEC_KEY, 4);
  const secretText = textOf(secret);
  const padding = Number(/\/lenIV\s+(-?\d+)/.exec(secretText)?.[1] ?? 4);

  const subroutines = new Map<number, Uint8Array>();
  const charstrings = new Map<string, Uint8Array>();
  // An entry gives the length of its bytes, and then names the procedure that reads them.
  const entry = /(?:dup\s+(\d{1,6})|\/([^\s/[\]{}()<>]{1,127}))\s+(\d{1,6})\s+(?:RD|-\|) /g;
  for (let found; (found = entry.exec(secretText));) {
    const [, index, name, length] = found;
    const data = secret.subarray(entry.lastIndex, (entry.lastIndex += Number(length)));
    const code = padding < 0 ? data : decrypt(data, CHARSTRING_KEY, padding);
    if (name === undefined) subroutines.set(Number(index), subroutines.get(Number(index)) ?? code);
    else charstrings.set(name, charstrings.get(name) ?? code);
  }
  if (charstrings.size === 0) throw new FontError('The font has no glyphs');
  const clear = text.slice(0, start);
  return { matrix: numbers(clear, 'FontMatrix', 6), box: numbers(clear, 'FontBBox', 4), subroutines, charstrings };
}

function numbers(text: string, key: string, count: number): number[] {
  const values = new RegExp(`/${key}\\s*[[{]([^\\]}]{0,400})`).exec(text)?.[1].trim().split(/\s+/).map(Number) ?? [];
  if (values.length < count || !values.every((value) => Math.abs(value) < 32768))
    throw new FontError(`The font has no ${key}`);
  return values;
}

/** One character for each byte. */
function textOf(bytes: Uint8Array): string {
  return new TextDecoder('latin1').decode(bytes);
}

/** Joins the segments of a PFB file. */
function withoutSegmentHeaders(file: Uint8Array): Uint8Array {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const joined = new Uint8Array(file.length);
  let length = 0;
  for (let at = 0; file[at] === 0x80 && (file[at + 1] === 1 || file[at + 1] === 2);) {
    const segment = file.subarray(at + 6, (at += 6 + view.getUint32(at + 2, true)));
    joined.set(segment, length);
    length += segment.length;
  }
  return joined.subarray(0, length);
}

function fromHex(text: string): Uint8Array {
  const digits = text.replace(/\s/g, '');
  return Uint8Array.from({ length: digits.length >> 1 }, (_, i) => parseInt(digits.slice(2 * i, 2 * i + 2), 16));
}

function decrypt(cipher: Uint8Array, key: number, padding: number): Uint8Array {
  const plain = cipher.map((byte) => {
    const value = byte ^ (key >> 8);
    key = (Math.imul(byte + key, 52845) + 22719) & 0xffff;
    return value;
  });
  return plain.subarray(padding);
}
