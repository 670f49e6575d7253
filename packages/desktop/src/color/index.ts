import type { LibraryClass } from '@tazza/runtime';

export const colorMethods: readonly LibraryClass[] = [];
