/** The characters of the Adobe Glyph List For New Fonts, by glyph name. */
export type GlyphList = ReadonlyMap<string, number>;

/** From the file of the package aglfn. */
export function parseGlyphList(json: Uint8Array): GlyphList {
  const entries = JSON.parse(new TextDecoder().decode(json)) as { glyphName: string; unicodeValue: string }[];
  return new Map(entries.map(({ glyphName, unicodeValue }) => [glyphName, parseInt(unicodeValue, 16)]));
}

/** Adobe's StandardEncoding: the characters from code 32 on, and from 161 on. A space stands for none. */
const STANDARD_LOW = ' !"#$%&’()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_‘abcdefghijklmnopqrstuvwxyz{|}~';
const STANDARD_HIGH = "¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ –†‡· ¶•‚„”»…‰ ¿ `´ˆ˜¯˘˙¨ ˚¸ ˝˛ˇ—                Æ ª    ŁØŒº     æ   ı  łøœß";

/** Names that the list for new fonts has dropped, and names that serve two characters. */
const FURTHER: Record<string, string> = {
  ff: 'ﬀ',
  fi: 'ﬁ',
  fl: 'ﬂ',
  ffi: 'ﬃ',
  ffl: 'ﬄ',
  dotlessj: 'ȷ',
  onesuperior: '¹',
  twosuperior: '²',
  threesuperior: '³',
  space: '\u00a0',
  hyphen: '\u00ad',
  macron: '\u02c9',
  mu: '\u03bc',
  Delta: '\u0394',
  Omega: '\u03a9',
  fraction: '\u2215',
  periodcentered: '\u2219',
};

/** Cyrillic letters once had numbers for names: the capitals from afii10017 on, and the small ones from afii10065. */
const CYRILLIC = 'АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯҐЂЃЄЅІЇЈЉЊЋЌЎ';

/** The characters that a glyph's name stands for, by the rules of the Adobe Glyph List. */
export function charactersOf(name: string, listed: GlyphList): number[] {
  const spelt = /^(?:uni([\dA-F]{4})|u([\dA-F]{4,6}))$/.exec(name);
  if (spelt) return [parseInt(spelt[1] ?? spelt[2], 16)];
  const number = Number(/^afii(\d{5})$/.exec(name)?.[1]);
  const cyrillic =
    CYRILLIC[number - 10017] ?? CYRILLIC[number - 10065]?.toLowerCase() ?? { 10145: 'Џ', 10193: 'џ' }[number];
  if (cyrillic) return [cyrillic.charCodeAt(0)];
  const accented = /^([GKLNRST])commaaccent$/i.exec(name);
  if (accented) return [`${accented[1]}${/[ST]/i.test(accented[1]) ? '\u0326' : '\u0327'}`.normalize().charCodeAt(0)];
  const further = Object.hasOwn(FURTHER, name) ? FURTHER[name].charCodeAt(0) : undefined;
  return [listed.get(name), further].filter((character) => character !== undefined);
}

export function standardCharacter(code: number): number {
  return code < 128 ? STANDARD_LOW.charCodeAt(code - 32) : STANDARD_HIGH.charCodeAt(code - 161);
}
