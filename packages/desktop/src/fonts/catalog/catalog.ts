import type { FileSystem, Host } from '@tazza/natives';
import { fontFilesBelow, readFrom } from './files.ts';
import { FREE_FONTS } from './free-fonts.ts';
import { describeFaces, type InstalledFace, readCharacters } from './installed-face.ts';
import { type Generic, type Preferences, preferencesOf } from './preferences.ts';

export interface Wanted {
  generic: Generic;
  isBold: boolean;
  isItalic: boolean;
  /** A tag such as `ja-JP`. */
  language: string;
}

/** As many as a composite font has slots. */
const MAX_FACES = 254;
const TRIED_IN_ALL_STYLES = 100;
/** Fontconfig's weights, by the hundreds of a weight class. On its scale, medium is nearer to regular than to bold. */
const WEIGHTS = [0, 0, 40, 50, 80, 100, 180, 200, 205, 210];
/** A letter of each script in which a system's own language may be written. */
const LETTERS: Record<string, string> = {
  Arab: 'ب',
  Cyrl: 'ж',
  Deva: 'क',
  Grek: 'λ',
  Hans: '这',
  Hant: '這',
  Hebr: 'ש',
  Jpan: 'あ',
  Kore: '한',
  Thai: 'ก',
};

/** The fonts of a machine, as far as its host lets them be read. It does for the JDK what fontconfig does on Linux. */
export class Catalog {
  /** The font files, by their folders. */
  readonly folders: Map<string, string[]>;
  readonly faces: InstalledFace[] = [];
  readonly #files: FileSystem;
  readonly #preferences: Preferences;
  readonly #pathOfAsset: (name: string) => string;
  readonly #free = new Map<Generic, InstalledFace[]>();
  readonly #characters = new Map<InstalledFace, number[]>();
  readonly #unread: string[];

  constructor(host: Host, pathOfAsset: (name: string) => string) {
    this.#files = host.files;
    this.#preferences = preferencesOf(host);
    this.#pathOfAsset = pathOfAsset;
    this.folders = fontFilesBelow(host.files, this.#preferences.folders, this.#preferences.separator);
    this.#unread = [...this.folders.values()]
      .flat()
      .filter((path) => !isType1(path))
      .reverse();
  }

  /** Adds one more file's faces, or gives false when it has all. */
  readNext(): boolean {
    const path = this.#unread.pop();
    if (path !== undefined) this.faces.push(...this.#facesIn(path));
    return path !== undefined;
  }

  /** What a family or face is called in English, and the files of its family. Type 1 files may have any name. */
  lookUp(name: string): { englishName: string; paths: string[] } {
    const key = name.toLowerCase();
    const named = this.faces.filter(({ names }) => names.has(key));
    const english = named.map((face) => face[face.names.get(key)!]);
    const families = new Set(named.map(({ family }) => family));
    const paths = this.faces.filter(({ family }) => families.has(family)).map(({ path }) => path);
    return {
      englishName: english.find((each) => each.toLowerCase() === key) ?? english[0] ?? name,
      paths: paths.length > 0 ? paths : [...this.folders.values()].flat().filter(isType1),
    };
  }

  /** The best face, and then those that add enough characters to it. */
  choose(wanted: Wanted): InstalledFace[] {
    const language = wanted.language.toLowerCase();
    const families = this.#preferences.families(wanted.generic, language);
    const places = new Map(families.map((key, place) => [key, place] as const).reverse());
    const placeOf = ({ keys }: InstalledFace): number =>
      Math.min(places.get(keys[0]) ?? Infinity, places.get(keys[1]) ?? Infinity);
    const ranked = this.faces.map((face) => ({ face, place: placeOf(face), distance: distance(face, wanted) }));
    if (!ranked.some(({ face, place }) => place < Infinity && this.#has(face, 'a'))) {
      for (const generic of Object.keys(FREE_FONTS) as Generic[]) {
        const place = generic === wanted.generic ? -1 : Infinity;
        for (const face of this.#freeFaces(generic)) ranked.push({ face, place, distance: distance(face, wanted) });
      }
    }
    ranked.sort(
      (a, b) =>
        (a.place === b.place ? 0 : a.place - b.place) ||
        Number(a.face.needsAat) - Number(b.face.needsAat) ||
        a.distance - b.distance,
    );

    // Far down the list only a family's nearest style and its regular one are tried, so that most stay unread.
    const tried = new Set<string>();
    const candidates = ranked
      .map(({ face }) => face)
      .filter(
        (face, index) => tried.size < tried.add(face.keys[1]).size || index < TRIED_IN_ALL_STYLES || isRegular(face),
      );
    const letter = LETTERS[scriptOf(wanted.language)] ?? 'a';
    const writes = new Set(candidates.filter((face) => this.#has(face, letter)));

    const chosen: InstalledFace[] = [];
    const covered = new CharacterSet();
    for (const [index, face] of [...new Set([...writes, ...candidates])].entries()) {
      const characters = this.#charactersOf(face);
      // The JDK's thresholds.
      if (index > 0 && covered.countMissing(characters) <= (index < 10 ? 20 : 50)) continue;
      covered.add(characters);
      if (chosen.push(face) === MAX_FACES) break;
    }
    return chosen;
  }

  #facesIn(path: string): InstalledFace[] {
    // macOS hides the families whose names start with a dot.
    return readFrom(this.#files, path, describeFaces(path))?.filter(({ family }) => !family.startsWith('.')) ?? [];
  }

  #freeFaces(generic: Generic): InstalledFace[] {
    const faces =
      this.#free.get(generic) ?? FREE_FONTS[generic].flatMap((name) => this.#facesIn(this.#pathOfAsset(name)));
    this.#free.set(generic, faces);
    return faces;
  }

  #charactersOf(face: InstalledFace): number[] {
    const characters = this.#characters.get(face) ?? readFrom(this.#files, face.path, readCharacters(face)) ?? [];
    this.#characters.set(face, characters);
    return characters;
  }

  #has(face: InstalledFace, letter: string): boolean {
    const [ranges, code] = [this.#charactersOf(face), letter.charCodeAt(0)];
    for (let i = 0; ranges[i] <= code; i += 2) if (code <= ranges[i + 1]) return true;
    return false;
  }
}

export function isType1(path: string): boolean {
  return /\.pf[ab]$/i.test(path);
}

/** Slant counts most, then weight, then width. An oblique face is not quite an italic one. */
function distance({ isItalic, isOblique, weight, width }: InstalledFace, wanted: Wanted): number {
  const slant = isItalic ? (isOblique ? 11 : 10) : 0;
  const heaviness = WEIGHTS[Math.min(Math.round(weight / 100), 9)];
  return (
    1e5 * Math.abs(slant - (wanted.isItalic ? 10 : 0)) +
    100 * Math.abs(heaviness - (wanted.isBold ? 200 : 80)) +
    Math.abs(width - 5)
  );
}

function isRegular({ isItalic, weight, width }: InstalledFace): boolean {
  return !isItalic && weight === 400 && width === 5;
}

function scriptOf(language: string): string {
  // Loading the engine's locale data takes milliseconds.
  if (language.startsWith('en') || !/^[a-z]{2,3}(-[a-z]{2})?$/i.test(language)) return 'Latn';
  return new Intl.Locale(language).maximize().script ?? 'Latn';
}

/** A bit for each character. It takes ranges as pairs of a first and a last. */
class CharacterSet {
  readonly #words = new Int32Array(0x110000 / 32);

  add(ranges: number[]): void {
    eachWord(ranges, (word, mask) => (this.#words[word] |= mask));
  }

  countMissing(ranges: number[]): number {
    let count = 0;
    eachWord(ranges, (word, mask) => {
      for (let bits = mask & ~this.#words[word]; bits !== 0; bits &= bits - 1) count++;
    });
    return count;
  }
}

function eachWord(ranges: number[], visit: (word: number, mask: number) => void): void {
  for (let i = 0; i < ranges.length; i += 2) {
    const last = ranges[i + 1];
    for (let first = ranges[i]; first <= last; first = (first | 31) + 1) {
      visit(first >> 5, (-1 << (first & 31)) & (-1 >>> (31 - (Math.min(last, first | 31) & 31))));
    }
  }
}
