import type { NativeTable } from '@tazza/runtime';
import { coreNatives } from './core/index.ts';
import { ioNatives } from './io/index.ts';
import { reflectionNatives } from './reflect/index.ts';

export * from './core/index.ts';
export * from './host/index.ts';
export * from './io/index.ts';
export { closeImage, reopenImage } from './io/kept-image.ts';
export { Mappings } from './io/mappings.ts';
export { fromSystemDescriptor, toSystemDescriptor } from './io/system-descriptors.ts';
export { preloadZip } from './io/zip.ts';
export * from './reflect/index.ts';

/** Every native method of this package. */
export const natives: readonly NativeTable[] = [...coreNatives, ...reflectionNatives, ...ioNatives];
