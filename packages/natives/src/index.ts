import type { NativeTable } from '@tazza/runtime';
import { coreNatives } from './core/index.ts';
import { ioNatives } from './host-methods.ts';
import { reflectionNatives } from './reflect/index.ts';

export * from './core/index.ts';
export * from './hosts/index.ts';
export * from './host-methods.ts';
export * from './for-management.ts';
export { closeImage, reopenImage } from './posix/kept-image.ts';
export { Mappings } from './posix/mappings.ts';
export { fromSystemDescriptor, toSystemDescriptor } from './posix/system-descriptors.ts';
export { preloadZip } from './java/util/zip/zip-streams.ts';
export * from './reflect/index.ts';

/** Every native method of this package. */
export const natives: readonly NativeTable[] = [...coreNatives, ...reflectionNatives, ...ioNatives];
