// A file's name is any bytes. In a host's strings they are UTF-8, and a byte that is not stands as U+DC00 plus its value.
import { fromCodeUnits } from '@tazza/loader';

const ESCAPE = 0xdc00;
const ESCAPED = /([\udc80-\udcff])/u;
/** A well-formed sequence of several bytes (RFC 3629), or else a stray byte, in text that has a character for each. */
const NON_ASCII =
  /((?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf])|[\x80-\xff]/g;

/** A file's name as a host takes it. {@link encodeName} gives the same bytes again. */
export function decodeName(bytes: Uint8Array | string): string {
  // Deno's `fs`, and Yarn's under Plug'n'Play, give text where they were asked for bytes.
  if (typeof bytes === 'string') return bytes;
  return fromCodeUnits(bytes).replace(NON_ASCII, (found, sequence) =>
    sequence
      ? decodeURIComponent(found.replace(/./gs, (byte) => `%${byte.charCodeAt(0).toString(16)}`))
      : String.fromCharCode(ESCAPE + found.charCodeAt(0)),
  );
}

/** Whether the name came from bytes that are not UTF-8. */
export function hasStrayBytes(name: string): boolean {
  return ESCAPED.test(name);
}

/** The system's bytes for a name. */
export function encodeName(name: string): Uint8Array {
  const encoder = new TextEncoder();
  if (!hasStrayBytes(name)) return encoder.encode(name);
  const parts = name.split(ESCAPED);
  return Uint8Array.from(
    parts.flatMap((part, i) => (i % 2 === 1 ? part.charCodeAt(0) - ESCAPE : [...encoder.encode(part)])),
  );
}
