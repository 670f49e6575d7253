import type { LibraryClass } from '@tazza/runtime';

export const jpegMethods: readonly LibraryClass[] = [];
