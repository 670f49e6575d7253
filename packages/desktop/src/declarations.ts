import type { LibraryClass } from '@tazza/runtime';
import { colorMethods } from './color/index.ts';
import { fontMethods } from './fonts/index.ts';
import { imageMethods } from './images/index.ts';
import { initializerMethods, printerMethods } from './initializers.ts';
import { jpegMethods } from './jpeg/index.ts';
import { loopMethods } from './loops/index.ts';
import { toolkitMethods } from './toolkit/index.ts';

/** The methods of `java.desktop` that the VM supplies. Earlier ones win. */
export const desktopMethods: readonly LibraryClass[] = [
  ...toolkitMethods,
  ...fontMethods,
  ...jpegMethods,
  ...colorMethods,
  ...loopMethods,
  ...imageMethods,
  initializerMethods,
  printerMethods,
];
