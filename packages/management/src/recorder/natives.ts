// The natives of `jdk.jfr.internal.JVM`, for every release.
import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError, type Task } from '@tazza/loader';
import { classArray, Host } from '@tazza/natives';
import { type LibraryClass, libraryClass, type Runtime } from '@tazza/runtime';
import { TICKS_PER_MILLISECOND } from './clock.ts';
import { EventClasses } from './event-classes.ts';
import { EventWriters } from './event-writers.ts';
import { TICKS_PER_SECOND } from './format/chunk.ts';
import { Level, levelOf, log, STARTUP } from './log.ts';
import { longArray, MethodTracer } from './method-tracer.ts';
import type { EventKind, Recorder } from './recorder.ts';
import { recordClasses } from './sources/classes.ts';
import { recordCollections } from './sources/collections.ts';
import { Compilations } from './sources/compilations.ts';
import { PeriodicEvents, reportedBytes } from './sources/periodic.ts';
import { recordSamples } from './sources/samples.ts';
import { recordThreads } from './sources/threads.ts';
import type { StackFilter } from './stack-traces.ts';

export const JVM = 'jdk/jfr/internal/JVM';
/** For a setting of a part that HotSpot has and this recorder lacks. */
const NO_SUCH_PART = { reads(): void {} };

/** Most are methods of a singleton up to 21. */
function withReceivers(declared: LibraryClass): LibraryClass {
  const methods = Object.entries(declared.methods).map(([key, entry]) => {
    const [[effect, body]] = Object.entries(entry) as [string, (vm: Runtime, ...args: unknown[]) => unknown][];
    const dropping = (vm: Runtime, _: ObjectReference, ...args: unknown[]): unknown => body(vm, ...args);
    return [key.replace('static ', ''), { [effect]: dropping }];
  });
  return { names: declared.names, methods: Object.fromEntries(methods) };
}

function classOf(vm: Runtime, mirror: ObjectReference): JavaClass {
  if (mirror === 0) throw langError('NullPointerException');
  return vm.mirrors.classOf(mirror);
}

function texts({ objects, strings }: Runtime, array: ObjectReference): (string | undefined)[] {
  return objects.elements(array).map((text) => strings.readOptional(text));
}

/** Creating the recorder, and where its events go. */
function controlMethods(recorder: Recorder, classes: EventClasses, tracer: MethodTracer): LibraryClass {
  const { storage, clock } = recorder;
  let periodic: PeriodicEvents | undefined;
  let dumpPath: string | undefined;

  function* create(vm: Runtime): Task {
    if (periodic) return;
    periodic = new PeriodicEvents(recorder, new Compilations(recorder));
    for (const record of [recordSamples, recordThreads, recordCollections, recordClasses]) record(recorder);
    vm.beforeEachInitializer = function* (type) {
      yield* classes.meet(type);
      yield* tracer.update(type);
    };
    yield* classes.catchUp();
  }

  return libraryClass(JVM, {
    'static isAvailable|isProduct|destroyJFR|getAllowedToDoEventRetransforms()Z': { reads: () => true },
    'static createJFR(Z)Z': {
      *callsJava(vm, simulatesFailure) {
        if (simulatesFailure) throw langError('IllegalStateException', 'Unable to start Jfr');
        yield* create(vm);
        return true;
      },
    },
    'static beginRecording()V': {
      *callsJava(vm) {
        yield* classes.catchUp();
        storage.begin();
        vm.throwables.runsConstructors = true;
      },
    },
    'static endRecording()V': {
      writes(vm) {
        storage.end();
        vm.throwables.runsConstructors = false;
      },
    },
    'static isRecording()Z': { reads: () => storage.isRecording },
    'static setOutput(Ljava/lang/String;)V': { writes: (vm, path) => storage.setOutput(vm.strings.readOptional(path)) },
    'static flush()V': { writes: () => storage.flush() },
    'static markChunkFinal()V': { writes: () => void (storage.isFinal = true) },
    'static shouldRotateDisk()Z': { reads: () => storage.isChunkFull },
    'static getChunkStartNanos()J': { reads: () => storage.start.nanos },
    'static storeMetadataDescriptor([B)V': {
      writes: (vm, bytes) => storage.setMetadata(vm.objects.bytes(bytes).slice()),
    },
    'static emitEvent(JJJ)Z': {
      *callsJava(_, id, timestamp) {
        const kind = recorder.kindsById.get(Number(id));
        if (kind && periodic) yield* periodic.emit(kind, Number(timestamp) || clock.ticks());
        return true;
      },
    },
    'static emitDataLoss(J)V': {
      writes: (_, amount) => recorder.emit(recorder.kind('DataLoss'), () => ({ amount, total: amount })),
    },
    'static emitOldObjectSamples(JZZ)V': NO_SUCH_PART,

    'static setFileNotification(J)V': { writes: (_, bytes) => void (storage.maxChunkBytes = Number(bytes)) },
    'static setMemorySize(J)V': { writes: (_, bytes) => void (storage.memoryBytes = Number(bytes)) },
    'static setStackDepth(I)V': { writes: (_, depth) => recorder.stacks.setDepth(depth) },
    'static setGlobalBufferCount|setGlobalBufferSize|setThreadBufferSize(J)V': NO_SUCH_PART,
    'static setCompressedIntegers|setForceInstrumentation|setSampleThreads(Z)V': NO_SUCH_PART,
    'static setRepositoryLocation(Ljava/lang/String;)V': NO_SUCH_PART,
    'static setDumpPath(Ljava/lang/String;)V': {
      writes: (vm, path) => void (dumpPath = vm.strings.readOptional(path)),
    },
    'static getDumpPath()Ljava/lang/String;': {
      allocates: (vm) => vm.strings.create(dumpPath ?? vm.provided(Host).platform().workingDirectory),
    },
  });
}

/** The settings of the VM's own events. */
function settingMethods(recorder: Recorder): LibraryClass {
  const change = (id: bigint, settings: Partial<EventKind>): true => {
    Object.assign(recorder.kindsById.get(Number(id)) ?? {}, settings);
    recorder.settingsChanged();
    return true;
  };
  const refuseCpuTime = (vm: Runtime, rate: number | bigint): void => {
    if (rate > 0) log(vm, 'jfr', Level.Warning, 'Tazza does not record jdk.CPUTimeSample; use jdk.ExecutionSample');
  };
  return libraryClass(JVM, {
    'static setEnabled(JZ)V': { writes: (_, id, isOn) => change(id, { isEnabled: isOn !== 0 }) },
    'static setStackTraceEnabled(JZ)V': { writes: (_, id, isOn) => change(id, { hasStack: isOn !== 0 }) },
    'static setThreshold(JJ)Z': { writes: (_, id, ticks) => change(id, { threshold: Number(ticks) }) },
    'static setMethodSamplingPeriod(JJ)V': {
      writes: (_, id, period) =>
        change(id, { isEnabled: period > 0n, interval: Number(period) * TICKS_PER_MILLISECOND }),
    },
    // A negative count turns the throttle off.
    'static setThrottle(JJJ)Z': {
      writes(_, id, count, period) {
        const interval = count === 0n ? Number.MAX_VALUE : (Number(period) * TICKS_PER_MILLISECOND) / Number(count);
        return change(id, { interval: count < 0n ? 0 : interval });
      },
    },
    'static setCutoff(JJ)Z': { reads: () => true },
    'static setMiscellaneous(JJ)V': NO_SUCH_PART,
    'static setCPURate(D)V': { writes: refuseCpuTime },
    'static setCPUPeriod(J)V': { writes: refuseCpuTime },
  });
}

/** What an event calls as it is written. */
function writerMethods(recorder: Recorder): LibraryClass {
  const { clock, constants, stacks, pools, storage, excluded } = recorder;
  const writers = new EventWriters(recorder);
  const filters = new Map<bigint, StackFilter>();
  let lastFilterId = 0n;
  recorder.listen('threadEnded', (thread) => writers.release(thread));

  const create = (className: string) =>
    function* (vm: Runtime): Task<ObjectReference> {
      const type = vm.classes.boot(className);
      yield* vm.initialize(type);
      return writers.create(type);
    };
  /** The thread that starts the next chunk would otherwise sleep for up to a second. */
  const flush = (vm: Runtime, writer: ObjectReference, used: number, requested: number): false => {
    writers.flush(writer, used, requested);
    if (storage.isChunkFull)
      vm.monitors.notifyUnchecked(vm.objects.getStaticReference(vm.classes.boot(JVM), 'CHUNK_ROTATION_MONITOR'), true);
    return false;
  };

  return libraryClass(JVM, {
    'static counterTime()J': { writes: () => clock.ticks() },
    'static nanosNow()J': { writes: () => clock.now().nanos },
    'static getTicksFrequency()J': { reads: () => TICKS_PER_SECOND },
    'static getTimeConversionFactor()D': { reads: () => TICKS_PER_SECOND / 1e9 },

    'static getEventWriter()Ljdk/jfr/internal/event/EventWriter;': { writes: () => writers.current() },
    'static getEventWriter()Ljava/lang/Object;': { writes: () => writers.current() },
    'static newEventWriter()Ljdk/jfr/internal/event/EventWriter;': {
      callsJava: create('jdk/jfr/internal/event/EventWriter'),
    },
    'static newEventWriter()Ljdk/jfr/internal/EventWriter;': { callsJava: create('jdk/jfr/internal/EventWriter') },
    'static flush(Ljdk/jfr/internal/event/EventWriter;II)V': { throws: flush },
    'static flush(Ljdk/jfr/internal/EventWriter;II)Z': { throws: flush },
    'static commit(J)J': { writes: (_, position) => writers.commit(position) },

    'static getThreadId(Ljava/lang/Thread;)J': { writes: (_, thread) => constants.thread(thread) },
    'static getClassId(Ljava/lang/Class;)J': { throws: (vm, mirror) => constants.class(classOf(vm, mirror)) },
    'static getStackTraceId(I)J': { walksStack: (_, skip) => stacks.capture({ skip }) },
    'static getStackTraceId(IJ)J': { walksStack: (_, skip, id) => stacks.capture({ skip, filter: filters.get(id) }) },
    'static addStringConstant(JLjava/lang/String;)Z': {
      writes(vm, id, text) {
        pools.add('java.lang.String', Number(id), () => vm.strings.read(text));
        storage.relieve();
        return true;
      },
    },
    'static registerStackFilter([Ljava/lang/String;[Ljava/lang/String;)J': {
      writes(vm, classes, methods) {
        const methodNames = texts(vm, methods);
        const filter = texts(vm, classes).map((name, i) => ({ className: name ?? '', methodName: methodNames[i] }));
        filters.set(++lastFilterId, filter);
        return lastFilterId;
      },
    },
    'static unregisterStackFilter(J)V': { writes: (_, id) => filters.delete(id) },

    'static exclude(Ljava/lang/Thread;)V': { writes: (_, thread) => void excluded.add(constants.threadId(thread)) },
    'static include(Ljava/lang/Thread;)V': { writes: (_, thread) => excluded.delete(constants.threadId(thread)) },
    'static isExcluded(Ljava/lang/Thread;)Z': { reads: (_, thread) => excluded.has(constants.threadId(thread)) },
  });
}

function classMethods({ constants, types }: Recorder, classes: EventClasses, tracer: MethodTracer): LibraryClass {
  const configure = {
    throws: (vm: Runtime, mirror: ObjectReference, value: ObjectReference) =>
      classes.setConfiguration(classOf(vm, mirror), value),
  };
  return libraryClass(JVM, {
    'static getTypeId(Ljava/lang/Class;)J': { throws: (vm, mirror) => constants.classId(classOf(vm, mirror)) },
    'static getTypeId(Ljava/lang/String;)J': { reads: (vm, name) => types.byName.get(vm.strings.read(name))?.id ?? -1 },
    'static getAllEventClasses()Ljava/util/List;': {
      callsJava: (vm) => vm.call(vm.method('java/util/Arrays', 'asList'), classArray(vm, classes.all())),
    },
    'static getUnloadedEventClassCount()J': { reads: () => classes.unloadedCount },
    'static isExcluded(Ljava/lang/Class;)Z': { throws: (vm, mirror) => classes.isExcluded(classOf(vm, mirror)) },
    'static isInstrumented(Ljava/lang/Class;)Z': {
      throws: (vm, mirror) => classes.isInstrumented(classOf(vm, mirror)),
    },
    'static getConfiguration|getHandler(Ljava/lang/Class;)Ljava/lang/Object;': {
      callsJava: (vm, mirror) => classes.configurationOf(classOf(vm, mirror)),
    },
    'static setConfiguration(Ljava/lang/Class;Ljdk/jfr/internal/event/EventConfiguration;)Z': configure,
    'static setHandler(Ljava/lang/Class;Ljdk/jfr/internal/handlers/EventHandler;)Z': configure,
    'static retransformClasses([Ljava/lang/Class;)V': {
      callsJava: (vm, mirrors) =>
        classes.retransform(vm.objects.elements(mirrors).map((mirror) => classOf(vm, mirror))),
    },
    'static setMethodTraceFilters([Ljava/lang/String;[Ljava/lang/String;[Ljava/lang/String;[I)[J': {
      *callsJava(vm, classNames, methodNames, annotations, modifications): Task<ObjectReference> {
        const [inClass, named, marked] = [classNames, methodNames, annotations].map((array) => texts(vm, array));
        yield* tracer.setFilters(
          Array.from(vm.objects.ints(modifications), (modification, i) => ({
            className: inClass[i],
            methodName: named[i],
            annotation: marked[i],
            modification,
          })),
        );
        return 0;
      },
    },
    'static drainStaleMethodTracerIds()[J': { allocates: (vm) => longArray(vm, tracer.stale.splice(0)) },
  });
}

function hostMethods({ accounts }: Recorder): LibraryClass {
  const tagSets = new Map<number, string>();
  return libraryClass(JVM, {
    'static getPid()Ljava/lang/String;': {
      allocates: (vm) => vm.strings.create(String(vm.provided(Host).identity().pid)),
    },
    'static isContainerized()Z': { reads: () => accounts.isContainerized() },
    'static hostTotalMemory()J': {
      reads: (vm) => reportedBytes(vm, '/proc/meminfo', 'MemTotal') || vm.provided(Host).totalMemory(),
    },
    'static hostTotalSwapMemory()J': { reads: (vm) => reportedBytes(vm, '/proc/meminfo', 'SwapTotal') },
    'static subscribeLogLevel(Ljdk/jfr/internal/LogTag;I)V': {
      writes(vm, tag, id) {
        const name = vm.strings.read(vm.objects.getReference(tag, 'name'));
        const tags = name === 'JFR_START' ? STARTUP : name.toLowerCase().replaceAll('_', ',');
        tagSets.set(id, tags);
        vm.objects.set(tag, 'tagSetLevel', levelOf(vm, tags));
      },
    },
    'static log(IILjava/lang/String;)V': {
      writes: (vm, id, level, text) =>
        log(vm, tagSets.get(id) ?? 'jfr', level, vm.strings.readOptional(text) ?? 'null'),
    },
    'static logEvent(I[Ljava/lang/String;Z)V': {
      writes: (vm, level, lines) => log(vm, 'jfr,event', level, texts(vm, lines).join('\n')),
    },
    'static uncaughtException(Ljava/lang/Thread;Ljava/lang/Throwable;)V': {
      writes: (vm, _, thrown) => log(vm, 'jfr,system', Level.Error, `Uncaught ${vm.objects.classOf(thrown)}`),
    },
    'static abort(Ljava/lang/String;)V': {
      throws(vm, text) {
        log(vm, 'jfr,system', Level.Error, vm.strings.read(text));
        vm.scheduler.halt(1);
      },
    },
  });
}

export function recorderMethods(recorder: Recorder): LibraryClass[] {
  const [classes, tracer] = [new EventClasses(recorder), new MethodTracer(recorder)];
  const declared = [
    controlMethods(recorder, classes, tracer),
    settingMethods(recorder),
    writerMethods(recorder),
    classMethods(recorder, classes, tracer),
    hostMethods(recorder),
  ];
  return [...declared, ...declared.map(withReceivers)];
}
