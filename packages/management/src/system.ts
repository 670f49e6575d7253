import { Header } from '@tazza/heap-gc';
import {
  attempt,
  containerFlags,
  containerLimits,
  filesOf,
  Host,
  nothingToDo,
  readLines,
  Settings,
  type Usage,
} from '@tazza/natives';
import type { NativeTable, Runtime } from '@tazza/runtime';

/** The unit of `/proc/stat`, in nanoseconds. */
const TICK = 1e7;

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

/** The clock ticks that one processor, or all, have spent at work and in all. */
function ticksOf(vm: Runtime, processor: number | ''): { busy: number; total: number } | undefined {
  const line = readLines(vm, '/proc/stat').find((line) => line.startsWith(`cpu${processor} `));
  if (!line) return undefined;
  const [user, nice, system, idle, waiting, hard, soft, stolen] = line.split(/ +/).slice(1).map(Number);
  const busy = user + nice + system + hard + soft;
  return { busy, total: busy + idle + waiting + stolen };
}

class ProcessorLoads extends Map<number, { busy: number; total: number }> {
  constructor() {
    super();
  }
}

function getSingleCpuLoad(vm: Runtime, _: number, processor: number): number {
  const now = ticksOf(vm, processor);
  if (!now) return -1;
  const { busy, total } = vm.state(ProcessorLoads).get(processor) ?? { busy: 0, total: 0 };
  vm.state(ProcessorLoads).set(processor, now);
  return now.total > total ? (now.busy - busy) / (now.total - total) : 0;
}

function onlineProcessors(vm: Runtime): number {
  return readLines(vm, '/proc/stat').filter((line) => /^cpu\d/.test(line)).length || vm.provided(Host).processors();
}

const machineMemory = (vm: Runtime): number => reported(vm, '/proc/meminfo', 'MemTotal:', 1024);
const machineSwap = (vm: Runtime): number => reported(vm, '/proc/meminfo', 'SwapTotal:', 1024);

function isContainerized(vm: Runtime): boolean {
  const { memory, processors } = containerLimits((path) => readLines(vm, path).join('\n') || undefined);
  return memory < machineMemory(vm) || processors < Infinity || vm.provided(Host).processors() < onlineProcessors(vm);
}

/** The library takes long to read the control groups, so outside a container it is let only if they are to be shown. */
export class ContainerMetrics {
  areShown = false;
}

function isUseContainerSupport(vm: Runtime): boolean {
  if (!containerFlags.read(vm.provided(Settings).flags).UseContainerSupport) return false;
  return readLines(vm, '/proc/self/cgroup').length > 0 && (vm.state(ContainerMetrics).areShown || isContainerized(vm));
}

function getLoadAverage(vm: Runtime, _unsafe: number, array: number, count: number): number {
  const averages = vm.provided(Host).loadAverages().slice(0, count);
  vm.memory.f64.set(averages, (array + Header.elements) >>> 3);
  return averages.length || -1;
}

export const systemBeanNatives: NativeTable = {
  'jdk/internal/misc/Unsafe': { getLoadAverage0: getLoadAverage },
  // The library reads the control groups for itself.
  'jdk/internal/platform/CgroupMetrics': {
    isUseContainerSupport,
    isContainerized0: isContainerized,
    getTotalMemorySize0: machineMemory,
    getTotalSwapSize0: machineSwap,
  },
  'com/sun/management/internal/OperatingSystemImpl': {
    getSingleCpuLoad0: getSingleCpuLoad,
    getHostOnlineCpuCount0: onlineProcessors,
    getHostConfiguredCpuCount0: onlineProcessors,
    getHostTotalCpuTicks0: (vm) => (ticksOf(vm, '')?.total ?? 0) * TICK || -1,
    initialize0: nothingToDo,
    getTotalMemorySize0: (vm) => vm.provided(Host).totalMemory(),
    getFreeMemorySize0: (vm) => vm.provided(Host).usage().freeMemory,
    getProcessCpuTime0: (vm) => vm.provided(Host).usage().processCpuTime,
    getCpuLoad0: (vm) => vm.state(Loads).measure('machineBusyTime'),
    getProcessCpuLoad0: (vm) => vm.state(Loads).measure('processCpuTime'),
    getCommittedVirtualMemorySize0: (vm) => reported(vm, '/proc/self/status', 'VmSize:', 1024),
    getTotalSwapSpaceSize0: machineSwap,
    getFreeSwapSpaceSize0: (vm) => reported(vm, '/proc/meminfo', 'SwapFree:', 1024),
    getMaxFileDescriptorCount0: (vm) => reported(vm, '/proc/self/limits', 'Max open files'),
    getOpenFileDescriptorCount0: (vm) => attempt(() => filesOf(vm).list('/proc/self/fd').length - 1) ?? -1,
  },
};
