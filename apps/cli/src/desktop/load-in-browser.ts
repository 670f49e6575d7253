// Stands for `@tazza/desktop/load` in the bundle for browsers.
import type { Assets } from '@tazza/desktop';
import type { DesktopPackage } from '@tazza/desktop/load';
import shared from 'tazza:desktop/shared';
import { SCRIPT_ASSET } from './script.ts';

export const LOADS_AT_ONCE: boolean = false;

let loaded: DesktopPackage | undefined;

/** The script is a single function. Undefined if the library lacks it, or the page's policy forbids `eval`. */
function scriptFrom(assets: Assets): ((shared: object) => DesktopPackage) | undefined {
  try {
    const text = new TextDecoder().decode(assets.read(SCRIPT_ASSET));
    return new Function(text.replace('export default', 'return'))() as (shared: object) => DesktopPackage;
  } catch {
    return undefined;
  }
}

export function loadDesktop(atOnceFrom?: Assets): DesktopPackage | Promise<DesktopPackage> {
  if (atOnceFrom) loaded ??= scriptFrom(atOnceFrom)?.(shared());
  return loaded ?? import('tazza:desktop').then((script) => (loaded ??= script.default(shared()) as DesktopPackage));
}
