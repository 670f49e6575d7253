import { ClassState, type JavaClass, type LoaderData, type Method } from '@tazza/loader';
import { type JavaThread, ThreadRecord, threadRunningOn, TRACES_CALLS } from '@tazza/runtime';
import { currentVersionOf } from '../classes.ts';
import type { Inspector } from '../inspector.ts';
import type { DebugEvent, Location, Request, RequestSpec } from './events.ts';
import { checkLocation, fieldLocations, lineLocations, Probes } from './probes.ts';
import { Stepper } from './stepper.ts';

export interface ActiveRequest extends Request {
  readonly accept: ((event: DebugEvent) => boolean) | undefined;
  readonly stepper: Stepper | undefined;
  /** The id of the one thread that it is about, if there is one. */
  readonly threadId: number | undefined;
}

/** Deeper than any stack. */
const ALL_FRAMES = 2 ** 30;

type Kind = RequestSpec['kind'];

/** The instructions of a class that a request must hear of, unless it names its own. */
function locationsIn(type: JavaClass, spec: RequestSpec): Location[] {
  if (spec.kind === 'line') return spec.within?.(type) === false ? [] : lineLocations(type, spec.sourceFile, spec.line);
  return 'field' in spec ? fieldLocations(type, spec.field, spec.kind === 'fieldModification') : [];
}

function subjectOf(spec: RequestSpec): JavaClass | undefined {
  if (spec.kind === 'breakpoint') return spec.method.holder;
  return 'field' in spec ? spec.field.holder : undefined;
}

/** The requests in force. It tells the interpreter which instructions they need to hear of. */
export class Requests {
  readonly probes: Probes<ActiveRequest>;
  private readonly inspector: Inspector;
  private readonly byKind = new Map<Kind, Set<ActiveRequest>>();
  /** How many slices have begun. */
  slice = 0;

  constructor(inspector: Inspector) {
    this.inspector = inspector;
    this.probes = new Probes(inspector.vm);
  }

  get all(): ActiveRequest[] {
    return [...this.byKind.values()].flatMap((requests) => [...requests]);
  }

  of(kind: Kind): ReadonlySet<ActiveRequest> {
    return this.setOf(kind);
  }

  add(spec: RequestSpec, accept: ActiveRequest['accept']): Request {
    if (spec.kind === 'breakpoint') checkLocation(spec);
    const view = 'thread' in spec ? spec.thread : undefined;
    const thread = view?.requireAlive();
    const stepper = thread && spec.kind === 'step' ? new Stepper(thread, spec) : undefined;
    const request: ActiveRequest = { spec, accept, threadId: view?.id, stepper, cancel: () => this.remove(request) };
    this.setOf(spec.kind).add(request);
    if (spec.kind === 'breakpoint')
      for (const method of this.versionsOf(spec.method)) this.probes.add({ method, bci: spec.bci }, request);
    if (spec.kind === 'line' || 'field' in spec) {
      for (const type of this.inspector.classes())
        if (type.hasFile && type.state !== ClassState.Loaded) this.plant(type, request);
    }
    this.retraceFor(request);
    return request;
  }

  /** For a class that has new code. */
  plantAll(type: JavaClass): void {
    for (const kind of ['line', 'fieldAccess', 'fieldModification'] as const)
      for (const request of this.of(kind)) this.plant(type, request);
  }

  /** As in JVM TI, redefining a class clears its breakpoints. */
  forgetCodeOf(type: JavaClass): void {
    for (const request of this.of('breakpoint')) if (subjectOf(request.spec) === type) request.cancel();
    this.probes.clear(({ current }) => current === type);
  }

  forgetLoaders(loaders: ReadonlySet<LoaderData>): void {
    for (const request of this.all) if (loaders.has(subjectOf(request.spec)?.data as LoaderData)) request.cancel();
    this.probes.clear(({ data }) => loaders.has(data));
  }

  /** Whether it is about every thread, or about the one that runs there. */
  appliesTo({ threadId }: ActiveRequest, thread: JavaThread): boolean {
    return threadId === undefined || threadId === this.inspector.viewOf(thread).id;
  }

  /** Sets how much of the thread's stack the interpreter traces. */
  retrace(thread: JavaThread): void {
    let depth = 0;
    let tracesCalls = false;
    for (const request of this.of('step')) {
      const { stepper } = request;
      if (!stepper || !this.appliesTo(request, thread)) continue;
      depth = Math.max(depth, threadRunningOn(this.inspector.vm, thread).floor + stepper.tracedDepth);
      tracesCalls ||= stepper.tracesCalls;
    }
    for (const kind of ['methodEntry', 'methodExit'] as const)
      for (const request of this.of(kind)) tracesCalls ||= this.appliesTo(request, thread);
    for (const { spec } of this.of('moment'))
      if (spec.kind === 'moment' && spec.moment.depth > 0 && spec.moment.slice === this.slice) depth = ALL_FRAMES;
    thread.setWord(ThreadRecord.tracedBytes, tracesCalls ? depth | TRACES_CALLS : depth);
    if (!tracesCalls) thread.setWord(ThreadRecord.hasLooped, 0);
  }

  /** A method, and its equals in calls that began before its class was redefined. */
  private versionsOf(method: Method): Set<Method> {
    if (this.inspector.vm.objects.get(method.holder.mirror, 'classRedefinedCount') === 0) return new Set([method]);
    const running = this.inspector.threads().flatMap((thread) => thread.frames().map((frame) => frame.method));
    const isEqual = (other: Method): boolean =>
      other.holder.current === method.holder && currentVersionOf(other) === method;
    return new Set([method, ...[...new Set(running)].filter(isEqual)]);
  }

  private plant(type: JavaClass, request: ActiveRequest): void {
    for (const location of locationsIn(type, request.spec)) this.probes.add(location, request);
  }

  private remove(request: ActiveRequest): void {
    if (!this.setOf(request.spec.kind).delete(request)) return;
    this.probes.remove(request);
    this.retraceFor(request);
  }

  private retraceFor({ spec: { kind } }: ActiveRequest): void {
    if (kind !== 'step' && kind !== 'methodEntry' && kind !== 'methodExit' && kind !== 'moment') return;
    for (const thread of this.inspector.vm.threads.all.values()) this.retrace(thread);
  }

  private setOf(kind: Kind): Set<ActiveRequest> {
    let requests = this.byKind.get(kind);
    if (!requests) this.byKind.set(kind, (requests = new Set()));
    return requests;
  }
}
