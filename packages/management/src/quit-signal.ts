import type { Runtime } from '@tazza/runtime';
import { Host, Settings } from '@tazza/natives';
import { AttachListener } from './attach.ts';
import { describeHeap } from './commands.ts';
import { Diagnostics } from './diagnostics.ts';

/**
 * Has SIGQUIT print a thread dump on standard output, unless a tool has sent it in order to attach. The host tells of
 * a signal between two slices, which is a safepoint.
 */
export function handleQuitSignal(vm: Runtime): void {
  const host = vm.provided(Host);
  const isOn = (flag: string): boolean => vm.provided(Settings).flags.get(flag) === 'true';
  const startsAtOnce = isOn('ReduceSignalUsage') || isOn('StartAttachListener');
  // A tool that finds the VM listening sends no signal, which under `-Xrs` would end it.
  if (startsAtOnce && !isOn('DisableAttachMechanism')) vm.state(AttachListener).start();
  if (isOn('ReduceSignalUsage')) return;
  host.onSignal('SIGQUIT', () => {
    if (!isOn('DisableAttachMechanism') && vm.state(AttachListener).startIfAsked()) return;
    const diagnostics = vm.provided(Diagnostics);
    const heap = vm.provided(Settings).flags.get('PrintHeapAtSIGBREAK') === 'false' ? '' : `Heap\n${describeHeap(vm)}`;
    host.writeLine(1, diagnostics.threadDump(isOn('PrintConcurrentLocks')) + heap);
    if (isOn('PrintClassHistogram')) host.writeLine(1, diagnostics.classHistogram());
  });
}
