import type { LibraryClass } from '@tazza/runtime';
import { managerMethods } from './natives/font-manager.ts';
import { nullScalerMethods, scalerMethods } from './natives/font-scaler.ts';
import { layoutMethods } from './natives/layout-engine.ts';
import { strikeCacheMethods } from './natives/strike-cache.ts';

export const fontMethods: readonly LibraryClass[] = [
  ...managerMethods,
  scalerMethods,
  nullScalerMethods,
  strikeCacheMethods,
  layoutMethods,
];
