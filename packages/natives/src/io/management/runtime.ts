import { langError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo, stringArray } from '../../core/common.ts';
import { Settings } from '../../core/settings.ts';
import { getThreads } from '../../core/thread.ts';
import { Host } from '../../host/index.ts';

/** The version of HotSpot's management interface that these natives follow. */
const VERSION = '4.0';
/** The optional features that there are. The library refuses the others itself. */
const SUPPORTED = [
  'currentThreadCpuTimeSupport',
  'otherThreadCpuTimeSupport',
  'gcNotificationSupport',
  'objectMonitorUsageSupport',
  'synchronizerUsageSupport',
];

function loadedClasses(vm: Runtime): number {
  return vm.area.loaders.reduce((sum, loader) => sum + loader.classRecords.length, 0);
}

function startTime(vm: Runtime): number {
  return vm.provided(Host).usage().startTime;
}

function* newFlag(vm: Runtime, name: string, text: string): Task<number> {
  const origins = vm.classes.boot('com/sun/management/VMOption$Origin');
  yield* vm.initialize(origins);
  const isGiven = vm.provided(Settings).vmArguments.some((argument) => /^-XX:[+-]?(\w+)/.exec(argument)?.[1] === name);
  const origin = vm.objects.getStatic(origins, isGiven ? 'VM_CREATION' : 'DEFAULT');
  const descriptor = '(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V';
  const type = vm.classes.boot('com/sun/management/internal/Flag');
  return yield* vm.construct(type, descriptor, vm.strings.create(name), vm.strings.create(text), false, false, origin);
}

/** The flags that were given, and those by which libraries work out how large objects are. */
function flagsOf(vm: Runtime): Map<string, string> {
  const layout = { UseCompressedOops: 'true', UseCompressedClassPointers: 'true', ObjectAlignmentInBytes: '8' };
  return new Map([...vm.provided(Settings).flags, ...Object.entries(layout), ['MaxHeapSize', String(vm.heap.maxSize)]]);
}

function* getFlags(vm: Runtime, names: number, into: number, most: number): Task<number> {
  const array = vm.handle(into);
  const flags = flagsOf(vm);
  const asked = names === 0 ? [...flags.keys()] : vm.objects.elements(names).map((name) => vm.strings.read(name));
  const found = asked.filter((name) => flags.has(name)).slice(0, most);
  for (const [index, name] of found.entries()) {
    const flag = yield* newFlag(vm, name, flags.get(name) as string);
    vm.objects.setElement(array.object, index, flag);
  }
  return found.length;
}

/** A log can be asked for only when the VM starts. */
function keepVerbose(isOn: boolean, wanted: number): void {
  if (isOn !== (wanted !== 0))
    throw langError('UnsupportedOperationException', 'verbose output cannot be changed while the VM runs');
}

function* initAgentProperties(vm: Runtime, properties: number): Task<number> {
  const result = vm.handle(properties);
  const texts = ['sun.jvm.args', vm.provided(Settings).vmArguments.join(' ')].map((text) => vm.strings.create(text));
  yield* vm.call(vm.method('java/util/Properties', 'setProperty'), properties, ...texts);
  return result.object;
}

export const runtimeBeanNatives: NativeTable = {
  'jdk/internal/vm/VMSupport': { initAgentProperties },
  'sun/management/VMManagementImpl': {
    getVersion0: (vm) => vm.strings.create(VERSION),
    initOptionalSupportFields(vm) {
      for (const name of SUPPORTED)
        vm.objects.setStatic(vm.classes.boot('sun/management/VMManagementImpl'), name, true);
    },
    isThreadContentionMonitoringEnabled: () => false,
    isThreadAllocatedMemoryEnabled: () => false,
    getProcessId: (vm) => vm.provided(Host).identity().pid,
    getAvailableProcessors: (vm) => vm.provided(Settings).processors,
    getVmArguments0: (vm) => stringArray(vm, vm.provided(Settings).vmArguments),
    getStartupTime: startTime,
    getUptime0: (vm) => vm.provided(Host).currentTimeMillis() - startTime(vm),
    getTotalClassCount: (vm) => loadedClasses(vm) + vm.collector.unloadedClasses,
    getUnloadedClassCount: (vm) => vm.collector.unloadedClasses,
    getVerboseClass: (vm) => vm.events.classLoaded !== undefined,
    getVerboseGC: (vm) => vm.events.collected !== undefined,
    getLiveThreadCount: (vm) => vm.objects.length(getThreads(vm)),
    getDaemonThreadCount: (vm) =>
      vm.objects.elements(getThreads(vm)).filter((object) => vm.threads.of(object)?.isDaemon).length,
    getPeakThreadCount: ({ threads }) => threads.counts.peak,
    getTotalThreadCount: ({ threads }) => threads.counts.started,
  },
  'sun/management/ClassLoadingImpl': {
    setVerboseClass: (vm, wanted: number) => keepVerbose(vm.events.classLoaded !== undefined, wanted),
  },
  'sun/management/MemoryImpl': {
    setVerboseGC: (vm, _: number, wanted: number) => keepVerbose(vm.events.collected !== undefined, wanted),
  },
  'com/sun/management/internal/Flag': {
    initialize: nothingToDo,
    getFlags,
    getInternalFlagCount: (vm) => flagsOf(vm).size,
    getAllFlagNames: (vm) => stringArray(vm, [...flagsOf(vm).keys()]),
  },
};
