import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { rawAddress } from './raw-memory.ts';

const MiB = 2 ** 20;
/** Classes, stacks and mapped files need room below the heap too, and cannot wait for cleaners. */
const SPARE_BYTES = 32 * MiB;
/** The library's threads through which a reference passes on its way to being cleaned. */
const CLEANING_THREAD = /^(java\/lang\/ref\/Reference\$|jdk\/internal\/misc\/InnocuousThread$)/;
/** One of them may be busy with something else. */
const MOST_TURNS = 500;

/** Finds the dead objects that hold memory outside the heap, and lets their cleaners run. */
export function* collectAndClean(vm: Runtime): Task {
  yield* vm.collector.collectFully('Native Memory Pressure');
  const cleaners = [...vm.threads.all.values()].filter(
    (thread) =>
      thread !== vm.thread && thread.object !== 0 && CLEANING_THREAD.test(vm.objects.classOf(thread.object).name),
  );
  for (let turn = 0; turn < MOST_TURNS && cleaners.some(({ isRunnable }) => isRunnable); turn++) {
    vm.scheduler.yield();
    yield* vm.fuel.pause();
  }
}

/** What `Unsafe` has been asked for. */
class RawRequests {
  bytesSinceCollection = 0;
}

function* allocateAfterCleaning(vm: Runtime, bytes: number): Task<bigint> {
  vm.state(RawRequests).bytesSinceCollection = 0;
  yield* collectAndClean(vm);
  return rawAddress(vm.area.native.allocate(bytes));
}

/**
 * The library collects direct buffers only at a limit that may be above what there is, so running short must do it too.
 * Gives 0 if there is no room even then.
 */
export function allocateRaw(vm: Runtime, bytes: number): bigint | Task<bigint> {
  const { native } = vm.area;
  const requests = vm.state(RawRequests);
  requests.bytesSinceCollection += bytes;
  const isShort = requests.bytesSinceCollection > SPARE_BYTES && !native.hasRoomFor(bytes + SPARE_BYTES);
  const address = isShort ? 0 : native.allocate(bytes);
  return address === 0 ? allocateAfterCleaning(vm, bytes) : rawAddress(address);
}
