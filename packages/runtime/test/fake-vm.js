// A runtime with no JDK and no interpreter, whose threads run tasks.
import { StandaloneRuntime, virtualClock } from '../src/standalone/index.ts';

export { blocking } from '../src/standalone/index.ts';

/** Its collector moves every object each time, and poisons what it leaves. Time passes only while the VM waits. */
export function fakeVm(...classes) {
  return StandaloneRuntime.create({
    classes,
    collector: 'semispace',
    maxHeapSize: 8 * 2 ** 20,
    stress: { verify: true },
    eventLoop: virtualClock(),
    verifies: false,
    stackSize: 64 * 1024,
    sliceFuel: 1000,
  });
}

export function newObject(vm) {
  return vm.handles.global(vm.objects.newInstance(vm.classes.boot('java/lang/Object')));
}

/** Runs a generator function on a new thread. */
export function spawn(vm, body) {
  const thread = vm.newThread();
  const done = Promise.race([vm.scheduler.run(thread, body()), vm.scheduler.halted]);
  return { thread, done, status: () => vm.objects.get(thread.object, 'threadStatus') };
}
