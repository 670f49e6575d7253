import type { LibraryClass } from '@tazza/runtime';
import { blitMethods } from './blits.ts';
import { glyphMethods } from './glyphs.ts';
import { spanIteratorMethods } from './paths/span-iterator.ts';
import { primitiveMethods } from './primitives.ts';
import { scaledBlitMethods } from './scaled-blit.ts';
import { shapeMethods } from './shapes.ts';
import { spanClipMethods } from './span-clip.ts';
import { surfaceMethods } from './surfaces.ts';
import { transformedBlitMethods } from './transformed-blit.ts';

export const loopMethods: readonly LibraryClass[] = [
  primitiveMethods,
  ...surfaceMethods,
  ...shapeMethods,
  ...blitMethods,
  scaledBlitMethods,
  transformedBlitMethods,
  glyphMethods,
  spanIteratorMethods,
  spanClipMethods,
];
