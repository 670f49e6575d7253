import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { asIoException, failing, filesOf, Host, readPath, Settings, stringArray, SystemError } from '@tazza/natives';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { Diagnostics } from '../diagnostics.ts';
import { uptime } from '../summaries.ts';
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

function initOptionalSupportFields(vm: Runtime): void {
  for (const name of SUPPORTED) vm.objects.setStatic(vm.classes.boot('sun/management/VMManagementImpl'), name, true);
  vm.state(Allocations);
}

function* initAgentProperties(vm: Runtime, properties: ObjectReference): Task<ObjectReference> {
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
function isAccessUserOnly(vm: Runtime, path: ObjectReference): boolean {
  const status = filesOf(vm).status(readPath(vm, path), true);
  if (!status) throw new SystemError('ENOENT');
  return (status.mode & SHARED) === 0n;
}

export const runtimeBeanMethods = [
  libraryClass('jdk/internal/vm/VMSupport', {
    'static initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;': { callsJava: initAgentProperties },
  }),
  libraryClass(
    'jdk/internal/agent/FileSystemImpl',
    { 'static isAccessUserOnly0(Ljava/lang/String;)Z': { throws: isAccessUserOnly } },
    failing(asIoException),
  ),
  libraryClass('sun/management/VMManagementImpl', {
    'static getVersion0()Ljava/lang/String;': { allocates: (vm) => vm.strings.create(VERSION) },
    'static initOptionalSupportFields()V': { allocates: initOptionalSupportFields },
    'getProcessId()I': { reads: (vm) => vm.provided(Host).identity().pid },
    'getAvailableProcessors()I': { reads: (vm) => vm.provided(Settings).processors },
    'getVmArguments0()[Ljava/lang/String;': { allocates: (vm) => stringArray(vm, vm.provided(Settings).vmArguments) },
    'getStartupTime()J': { reads: (vm) => vm.provided(Host).usage().startTime },
    'getUptime0()J': { reads: uptime },
    'getTotalCompileTime()J': { reads: (vm) => Math.floor(vm.compiler?.totals.time ?? 0) },
    'getTotalClassCount()J': { reads: (vm) => loadedClasses(vm) + vm.collector.unloadedClasses },
    'getUnloadedClassCount()J': { reads: (vm) => vm.collector.unloadedClasses },
    'getVerboseClass()Z': { reads: (vm) => vm.provided(Diagnostics).logs.classes },
    'getVerboseGC()Z': { reads: (vm) => vm.provided(Diagnostics).logs.collections },
  }),
  libraryClass('sun/management/ClassLoadingImpl', {
    'static setVerboseClass(Z)V': { writes: (vm, isOn) => void (vm.provided(Diagnostics).logs.classes = isOn !== 0) },
  }),
  libraryClass('sun/management/MemoryImpl', {
    'setVerboseGC(Z)V': { writes: (vm, _, isOn) => void (vm.provided(Diagnostics).logs.collections = isOn !== 0) },
  }),
];
