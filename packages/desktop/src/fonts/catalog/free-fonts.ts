import type { Generic } from './preferences.ts';

const inFourStyles = (name: string, slanted: string): string[] =>
  ['', '-Bold', `-${slanted}`, `-Bold${slanted}`].map((style) => `${name}${style}.ttf`);

/** The assets that serve a generic family on a machine that has no font for it. */
export const FREE_FONTS: Readonly<Record<Generic, readonly string[]>> = {
  'sans-serif': inFourStyles('DejaVuSans', 'Oblique'),
  serif: inFourStyles('DejaVuSerif', 'Italic'),
  monospace: inFourStyles('DejaVuSansMono', 'Oblique'),
};
