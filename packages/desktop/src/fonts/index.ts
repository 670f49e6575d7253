import type { LibraryClass } from '@tazza/runtime';

export const fontMethods: readonly LibraryClass[] = [];
