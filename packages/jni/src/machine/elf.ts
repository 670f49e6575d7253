// Writes a shared object that has symbols and no code (System V ABI, chapters 4 and 5).

const Tag = {
  hash: 4,
  strings: 5,
  symbols: 6,
  stringBytes: 10,
  symbolBytes: 11,
  soname: 14,
  versions: 0x6fff_fff0,
  definitions: 0x6fff_fffc,
  definitionCount: 0x6fff_fffd,
} as const;
const Segment = { load: 1, dynamic: 2, stack: 0x6474_e551 } as const;
const [HEADER_BYTES, SEGMENT_BYTES, SYMBOL_BYTES, DEFINITION_BYTES] = [64, 56, 24, 20];
const [SHARED_OBJECT, X86_64, READ_WRITE, GLOBAL_FUNCTION, ABSOLUTE] = [3, 62, 6, 0x12, 0xfff1];

/** Little-endian integers, with one digit of `widths` for the bytes of each. */
function pack(widths: string, ...values: number[]): number[] {
  return values.flatMap((value, i) => Array.from({ length: Number(widths[i]) }, (_, n) => (value / 256 ** n) & 255));
}

function elfHash(name: string): number {
  let hash = 0;
  for (const letter of name) {
    hash = (hash << 4) + letter.charCodeAt(0);
    hash = (hash ^ ((hash >>> 24) & 0xf0)) & 0x0fff_ffff;
  }
  return hash;
}

/** Each symbol is a function at a fixed address, and has that version. All names are ASCII. */
export function writeSharedObject(soname: string, version: string, symbols: ReadonlyMap<string, number>): Uint8Array {
  const names = [...symbols.keys()];
  const strings = ['', soname, version, ...names, ''].join('\0');
  const nameAt = (name: string): number => strings.indexOf(`\0${name}\0`) + 1;
  const bodyStart = HEADER_BYTES + 3 * SEGMENT_BYTES;
  let body: number[] = [];
  const add = (bytes: readonly number[]): number => {
    const start = bodyStart + body.length;
    body = [...body, ...bytes, ...Array<number>(-bytes.length & 7).fill(0)];
    return start;
  };
  const symbol = ([name, address]: [string, number]): number[] =>
    pack('411288', nameAt(name), GLOBAL_FUNCTION, 0, ABSOLUTE, address, 0);
  const definition = (name: string, index: number, next: number): number[] =>
    pack('222244444', 1, index === 1 ? 1 : 0, index, 1, elfHash(name), DEFINITION_BYTES, next, nameAt(name), 0);
  const dynamic = [
    // One bucket, whose chain runs from the last symbol to the first.
    [Tag.hash, add([1, names.length + 1, names.length, 0, ...names.keys()].flatMap((word) => pack('4', word)))],
    [Tag.strings, add([...new TextEncoder().encode(strings)])],
    [Tag.stringBytes, strings.length],
    [Tag.symbols, add([...Array<number>(SYMBOL_BYTES).fill(0), ...[...symbols].flatMap(symbol)])],
    [Tag.symbolBytes, SYMBOL_BYTES],
    [Tag.soname, nameAt(soname)],
    [Tag.versions, add([0, ...names.map(() => 2)].flatMap((index) => pack('2', index)))],
    [Tag.definitions, add([...definition(soname, 1, DEFINITION_BYTES + 8), ...definition(version, 2, 0)])],
    [Tag.definitionCount, 2],
    [0, 0],
  ].flatMap((entry) => pack('88', ...entry));
  const dynamicStart = add(dynamic);
  const segment = (type: number, start: number, size: number, alignment: number): number[] =>
    pack('44888888', type, READ_WRITE, start, start, start, size, size, alignment);
  return Uint8Array.from([
    ...pack('411118', 0x464c_457f, 2, 1, 1, 0, 0),
    ...pack('2248884222222', SHARED_OBJECT, X86_64, 1, 0, HEADER_BYTES, 0, 0, HEADER_BYTES, SEGMENT_BYTES, 3, 0, 0, 0),
    ...segment(Segment.load, 0, bodyStart + body.length, 4096),
    ...segment(Segment.dynamic, dynamicStart, dynamic.length, 8),
    // Without this the loader would make every stack executable.
    ...segment(Segment.stack, 0, 0, 16),
    ...body,
  ]);
}
