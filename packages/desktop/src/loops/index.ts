import type { LibraryClass } from '@tazza/runtime';

export const loopMethods: readonly LibraryClass[] = [];
