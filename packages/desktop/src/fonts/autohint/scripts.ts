/** The letters by which the glyphs of one script are hinted. */
export interface Script {
  characters: RegExp;
  /** The first of these that a font has shows how wide its stems are. */
  standard: string;
  /** Each string has letters whose tops, or bottoms, are in one line. */
  xHeight?: string;
  tops: string[];
  bottoms: string[];
}

export const SCRIPTS: readonly Script[] = [
  // Superscripts and subscripts.
  {
    characters: /[ª²³¹ºʰ-ʸˠ-ˤᴬ-ᵡ⁰-ⁿ]/u,
    standard: 'ᵒᴼ⁰',
    xHeight: 'ᵉᵒʳˢˣᶜᶻ',
    tops: ['⁰³⁵⁷ᵀᴴᴱᴼ'],
    bottoms: ['⁰¹²³ᴱᴸᴼᵁ'],
  },
  { characters: /[ᵢ-ᵪ₀-ₜ]/u, standard: 'ₒ₀', xHeight: 'ₐₑₒₓₙₛᵥᵤᵣ', tops: ['₀₃₅₇₈'], bottoms: ['₀₁₂₃₈'] },
  {
    characters: /[\p{sc=Latin}\x20-\xff\u02b9-\u036f\u2000-\u206f\u20a0-\u20bf\u2150-\u218f\u{1d400}-\u{1d7ff}]/u,
    standard: 'oO0',
    xHeight: 'ceosuvxz',
    tops: ['CEHOQSTZ', 'bdfhijk'],
    bottoms: ['CEHLOSUZ', 'cenorsxz', 'gjpqy'],
  },
  {
    characters: /\p{sc=Cyrillic}/u,
    standard: 'оО',
    xHeight: 'езнопсхш',
    tops: ['БВЕЗОПСЭ'],
    bottoms: ['БВЕЗОСШЭ', 'езнопсхш', 'руф'],
  },
  {
    characters: /\p{sc=Greek}/u,
    standard: 'οΟ',
    xHeight: 'αειοπστω',
    tops: ['ΒΓΕΖΘΟΩ', 'βδζθλξ'],
    bottoms: ['ΒΔΖΘΞΟ', 'αειοπστω', 'βγημρφχψ'],
  },
  { characters: /\p{sc=Hebrew}/u, standard: 'ם', tops: ['בדהחכםס'], bottoms: ['בטכםסצ'] },
  { characters: /\p{scx=Arabic}/u, standard: 'لحـ', tops: ['الكطظ'], bottoms: ['تثطظك'] },
  { characters: /\p{sc=Thai}/u, standard: 'าๅ๐', xHeight: 'กบอาเแ', tops: [], bottoms: ['บปยษอฮ'] },
  { characters: /\p{sc=Devanagari}/u, standard: 'ठवट', tops: ['कमटतन'], bottoms: ['कमतनग'] },
];

/** Marks and some signs keep out of the blue zones. */
export const FLOATING = /[\p{M}\p{Sk}_~©®°¼-¾]/u;
