// `jdk.MethodTrace` and `jdk.MethodTiming`: the VM finds the methods that the filters name, and jdk.jfr rewrites them.
import type { ObjectReference } from '@tazza/heap-gc';
import { ClassState, type JavaClass, type Method, type Task } from '@tazza/loader';
import { longsOf, newInts, stringArray } from '@tazza/natives';
import { redefineClasses, type Runtime } from '@tazza/runtime';
import { describeThrown, javaBytes, UPCALLS } from './event-classes.ts';
import { Level, log } from './log.ts';
import type { Recorder } from './recorder.ts';
import type { Producer } from './storage.ts';

/** What is undefined matches all. */
export interface MethodFilter {
  readonly className: string | undefined;
  readonly methodName: string | undefined;
  /** A descriptor. */
  readonly annotation: string | undefined;
  /** Bits that only jdk.jfr reads. */
  readonly modification: number;
}

interface Traced {
  readonly original: Uint8Array;
  readonly methods: readonly Method[];
}

export function longArray(vm: Runtime, values: readonly number[]): ObjectReference {
  const array = vm.objects.newArray('[J', values.length);
  longsOf(vm, array).set(values.map(BigInt));
  return array;
}

export class MethodTracer implements Producer {
  /** The ids of the traced classes that have been unloaded. */
  readonly stale: number[] = [];
  private readonly recorder: Recorder;
  private readonly traced = new Map<JavaClass, Traced>();
  private filters: readonly MethodFilter[] = [];

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    recorder.storage.producers.push(this);
    recorder.listen('classUnloading', (type) => {
      if (this.traced.delete(type)) this.stale.push(recorder.constants.classId(type));
    });
  }

  /** A class that has yet to be initialized is traced then. */
  *setFilters(filters: readonly MethodFilter[]): Task {
    const { vm } = this.recorder;
    const { area } = vm;
    this.filters = filters;
    const loaded = area.loaders.flatMap(({ classRecords }) => classRecords).map((record) => area.classAt(record));
    const affected = loaded.filter((type) => type.state >= ClassState.Initializing && this.affects(type));
    for (const mirror of affected.map((type) => vm.handle(type.mirror)))
      yield* this.update(vm.mirrors.classOf(mirror.object));
  }

  *update(type: JavaClass): Task {
    if (!this.affects(type)) return;
    const { vm, constants } = this.recorder;
    const earlier = this.traced.get(type);
    const original = earlier?.original ?? type.file.bytes.slice();
    const wasTraced = (method: Method): boolean =>
      earlier?.methods.some(({ index }) => index === method.index) ?? false;
    const listed = type.methods.filter((method) => this.modificationOf(method) !== 0 || wasTraced(method));
    const methods = listed.filter((method) => this.modificationOf(method) !== 0);
    try {
      const rewritten = yield* this.rewrite(type, original, listed);
      if (!rewritten && !earlier) return;
      const tracer = vm.classes.boot('jdk/jfr/tracing/MethodTracer');
      type.module.addReads(tracer.module);
      tracer.module.addExports(tracer.packageName, type.module);
      if (rewritten) this.traced.set(type, { original, methods });
      else this.traced.delete(type);
      for (const method of methods) constants.method(method);
      yield* redefineClasses(vm, [[type, rewritten ?? original]]);
      yield* vm.call(vm.method(UPCALLS, 'publishMethodTimersForClass'), constants.classId(type));
    } catch (error) {
      log(vm, 'jfr,methodtrace', Level.Warning, `Could not trace ${type}: ${describeThrown(vm, error)}`);
    }
  }

  drain(): void {}

  /** The events name their methods without asking the VM. */
  epochBegan(): void {
    for (const { methods } of this.traced.values())
      for (const method of methods) this.recorder.constants.method(method);
  }

  private affects(type: JavaClass): boolean {
    if (this.traced.has(type)) return true;
    if (!this.filters.some(({ className = type.name }) => className === type.name)) return false;
    if (!type.hasFile || type.isHidden || type.module.name === 'jdk.jfr') return false;
    return type.methods.some((method) => this.modificationOf(method) !== 0);
  }

  private modificationOf({ holder, name, info, code, isHidden }: Method): number {
    let bits = 0;
    if (!code || isHidden) return bits;
    for (const { className = holder.name, methodName = name, annotation, modification } of this.filters) {
      if (className !== holder.name || methodName !== name) continue;
      const isMarked = [info, holder.file].some((each) => !annotation || each.annotationTypes.includes(annotation));
      if (isMarked) bits |= modification;
    }
    return bits;
  }

  /** Undefined if jdk.jfr leaves it as it is. */
  private *rewrite(type: JavaClass, original: Uint8Array, methods: readonly Method[]): Task<Uint8Array | undefined> {
    const { vm, constants } = this.recorder;
    const upcall = vm.method(UPCALLS, 'onMethodTrace');
    yield* vm.initialize(upcall.holder);
    const bytes = yield* javaBytes(vm, original);
    const result = yield* vm.call<ObjectReference>(
      upcall,
      type.module.object,
      type.loader.object,
      vm.strings.create(type.name),
      bytes,
      longArray(
        vm,
        methods.map((method) => constants.methodId(method)),
      ),
      stringArray(
        vm,
        methods.map(({ name }) => name),
      ),
      stringArray(
        vm,
        methods.map(({ descriptor }) => descriptor),
      ),
      newInts(
        vm,
        methods.map((method) => this.modificationOf(method)),
      ),
    );
    return result === 0 ? undefined : vm.objects.bytes(result).slice();
  }
}
