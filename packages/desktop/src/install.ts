import type { Task } from '@tazza/loader';
import { NativeLibraries } from '@tazza/natives';
import { Runtime } from '@tazza/runtime';
import { type Assets, provideAssets } from './assets.ts';
import { desktopMethods } from './declarations.ts';
import type { DisplayOpener } from './toolkit/connection.ts';
import { installToolkit } from './toolkit/index.ts';
import { usesXDisplay } from './x-display.ts';

/** The JDK's libraries whose place this package takes. */
const LIBRARIES = ['awt', 'fontmanager', 'freetype', 'javajpeg', 'lcms', 'mlib_image'];

class Choice {
  isMade = false;
}

/**
 * Gives a VM this package's methods, unless it is to use an X display. Only the first call has an effect. It must come
 * before `java.desktop` loads a library, or runs a method that is replaced here.
 * @param display where its windows show. It goes before an X display, and with neither Java is headless
 */
export function* installDesktop(vm: Runtime, assets: Assets, display?: DisplayOpener): Task {
  if (!(vm instanceof Runtime)) throw new TypeError('vm must be a Runtime');
  if (typeof assets?.read !== 'function') throw new TypeError('assets must be an object such as { read, pathOf }');
  if (display !== undefined && typeof display !== 'function')
    throw new TypeError('display must be a function that gives a port');
  const choice = vm.state(Choice);
  const isX = !choice.isMade && !display && (yield* usesXDisplay(vm));
  // Another thread may have chosen meanwhile.
  if (choice.isMade) return;
  choice.isMade = true;
  if (isX) return;
  provideAssets(vm, assets);
  if (display) installToolkit(vm, display);
  vm.natives.table.add(desktopMethods);
  for (const name of LIBRARIES) vm.state(NativeLibraries).supplied.add(name);
}
