// What a VM has on Windows alone. No other system loads this.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Jdk } from '@tazza/jdk-shim';
import { WINDOWS_CLASSES } from '@tazza/jdk-shim/node';
import { VmError } from '@tazza/loader';
import { openFile } from '@tazza/loader/node';
import { windowsNatives } from '@tazza/natives/windows';
import type { VmParts } from '../assemble.ts';
import { WindowsImage } from './windows-image.ts';

/** The library as a program must see it here, and what tells that from Linux's in a snapshot's key. */
export function windowsLibrary(
  { home }: Jdk,
  isBundled: boolean,
): {
  image: WindowsImage;
  fingerprint: string;
  parts: Pick<VmParts, 'natives' | 'nativeCode'>;
} {
  const [modules, classes] = ['lib/modules', WINDOWS_CLASSES].map((path) => join(home, path));
  const stats = statSync(classes, { throwIfNoEntry: false });
  if (!stats) throw new VmError(`${home} has no classes for Windows (${WINDOWS_CLASSES}). Use the bundled library`);
  return {
    image: new WindowsImage(openFile(modules), openFile(classes), modules),
    fingerprint: ` ${stats.size} ${isBundled ? '' : stats.mtimeMs}`,
    parts: { natives: windowsNatives, nativeCode: 'Tazza loads no native libraries on Windows' },
  };
}
