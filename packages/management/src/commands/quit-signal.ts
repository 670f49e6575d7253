import { Host, libraryFlags, Settings } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { checkRuntime } from '../check-arguments.ts';
import { Diagnostics } from '../diagnostics.ts';
import { quitSignalFlags } from '../flags/declarations.ts';
import { describeHeap } from '../summaries.ts';
import { AttachListener, removeStaleSocket } from './attach.ts';

/**
 * Has SIGQUIT print a thread dump on standard output, unless a tool has sent it in order to attach. The host tells of
 * a signal between two slices, which is a safepoint.
 */
export function handleQuitSignal(vm: Runtime): void {
  checkRuntime(vm);
  const host = vm.provided(Host);
  const { flags } = vm.provided(Settings);
  const { ReduceSignalUsage } = libraryFlags.read(flags);
  const { StartAttachListener, DisableAttachMechanism } = quitSignalFlags.read(flags);
  removeStaleSocket(host);
  // A tool that finds the VM listening sends no signal, which under `-Xrs` would end it.
  if ((ReduceSignalUsage || StartAttachListener) && !DisableAttachMechanism) vm.state(AttachListener).start();
  if (ReduceSignalUsage) return;
  host.onSignal('SIGQUIT', () => {
    if (!DisableAttachMechanism && vm.state(AttachListener).startIfAsked()) return;
    const { PrintHeapAtSIGBREAK, PrintConcurrentLocks, PrintClassHistogram } = quitSignalFlags.read(flags);
    const diagnostics = vm.provided(Diagnostics);
    const heap = PrintHeapAtSIGBREAK ? `Heap\n${describeHeap(vm)}` : '';
    host.writeLine(1, diagnostics.threadDump(PrintConcurrentLocks) + heap);
    if (PrintClassHistogram) host.writeLine(1, diagnostics.classHistogram());
  });
}
