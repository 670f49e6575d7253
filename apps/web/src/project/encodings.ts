/** By their labels in the Encoding Standard. */
export const ENCODINGS: Readonly<Record<string, string>> = {
  'utf-8': 'UTF-8',
  'windows-1252': 'Windows-1252',
  'windows-1250': 'Windows-1250',
  'windows-1251': 'Windows-1251',
  'windows-1253': 'Windows-1253',
  'windows-1254': 'Windows-1254',
  'windows-1255': 'Windows-1255',
  'windows-1256': 'Windows-1256',
  'windows-1257': 'Windows-1257',
  'windows-1258': 'Windows-1258',
  'windows-874': 'Windows-874',
  'iso-8859-2': 'ISO-8859-2',
  'iso-8859-15': 'ISO-8859-15',
  'koi8-r': 'KOI8-R',
  macintosh: 'Mac OS Roman',
  shift_jis: 'Shift JIS',
  'euc-jp': 'EUC-JP',
  'euc-kr': 'EUC-KR',
  gbk: 'GBK',
  big5: 'Big5',
  'utf-16le': 'UTF-16LE',
  'utf-16be': 'UTF-16BE',
};

const tables = new Map<string, Map<string, number[]>>();

/** A browser encodes only UTF-8, so this turns its decoder round, for the characters of one or two bytes. */
function tableOf(encoding: string): Map<string, number[]> {
  const table = new Map<string, number[]>();
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  const learn = (...bytes: number[]): boolean => {
    const text = decoder.decode(Uint8Array.from(bytes));
    if (!text.includes('\ufffd') && !table.has(text)) table.set(text, bytes);
    return table.has(text);
  };
  const all = [...Array(256).keys()];
  for (const lead of all.filter((byte) => !learn(byte))) for (const trail of all) learn(lead, trail);
  return table;
}

/** Undefined if the encoding lacks one of the characters. */
export function encode(text: string, encoding: string): Uint8Array | undefined {
  const table = tables.get(encoding) ?? tableOf(encoding);
  tables.set(encoding, table);
  const bytes = [];
  for (const character of text) {
    const code = table.get(character);
    if (!code) return undefined;
    bytes.push(...code);
  }
  return Uint8Array.from(bytes);
}
