// The events that jdk.jfr asks for, at intervals or at the ends of chunks.
import type { ObjectReference } from '@tazza/heap-gc';
import type { LoaderData, Task } from '@tazza/loader';
import { Host, readLines, Settings, type Usage } from '@tazza/natives';
import { type JavaThread, type Runtime, SAFEPOINT } from '@tazza/runtime';
import { NO_TIME, TICKS_PER_MILLISECOND } from '../clock.ts';
import { TICKS_PER_SECOND } from '../format/chunk.ts';
import type { Values } from '../format/types.ts';
import type { EventKind, Recorder } from '../recorder.ts';
import { collectorName } from './collections.ts';
import type { Compilations } from './compilations.ts';

const ORIGINS: Readonly<Record<string, string>> = {
  DEFAULT: 'Default',
  VM_CREATION: 'Command line',
  ENVIRON_VAR: 'Environment variable',
  CONFIG_FILE: 'Config file',
  ERGONOMIC: 'Ergonomic',
  MANAGEMENT: 'Management',
  ATTACH_ON_DEMAND: 'Attach on demand',
};
/** The types of flag in C++ that each event lists. */
const FLAG_TYPES: Readonly<Record<string, RegExp>> = {
  BooleanFlag: /^bool$/,
  IntFlag: /^int$/,
  UnsignedIntFlag: /^uint$/,
  LongFlag: /^intx$/,
  UnsignedLongFlag: /^(uintx|uint64_t|size_t)$/,
  DoubleFlag: /^double$/,
  StringFlag: /^ccstr/,
};
/** The properties that a VM sets, besides those that it is given. */
const OWN_PROPERTIES = [
  'name',
  'version',
  'vendor',
  'info',
  'specification.name',
  'specification.vendor',
  'specification.version',
]
  .map((name) => `java.vm.${name}`)
  .concat('java.home', 'java.class.path', 'java.library.path', 'sun.boot.library.path');

/** The values of one event. The generators below give their constants' keys one event at a time. */
type Rows = Iterable<Values>;

/** The text after `label` and a colon in a file of Linux's, where the host has and allows that. */
function reported(vm: Runtime, path: string, label: string): string | undefined {
  return readLines(vm, path)
    .find((line) => line.startsWith(label))
    ?.replace(/^[^:]*:\s*/, '');
}

export function reportedBytes(vm: Runtime, path: string, label: string): number {
  return parseInt(reported(vm, path, label) ?? '0') * 1024;
}

export class PeriodicEvents {
  private readonly recorder: Recorder;
  private readonly vm: Runtime;
  private readonly host: Host;
  private readonly compilations: Compilations;
  private properties = new Map<string, string | undefined>();
  private usage: Usage;
  private readonly threadTimes = new WeakMap<JavaThread, { runTime: number; at: number }>();

  constructor(recorder: Recorder, compilations: Compilations) {
    this.recorder = recorder;
    this.vm = recorder.vm;
    this.host = this.vm.provided(Host);
    this.compilations = compilations;
    this.usage = this.host.usage();
  }

  *emit(kind: EventKind, ticks: number): Task {
    const name = kind.type?.name.replace('jdk.', '') ?? '';
    if (name === 'ThreadDump') yield SAFEPOINT;
    if (this.properties.size === 0) yield* this.readProperties();
    for (const values of this.rows(name)) this.recorder.emit(kind, () => values, 0, ticks);
  }

  private *readProperties(): Task {
    const { vm } = this;
    const properties = new Map<string, string | undefined>(vm.provided(Settings).properties);
    const saved = vm.method('jdk/internal/misc/VM', 'getSavedProperty');
    for (const key of OWN_PROPERTIES)
      properties.set(key, vm.strings.readOptional(yield* vm.call<ObjectReference>(saved, vm.strings.create(key))));
    this.properties = properties;
  }

  private rows(name: string): Rows {
    const { vm, host } = this;
    const { heap, area, compiler } = vm;
    const { accounts } = this.recorder;
    const pairs = (entries: Iterable<[string, string | undefined]>): Rows =>
      Array.from(entries, ([key, value]) => ({ key, value }));
    switch (name) {
      case 'JVMInformation':
        return [this.vmInformation()];
      case 'OSInformation': {
        const { osName, osVersion, osArch } = host.platform();
        return [{ osVersion: `uname: ${osName} ${osVersion} ${osArch}` }];
      }
      case 'InitialSystemProperty':
        return pairs(this.properties);
      case 'InitialEnvironmentVariable':
        return pairs(Object.entries(host.environment()));
      case 'CPUInformation':
        return [this.processors()];
      case 'CPUTimeStampCounter':
        return [{ osFrequency: TICKS_PER_SECOND, fastTimeFrequency: TICKS_PER_SECOND }];
      case 'CPULoad':
        return this.load();
      case 'ThreadCPULoad':
        return this.threadLoads();
      case 'PhysicalMemory': {
        const [totalSize, { freeMemory }] = [host.totalMemory(), host.usage()];
        return [{ totalSize, usedSize: freeMemory < 0 ? 0 : Math.max(totalSize - freeMemory, 0) }];
      }
      case 'ResidentSetSize': {
        const [size, peak] = ['VmRSS', 'VmHWM'].map((label) => reportedBytes(vm, '/proc/self/status', label));
        return size === 0 ? [] : [{ size, peak }];
      }
      case 'JavaThreadStatistics': {
        const { live, started, peak } = vm.threads.counts;
        const daemonCount = vm.threads.listed().filter(({ isDaemon }) => isDaemon).length;
        return [{ activeCount: live, daemonCount, accumulatedCount: started, peakCount: peak }];
      }
      case 'ThreadAllocationStatistics':
        return this.threadAllocations();
      case 'ThreadDump':
        return [{ result: accounts.threadDump() }];
      case 'ClassLoadingStatistics':
        return [{ loadedClassCount: area.definedCount, unloadedClassCount: area.unloadedCount }];
      case 'ClassLoaderStatistics':
        return this.loaders();
      case 'ModuleRequire':
        return this.moduleReads();
      case 'CompilerConfiguration':
        return [{ threadCount: Number(compiler !== undefined), tieredCompilation: compiler !== undefined }];
      case 'CompilerStatistics': {
        const { time = 0, codeBytes = 0 } = compiler?.totals ?? {};
        return [
          { ...this.compilations.counts, nmethodsSize: codeBytes, nmethodCodeSize: codeBytes, totalTimeSpent: time },
        ];
      }
      case 'GCConfiguration':
        return [this.collectorConfiguration()];
      case 'GCHeapConfiguration': {
        const { initialSize, maxSize } = vm.options.heap;
        const layout = {
          usesCompressedOops: true,
          compressedOopsMode: '32-bit',
          objectAlignment: 8,
          heapAddressBits: 32,
        };
        return [{ minSize: this.flag('MinHeapSize'), initialSize, maxSize, ...layout }];
      }
      case 'YoungGenerationConfiguration':
        return [{ minSize: this.flag('NewSize'), maxSize: this.flag('MaxNewSize'), newRatio: this.flag('NewRatio') }];
      case 'GCHeapMemoryUsage':
        return [{ used: heap.used, committed: heap.committed, max: heap.maxSize }];
      case 'GCHeapMemoryPoolUsage':
        return heap.pools().map((pool) => ({ ...pool }));
      default:
        if (!Object.hasOwn(FLAG_TYPES, name)) return [];
        return [...accounts.flags()]
          .filter(({ type }) => FLAG_TYPES[name].test(type))
          .map((flag) => ({ name: flag.name, value: flag.value, origin: ORIGINS[flag.origin] }));
    }
  }

  private flag(wanted: string): Values[string] {
    return [...this.recorder.accounts.flags()].find(({ name }) => name === wanted)?.value;
  }

  private vmInformation(): Values {
    const { host, properties } = this;
    const [jvmName, version] = [properties.get('java.vm.name'), properties.get('java.vm.version')];
    const { osName, osArch } = host.platform();
    return {
      jvmName,
      jvmVersion: `${jvmName} (${version}) for ${osName.toLowerCase()}-${osArch} JRE (${version})`,
      jvmArguments: this.vm.provided(Settings).vmArguments.join(' ') || undefined,
      javaArguments: properties.get('sun.java.command'),
      jvmStartTime: host.usage().startTime,
      pid: host.identity().pid,
    };
  }

  private processors(): Values {
    const { vm, host } = this;
    const cpu = reported(vm, '/proc/cpuinfo', 'model name') ?? host.platform().osArch;
    const hwThreads = host.processors();
    const cores = Math.min(Number(reported(vm, '/proc/cpuinfo', 'cpu cores') ?? hwThreads), hwThreads);
    return { cpu, description: cpu, sockets: 1, cores, hwThreads };
  }

  /** A host does not tell the process's system time from its user time. */
  private load(): Rows {
    const [before, now] = [this.usage, (this.usage = this.host.usage())];
    const elapsed = now.machineTotalTime - before.machineTotalTime;
    if (now.processCpuTime < 0 || elapsed <= 0) return [];
    const share = (busy: 'processCpuTime' | 'machineBusyTime'): number =>
      Math.min((now[busy] - before[busy]) / elapsed, 1);
    const jvmUser = share('processCpuTime');
    return [{ jvmUser, machineTotal: Math.max(share('machineBusyTime'), jvmUser) }];
  }

  private *threadLoads(): Rows {
    const { clock, constants } = this.recorder;
    const at = clock.ticks() / TICKS_PER_MILLISECOND;
    for (const thread of this.vm.threads.listed()) {
      const { runTime } = thread;
      const before = this.threadTimes.get(thread) ?? { runTime: 0, at: thread.startTime };
      if (runTime - before.runTime < 1 || at <= before.at) continue;
      this.threadTimes.set(thread, { runTime, at });
      const user = Math.min((runTime - before.runTime) / (at - before.at), 1) / this.host.processors();
      yield { eventThread: constants.thread(thread.object), user };
    }
  }

  private *threadAllocations(): Rows {
    const { accounts, constants } = this.recorder;
    for (const thread of this.vm.threads.listed())
      yield { thread: constants.thread(thread.object), allocated: accounts.allocatedBytes(thread) };
  }

  private *loaders(): Rows {
    const { area, classes } = this.vm;
    const { constants } = this.recorder;
    const hidden = new Map<LoaderData, { count: number; size: number }>();
    for (const { owner, arena } of area.loaders.filter((data) => data.owner !== data)) {
      const { count = 0, size = 0 } = hidden.get(owner) ?? {};
      hidden.set(owner, { count: count + 1, size: size + arena.committed });
    }
    for (const loader of area.loaders.filter((data) => data.owner === data)) {
      yield {
        classLoader: constants.loader(loader),
        parentClassLoader: loader.isBoot ? 0 : constants.loader(classes.host.parentOf(loader)),
        classLoaderData: loader.address,
        classCount: loader.classRecords.length,
        chunkSize: loader.arena.committed,
        blockSize: loader.arena.committed,
        hiddenClassCount: hidden.get(loader)?.count,
        hiddenChunkSize: hidden.get(loader)?.size,
        hiddenBlockSize: hidden.get(loader)?.size,
      };
    }
  }

  /** Among the modules that have loaded a class. */
  private *moduleReads(): Rows {
    const { area } = this.vm;
    const { constants } = this.recorder;
    const all = area.loaders.flatMap(({ classRecords }) => classRecords.map((record) => area.classAt(record).module));
    const named = [...new Set(all)].filter(({ name }) => name !== undefined);
    for (const source of named) {
      for (const other of named)
        if (other !== source && source.reads(other))
          yield { source: constants.module(source), requiredModule: constants.module(other) };
    }
  }

  private collectorConfiguration(): Values {
    const { vm } = this;
    const { settingsInUse } = vm.heap;
    return {
      youngCollector: collectorName(vm, 'partial'),
      oldCollector: collectorName(vm, 'full'),
      parallelGCThreads: settingsInUse.get('ParallelGCThreads'),
      isExplicitGCDisabled: this.flag('DisableExplicitGC'),
      pauseTarget: settingsInUse.get('MaxGCPauseMillis') ?? NO_TIME,
    };
  }
}
