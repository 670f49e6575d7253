import { type ObjectReference, offsetBy } from '@tazza/heap-gc';
import type { JavaClass, LoaderData, Method } from '@tazza/loader';
import {
  exitMonitors,
  FrameRecord,
  Globals,
  type Handle,
  type JavaThread,
  type Runtime,
  Stub,
  type Supervisor,
  type ThreadAccess,
  ThreadRecord,
  threadRunningOn,
} from '@tazza/runtime';
import type { InspectedThread } from '../inspected-thread.ts';
import type { Inspector } from '../inspector.ts';
import { runsNatively } from '../stack-frame.ts';
import type { JavaValue } from '../values.ts';
import type { DebugEvent, Hit, Location, Moment } from './events.ts';
import { throwLocations } from './handlers.ts';
import { fieldUse, isReturn, locationOf, returnedValue } from './instruction-events.ts';
import type { ActiveRequest, Requests } from './requests.ts';
import type { Suspension } from './suspension.ts';

type Parts = ThreadAccess & Pick<Runtime, 'area' | 'compiler' | 'handles' | 'memory' | 'objects'>;

function momentOf({ spec }: ActiveRequest): Moment {
  return (spec as { moment: Moment }).moment;
}

/** Turns what the VM reports into events, and hands them over once their thread has left its slice. */
export class EventSource implements Supervisor {
  moment: Moment = { slice: 0, fuel: 0, depth: 0, bci: 0 };
  private readonly vm: Parts;
  private readonly inspector: Inspector;
  private readonly requests: Requests;
  private readonly suspension: Suspension;
  private readonly listener: (hits: Hit[]) => void;
  /** What waits for the end of the slice. */
  private readonly pending: (() => void)[] = [];
  private hits: Hit[] = [];
  private thrown = 0;
  /** The exceptions that threads have stopped at, by the resumptions that throw them. */
  private readonly withheld = new WeakMap<() => void, Handle>();

  constructor(inspector: Inspector, requests: Requests, suspension: Suspension, listener: (hits: Hit[]) => void) {
    this.vm = inspector.vm;
    this.inspector = inspector;
    this.requests = requests;
    this.suspension = suspension;
    this.listener = listener;
  }

  private get current(): InspectedThread {
    return this.inspector.viewOf(this.vm.thread);
  }

  private get fuel(): number {
    return this.vm.memory.i32[Globals.fuel >>> 2];
  }

  /** In the order of JDWP's composite events. */
  instructionReached(method: Method, bci: number): void {
    const { requests } = this;
    const { thread } = this.vm;
    if (bci === 0) this.checkEntry(thread, method);
    for (const request of requests.of('step')) {
      const { stepper } = request;
      if (!stepper || !requests.appliesTo(request, thread)) continue;
      const { tracedDepth } = stepper;
      const { floor } = threadRunningOn(this.inspector.vm, thread);
      if (stepper.endsAt(thread.stack, floor, method, bci)) this.offer(request, this.located('step', method, bci));
      if (stepper.tracedDepth !== tracedDepth) requests.retrace(thread);
    }
    if (bci === 0 || !runsNatively(method))
      for (const request of requests.probes.at(method, bci)) this.checkProbe(request, { method, bci });
    if (requests.of('methodExit').size > 0 && isReturn(method, bci)) {
      const value = returnedValue(this.inspector, method);
      this.offerAll({ ...this.located('methodExit', method, bci), value });
    }
    for (const request of requests.of('moment')) this.checkMoment(request, thread, bci);
    this.close();
  }

  exceptionThrown(exception: ObjectReference): void {
    this.thrown++;
    const moments = [...this.requests.of('moment')].filter((request) => momentOf(request).thrown === this.thrown);
    if (this.requests.of('exception').size === 0 && moments.length === 0) return;
    const { vm } = this;
    const { stack } = vm.thread;
    const top = stack.methodOf(stack.top);
    const native = top && runsNatively(top) ? top : undefined;
    // The VM has called that native itself, and throws the exception again unless it deals with it.
    if (native && stack.pcOf(offsetBy(stack.top, FrameRecord.SIZE)) === Stub.upcall) return;
    const { thrown, caught } = throwLocations(vm, exception);
    if (!thrown) return;
    const id = this.inspector.ids.idOf(exception);
    this.offerAll({ kind: 'exception', thread: this.current, location: thrown, exception: id, catchLocation: caught });
    for (const request of moments) this.reachMoment(request, vm.thread);
    if (!this.close()) return;
    if (native) {
      if (stack.bciOf(stack.top) >= 0) exitMonitors(vm, native);
      stack.pop();
    }
    // The other frames must stay as they are, so the exception is thrown only when the thread goes on.
    const handle = vm.handles.global(exception);
    const resumption = (): void => {
      vm.memory.u32[Globals.exception >>> 2] = handle.object;
      vm.handles.free(handle.slot);
    };
    vm.memory.u32[Globals.exception >>> 2] = 0;
    vm.thread.resumption = resumption;
    this.withheld.set(resumption, handle);
  }

  /** The running thread is being forced out of its top frame. Returns whether it must first leave its slice. */
  returnsEarly({ method, bci }: Location, value: JavaValue | undefined): boolean {
    this.offerAll({ ...this.located('methodExit', method, bci), value });
    return this.close();
  }

  /** Whether the thread has stopped where it throws an exception. */
  isThrowing({ resumption }: JavaThread): boolean {
    return resumption !== undefined && this.withheld.has(resumption);
  }

  dropException(thread: JavaThread): void {
    const handle = thread.resumption && this.withheld.get(thread.resumption);
    if (!handle) return;
    this.vm.handles.free(handle.slot);
    thread.resumption = undefined;
  }

  /** Takes the running thread off, and then calls back. */
  afterSlice(callback: () => void): void {
    this.pending.push(callback);
    if (this.vm.scheduler.isInSlice) this.vm.scheduler.interrupt();
  }

  classLinked(javaClass: JavaClass): void {
    if (!javaClass.hasFile) return;
    this.requests.plantAll(javaClass);
    if (this.requests.of('classPrepare').size > 0)
      this.offerAll({ kind: 'classPrepare', thread: this.current, javaClass });
    this.close();
  }

  classWillChange(javaClass: JavaClass): void {
    this.requests.forgetCodeOf(javaClass);
  }

  classChanged(javaClass: JavaClass): void {
    this.requests.plantAll(javaClass);
  }

  loadersUnloaded(loaders: ReadonlySet<LoaderData>): void {
    this.requests.forgetLoaders(loaders);
    if (this.requests.of('classUnload').size === 0) return;
    for (const record of [...loaders].flatMap(({ classRecords }) => classRecords)) {
      const { hasFile, name } = this.vm.area.classAt(record);
      if (hasFile) this.offerAll({ kind: 'classUnload', name });
      this.close();
    }
  }

  threadStarted(thread: JavaThread): void {
    this.suspension.adopt(thread);
    if (this.requests.of('threadStart').size > 0 && !this.suspension.isNeverHeld(thread))
      this.offerAll({ kind: 'threadStart', thread: this.inspector.viewOf(thread) });
    this.close();
  }

  threadEnded(thread: JavaThread): void {
    if (this.requests.of('threadDeath').size > 0 && !this.suspension.isNeverHeld(thread))
      this.offerAll({ kind: 'threadDeath', thread: this.current });
    this.close();
    for (const request of this.requests.all)
      if (request.threadId !== undefined && this.requests.appliesTo(request, thread)) request.cancel();
  }

  /** A step goes on at another depth, which is known once the carrier's compiled frames have unwound. */
  mountChanged(thread: JavaThread): void {
    const { requests } = this;
    this.suspension.apply(thread);
    const isStepping = [...requests.of('step')].some((request) => requests.appliesTo(request, thread));
    if (thread.isHeld || isStepping) this.afterSlice(() => requests.retrace(thread));
    else requests.retrace(thread);
  }

  sliceBegins(thread: JavaThread): void {
    this.requests.slice++;
    this.requests.retrace(thread);
  }

  sliceLeft(thread: JavaThread): void {
    const { slice } = this.requests;
    if (thread.savedFuel === undefined) {
      this.moment = { slice, fuel: 0, depth: 0, bci: 0 };
      for (const request of this.requests.of('moment'))
        if (momentOf(request).slice <= slice) this.reachMoment(request, thread);
      this.close();
    } else {
      const { stack } = thread;
      const bci = stack.methodOf(stack.top) ? Math.max(stack.bciOf(stack.top), 0) : 0;
      this.moment = { slice, fuel: thread.savedFuel, depth: stack.end - stack.top, bci };
      if (this.isThrowing(thread)) this.moment = { ...this.moment, thrown: this.thrown };
    }
    for (let callback; (callback = this.pending.shift());) callback();
  }

  private located<Kind extends string>(
    kind: Kind,
    method: Method,
    bci: number,
  ): { kind: Kind; thread: InspectedThread; location: Location } {
    return { kind, thread: this.current, location: locationOf(method, bci) };
  }

  private checkEntry(thread: JavaThread, method: Method): void {
    if (thread.word(ThreadRecord.hasLooped) !== 0) thread.setWord(ThreadRecord.hasLooped, 0);
    else if (this.requests.of('methodEntry').size > 0) this.offerAll(this.located('methodEntry', method, 0));
  }

  private checkProbe(request: ActiveRequest, location: Location): void {
    const { method, bci } = location;
    if (!('field' in request.spec)) return this.offer(request, this.located('breakpoint', method, bci));
    const { field } = request.spec;
    const use = fieldUse(this.inspector, location, field);
    if (!use) return;
    const { object, value } = use;
    if (value) this.offer(request, { ...this.located('fieldModification', method, bci), field, object, value });
    else this.offer(request, { ...this.located('fieldAccess', method, bci), field, object });
  }

  /** Between two payments of fuel no frame runs an instruction twice. */
  private checkMoment(request: ActiveRequest, { stack }: JavaThread, bci: number): void {
    const moment = momentOf(request);
    if (moment.slice !== this.requests.slice || moment.depth === 0 || moment.thrown !== undefined) return;
    const isThere = this.fuel === moment.fuel && stack.end - stack.top === moment.depth && bci === moment.bci;
    if (isThere || this.fuel < moment.fuel) this.reachMoment(request, this.vm.thread);
  }

  private reachMoment(request: ActiveRequest, thread: JavaThread): void {
    request.cancel();
    const [view] = this.vm.threads.all.has(thread.address)
      ? [this.inspector.viewOf(thread)]
      : this.inspector.platformThreads();
    this.offer(request, { kind: 'moment', thread: view });
  }

  private offerAll(event: DebugEvent): void {
    for (const request of this.requests.of(event.kind))
      if (this.requests.appliesTo(request, this.vm.thread)) this.offer(request, event);
  }

  private offer(request: ActiveRequest, event: DebugEvent): void {
    if (event.thread?.id === 0 || request.accept?.(event) === false) return;
    // A thread that has ended may be collected before its slice is.
    if (event.thread) this.inspector.ids.pin(event.thread.id);
    this.hits.push({ request, event });
  }

  /** Ends a group of hits, and says whether it has any. */
  private close(): boolean {
    const { hits } = this;
    if (hits.length === 0) return false;
    this.hits = [];
    this.afterSlice(() => {
      this.listener(hits);
      for (const { event } of hits) if (event.thread) this.inspector.ids.unpin(event.thread.id);
    });
    return true;
  }
}
