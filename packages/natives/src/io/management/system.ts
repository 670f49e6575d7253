import { Header } from '@tazza/heap-gc';
import type { NativeTable, Runtime } from '@tazza/runtime/internal';
import { nothingToDo } from '../../core/common.ts';
import { attempt } from '../../host/errors.ts';
import { Host, type Usage } from '../../host/index.ts';
import { filesOf, readLines } from '../file-system.ts';

/** The number after `label` in a file of Linux's, times `unit`. -1 where there is no such file. */
function reported(vm: Runtime, path: string, label: string, unit = 1): number {
  const value = parseInt(
    readLines(vm, path)
      .find((line) => line.startsWith(label))
      ?.slice(label.length) ?? '',
  );
  return Number.isNaN(value) ? -1 : value * unit;
}

/** Each load is over the time since it was last asked for. */
class Loads {
  private readonly last = new Map<keyof Usage, Usage>();
  private readonly host: Host;

  constructor(vm: Runtime) {
    this.host = vm.provided(Host);
  }

  measure(busy: 'processCpuTime' | 'machineBusyTime'): number {
    const now = this.host.usage();
    const before = this.last.get(busy);
    this.last.set(busy, now);
    if (now[busy] < 0) return -1;
    const elapsed = now.machineTotalTime - (before?.machineTotalTime ?? 0);
    return elapsed <= 0 ? 0 : Math.min((now[busy] - (before?.[busy] ?? 0)) / elapsed, 1);
  }
}

function getLoadAverage(vm: Runtime, _unsafe: number, array: number, count: number): number {
  const averages = vm.provided(Host).loadAverages().slice(0, count);
  vm.memory.f64.set(averages, (array + Header.elements) >>> 3);
  return averages.length || -1;
}

export const systemBeanNatives: NativeTable = {
  'jdk/internal/misc/Unsafe': { getLoadAverage0: getLoadAverage },
  'com/sun/management/internal/OperatingSystemImpl': {
    initialize0: nothingToDo,
    getTotalMemorySize0: (vm) => vm.provided(Host).totalMemory(),
    getFreeMemorySize0: (vm) => vm.provided(Host).usage().freeMemory,
    getProcessCpuTime0: (vm) => vm.provided(Host).usage().processCpuTime,
    getCpuLoad0: (vm) => vm.state(Loads).measure('machineBusyTime'),
    getProcessCpuLoad0: (vm) => vm.state(Loads).measure('processCpuTime'),
    getCommittedVirtualMemorySize0: (vm) => reported(vm, '/proc/self/status', 'VmSize:', 1024),
    getTotalSwapSpaceSize0: (vm) => reported(vm, '/proc/meminfo', 'SwapTotal:', 1024),
    getFreeSwapSpaceSize0: (vm) => reported(vm, '/proc/meminfo', 'SwapFree:', 1024),
    getMaxFileDescriptorCount0: (vm) => reported(vm, '/proc/self/limits', 'Max open files'),
    getOpenFileDescriptorCount0: (vm) => attempt(() => filesOf(vm).list('/proc/self/fd').length - 1) ?? -1,
  },
};
