// Flight Recorder. A VM loads this when jdk.jfr first needs it, and it imports nothing of the package around it.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { Release } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { JVM, recorderMethods } from './natives.ts';
import { type Accounts, Recorder } from './recorder.ts';

export { recorderHelp, runRecorderCommand, startRecordings } from './commands.ts';

const TYPES = '/jdk/jfr/internal/types/metadata.bin';

/** Gives a VM the natives of `jdk.jfr.internal.JVM`, from that class's initializer. */
export function* installRecorder(vm: Runtime, accounts: Accounts): Task {
  const open = vm.method('java/lang/Module', 'getResourceAsStream');
  const stream = yield* vm.call<ObjectReference>(open, vm.classes.boot(JVM).module.object, vm.strings.create(TYPES));
  const types = yield* vm.callVirtual<ObjectReference>(vm.method('java/io/InputStream', 'readAllBytes'), stream);
  const description = vm.objects.bytes(types).slice();
  vm.natives.table.add(recorderMethods(new Recorder(vm, vm.provided(Release).recorder, accounts, description)));
}
