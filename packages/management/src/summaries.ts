// Short accounts of a VM, for the commands and for the report of a fatal error.
import { Host, Settings } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { checkRuntime } from './check-arguments.ts';
import { allPools, type PoolAccess } from './pools.ts';

/** What `GC.heap_info` prints: a line for each memory pool. */
export function describeHeap(vm: PoolAccess): string {
  checkRuntime(vm);
  const kilobytes = (bytes: number): string => `${Math.floor(bytes / 1024)}K`;
  return allPools(vm)
    .map(
      ({ name, used, committed }) =>
        ` ${name.padEnd(18)} total ${kilobytes(Math.max(committed, used))}, used ${kilobytes(used)}\n`,
    )
    .join('');
}

/** What `VM.command_line` prints: the VM's options, the main class and the class path. */
export function describeCommandLine(vm: Pick<Runtime, 'provided'>): string {
  checkRuntime(vm);
  const { vmArguments, properties } = vm.provided(Settings);
  const lines = [
    'VM Arguments:',
    ...(vmArguments.length > 0 ? [`jvm_args: ${vmArguments.join(' ')} `] : []),
    `java_command: ${properties.get('sun.java.command') ?? '<unknown>'}`,
    `java_class_path (initial): ${properties.get('java.class.path') || '<not set>'}`,
    `Launcher Type: ${properties.get('sun.java.launcher') ?? 'generic'}`,
  ];
  return `${lines.join('\n')}\n`;
}

/** In milliseconds. */
export function uptime(vm: Pick<Runtime, 'provided'>): number {
  const host = vm.provided(Host);
  return host.currentTimeMillis() - host.usage().startTime;
}
