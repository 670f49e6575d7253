export { natives } from './declarations.ts';
export * from './host-kit.ts';
export * from './host-methods.ts';
export * from './hosts/index.ts';
export { classModifiers } from './java/lang/class-attributes.ts';
export { linkMember } from './java/lang/invoke/member-linking.ts';
export { LAMBDA_FACTORY, reflectField, reflectMethod } from './java/lang/reflect/members.ts';
export { fillStackTraceElement } from './java/lang/stack-trace-element.ts';
export { preloadZip } from './java/util/zip/zip-streams.ts';
export { closeImage, reopenImage } from './posix/kept-image.ts';
export { Mappings } from './posix/mappings.ts';
export { fromSystemDescriptor, toSystemDescriptor } from './posix/system-descriptors.ts';
export { box, boxConstant } from './support/boxes.ts';
export { stringArray } from './support/common.ts';
export {
  type BridgeOpener,
  findNative,
  type NativeBridge,
  NativeLibraries,
  type NativeModule,
} from './support/libraries.ts';
export { Release } from './support/release.ts';
export { codeCacheFlags, containerFlags, libraryFlags } from './support/flags.ts';
export { type Assertions, codeCacheLimit, type ListedFlag, Settings } from './support/settings.ts';
export { classArray } from './support/types.ts';
