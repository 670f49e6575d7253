import type { PackedJdk } from '@tazza/jdk-shim';

/**
 * What a VM needs to start, what javac always needs, what else most programs use, the rest of the usual packages, and
 * the rest of the usual modules, with every charset and locale.
 */
export const GROUPS = ['start', 'compiler', 'common', 'packages', 'modules'] as const;
export type Group = (typeof GROUPS)[number];

/** A file to download. */
export interface Piece {
  readonly file: string;
  readonly size: number;
  /** Whether it is compressed with gzip. */
  readonly isPacked: boolean;
  /** Whether those who preload it are sure to read it. It is then inflated as it comes. */
  readonly isReadAtOnce?: boolean;
}

/** Ranges of `lib/modules` that are read together, joined in one file. */
export interface Bundle extends Piece {
  /** The position and the length of each. */
  readonly ranges: readonly number[];
}

/**
 * Bundles of all that a program with windows reads beyond the group `start`, whatever other bundles have. Their ranges are
 * in a file of their own, which is fetched at the first read within the module `java.desktop`.
 */
export interface DesktopBundles {
  /** Where that module lies in `lib/modules`. */
  readonly span: readonly [start: number, end: number];
  /** Of the files `desktop/N.bin`. The first has the ranges of the others, in JSON. */
  readonly sizes: readonly number[];
}

export function desktopPieces({ desktop }: Manifest): Piece[] {
  return desktop?.sizes.map((size, index) => ({ file: `desktop/${index}.bin`, size, isPacked: true })) ?? [];
}

/** What the Vite plug-in adds to a packed JDK, so that a page downloads little more than it reads. */
export interface StartUpData {
  readonly bundles: readonly Bundle[];
  readonly desktop?: DesktopBundles;
  /** Snapshots and interpreters by their keys. They suit only the build of the VM that made them. */
  readonly cache: Readonly<Record<string, Piece>>;
  /** The files of each group. No file is in two. */
  readonly groups: Readonly<Record<Group, readonly string[]>>;
}

/** Where the assets are among the files of the JDK's home. */
export const ASSET_FOLDER = 'lib/assets';

/** A file that the VM brings, such as a font. */
export interface Asset extends Piece {
  readonly inflatedSize: number;
  /** Ranges of it that {@link FONT_HEADERS} has too, and where. */
  readonly excerpts?: readonly (readonly [position: number, length: number, inHeaders: number])[];
}

/** The asset with what Java reads of every font to list it, so that a font is downloaded only to be drawn or measured. */
export const FONT_HEADERS = 'font-headers';

export type Manifest = PackedJdk & Partial<StartUpData> & { readonly assets?: Readonly<Record<string, Asset>> };
