import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { asIoException, filesOf, Host, readPath, Settings, stringArray, SystemError, translated } from '@tazza/natives';
import { Diagnostics } from './diagnostics.ts';
import { Allocations } from './thread-accounts.ts';

/** The version of HotSpot's management interface that these natives follow. */
const VERSION = '4.0';
/** The optional features of the beans, which are all there. */
const SUPPORTED = [
  'compTimeMonitoringSupport',
  'currentThreadCpuTimeSupport',
  'gcNotificationSupport',
  'objectMonitorUsageSupport',
  'otherThreadCpuTimeSupport',
  'remoteDiagnosticCommandsSupport',
  'synchronizerUsageSupport',
  'threadAllocatedMemorySupport',
  'threadContentionMonitoringSupport',
];
/** The bits of a file's mode that let its group and others read and write. */
const SHARED = 0o066n;

/** Arrays and primitive types have records too, and HotSpot does not count them. */
function loadedClasses({ area }: Runtime): number {
  return area.loaders.flatMap(({ classRecords }) => classRecords).filter((record) => area.classAt(record).hasFile)
    .length;
}

function startTime(vm: Runtime): number {
  return vm.provided(Host).usage().startTime;
}

export function uptime(vm: Runtime): number {
  return vm.provided(Host).currentTimeMillis() - startTime(vm);
}

function initOptionalSupportFields(vm: Runtime): void {
  for (const name of SUPPORTED) vm.objects.setStatic(vm.classes.boot('sun/management/VMManagementImpl'), name, true);
  vm.state(Allocations);
}

function* initAgentProperties(vm: Runtime, properties: number): Task<number> {
  const result = vm.handle(properties);
  const { vmArguments, properties: given } = vm.provided(Settings);
  const values = {
    'sun.jvm.args': vmArguments.join(' '),
    'sun.jvm.flags': '',
    'sun.java.command': given.get('sun.java.command') ?? '',
  };
  for (const entry of Object.entries(values)) {
    const texts = entry.map((text) => vm.strings.create(text));
    yield* vm.call(vm.method('java/util/Properties', 'setProperty'), result.object, ...texts);
  }
  return result.object;
}

/** The agent refuses a password file that others can reach. */
function isAccessUserOnly(vm: Runtime, path: number): boolean {
  const status = filesOf(vm).status(readPath(vm, path), true);
  if (!status) throw new SystemError('ENOENT');
  return (status.mode & SHARED) === 0n;
}

export const runtimeBeanNatives: NativeTable = {
  'jdk/internal/vm/VMSupport': { initAgentProperties },
  'jdk/internal/agent/FileSystemImpl': { isAccessUserOnly0: translated(asIoException, isAccessUserOnly) },
  'sun/management/VMManagementImpl': {
    getVersion0: (vm) => vm.strings.create(VERSION),
    initOptionalSupportFields,
    getProcessId: (vm) => vm.provided(Host).identity().pid,
    getAvailableProcessors: (vm) => vm.provided(Settings).processors,
    getVmArguments0: (vm) => stringArray(vm, vm.provided(Settings).vmArguments),
    getStartupTime: startTime,
    getUptime0: uptime,
    getTotalCompileTime: (vm) => Math.floor(vm.compiler?.totals.time ?? 0),
    getTotalClassCount: (vm) => loadedClasses(vm) + vm.collector.unloadedClasses,
    getUnloadedClassCount: (vm) => vm.collector.unloadedClasses,
    getVerboseClass: (vm) => vm.provided(Diagnostics).logs.classes,
    getVerboseGC: (vm) => vm.provided(Diagnostics).logs.collections,
  },
  'sun/management/ClassLoadingImpl': {
    setVerboseClass: (vm, isOn: number) => void (vm.provided(Diagnostics).logs.classes = isOn !== 0),
  },
  'sun/management/MemoryImpl': {
    setVerboseGC: (vm, _: number, isOn: number) => void (vm.provided(Diagnostics).logs.collections = isOn !== 0),
  },
};
