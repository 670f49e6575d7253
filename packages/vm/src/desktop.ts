// Gives a VM `@tazza/desktop` when its program first needs the native code of `java.desktop`.
import type { Assets, DisplayOpener } from '@tazza/desktop';
import type { DesktopPackage } from '@tazza/desktop/load';
import { type Task, VmError } from '@tazza/loader';
import { NativeLibraries } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';

/** Where a VM finds Java 2D. */
export interface DesktopSource {
  /** A promise makes the thread that asks wait. A synchronous call cannot do that, and then passes the assets. */
  load(atOnceFrom?: Assets): DesktopPackage | Promise<DesktopPackage>;
  assets: Assets;
}

/** Every other library of `java.desktop` is loaded after one of these. */
const FIRST_LIBRARIES = ['awt', 'javajpeg', 'mlib_image'];
/** These choose the platform's classes, and may do so before any library is loaded. */
const FIRST_CLASSES = ['sun/awt/PlatformGraphicsInfo', 'sun/font/PlatformFontInfo'];

export function offerDesktop(vm: Runtime, { load, assets }: DesktopSource, display?: DisplayOpener): void {
  let loaded: DesktopPackage | undefined;
  const failed = (cause: Error): never => {
    throw new VmError(`could not load Java 2D (${cause.message})`, { cause });
  };
  function* install(): Task {
    const loading = loaded ?? load(vm.scheduler.isRunningNow ? assets : undefined);
    loaded = loading instanceof Promise ? ((yield loading.catch(failed)) as DesktopPackage) : loading;
    yield* loaded.installDesktop(vm, assets, display);
  }
  for (const name of FIRST_LIBRARIES) vm.state(NativeLibraries).beforeLoading.set(name, install);
  for (const name of FIRST_CLASSES) vm.beforeInitializing.set(name, install);
}
