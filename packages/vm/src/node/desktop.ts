import { readFileSync } from 'node:fs';
import { assetPaths } from '@tazza/desktop/assets';
import { loadDesktop } from '@tazza/desktop/load';
import type { DesktopSource } from '../desktop.ts';

let paths: Map<string, string> | undefined;

function pathOf(name: string): string {
  const path = (paths ??= assetPaths()).get(name);
  if (path === undefined) throw new Error(`Java 2D has no asset named ${name}`);
  return path;
}

export const nodeDesktop: DesktopSource = {
  load: loadDesktop,
  assets: { pathOf, read: (name) => readFileSync(pathOf(name)) },
};
