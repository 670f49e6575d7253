import type { LibraryClass } from '@tazza/runtime';
import { gifMethods } from './gif.ts';
import { representationMethods } from './image-representation.ts';
import { imagingMethods } from './imaging-lib.ts';

export const imageMethods: readonly LibraryClass[] = [gifMethods, imagingMethods, representationMethods];
