import type { RecordAddress } from '@tazza/heap-gc';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { Descriptors } from '../../../posix/descriptors.ts';

function signal(vm: Pick<Runtime, 'threads' | 'state'>, address: bigint): void {
  const thread = vm.threads.all.get(Number(address) as RecordAddress);
  if (thread) vm.state(Descriptors).signal(thread);
}

export const nativeThreadMethods = libraryClass('sun/nio/ch/NativeThread', {
  'static init()V': NOTHING_TO_DO,
  'static supportPendingSignals0()Z': { pure: () => false },
  'static current|current0()J': { reads: (vm) => vm.thread.address },
  'static signal|signal0(J)V': { throws: signal },
});
