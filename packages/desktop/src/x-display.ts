import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { canOpenLibraries, Host } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';

/** What the JDK's toolkit for X links to. */
const X_LIBRARIES = ['libX11.so.6', 'libXext.so.6', 'libXi.so.6', 'libXrender.so.1', 'libXtst.so.6'];

function* property(vm: Runtime, name: string): Task<string | undefined> {
  const getProperty = vm.method('java/util/Properties', 'getProperty', '(Ljava/lang/String;)Ljava/lang/String;');
  const properties = vm.objects.getStaticReference(vm.classes.boot('java/lang/System'), 'props');
  return vm.strings.readOptional(
    yield* vm.callVirtual<ObjectReference>(getProperty, properties, vm.strings.create(name)),
  );
}

/** Whether the program is to open its windows on an X server, through the JDK's own libraries. */
export function* usesXDisplay(vm: Runtime): Task<boolean> {
  if (!vm.provided(Host).environment().DISPLAY?.trim()) return false;
  if ((yield* property(vm, 'java.awt.headless'))?.toLowerCase() === 'true') return false;
  const folders = (yield* property(vm, 'sun.boot.library.path'))?.split(':') ?? [];
  const hasToolkit = folders.some((folder) => {
    try {
      return vm.provided(Host).files.status(`${folder}/libawt_xawt.so`, true);
    } catch {
      return false;
    }
  });
  return hasToolkit && (yield* canOpenLibraries(vm, X_LIBRARIES));
}
