import { check, checkInspector } from '../checks.ts';
import type { Inspector } from '../inspector.ts';
import { checkSpec } from './check-spec.ts';
import { EventSource } from './event-source.ts';
import type { DebugEvent, Hit, Moment, Request, RequestSpec } from './events.ts';
import { isUncaught } from './handlers.ts';
import { Interventions } from './interventions.ts';
import { Requests } from './requests.ts';
import { Suspension } from './suspension.ts';

/** Stops, steps and watches a VM. Use it between slices: from the event loop, or in its listener. */
export class Debugger {
  readonly inspector: Inspector;
  /** Stops threads one by one, while the others and the clock go on. */
  readonly suspension: Suspension;
  readonly interventions: Interventions;
  private readonly requests: Requests;
  private readonly source: EventSource;

  /** The listener gets what has happened at one place in one thread. The program goes on unless it is stopped there. */
  constructor(inspector: Inspector, listener: (hits: Hit[]) => void) {
    checkInspector(inspector);
    check(typeof listener === 'function', 'listener', 'a function');
    const { vm } = inspector;
    if (vm.supervisor) throw new Error('this VM already has a debugger');
    this.inspector = inspector;
    this.suspension = new Suspension(inspector);
    this.requests = new Requests(inspector);
    vm.supervisor = this.source = new EventSource(inspector, this.requests, this.suspension, listener);
    this.interventions = new Interventions(inspector, this.suspension, this.source);
    vm.engine.enableProbes();
    vm.compiler?.discardCode();
  }

  get isPaused(): boolean {
    return this.inspector.vm.scheduler.isPaused;
  }

  /** Where the run has come to. A request of the kind `moment` stops another run there. */
  get moment(): Moment {
    return this.source.moment;
  }

  /** Stops every thread and timer. A thread that was cut short later goes on with the rest of its slice. */
  pause(): void {
    this.inspector.vm.scheduler.isPaused = true;
  }

  proceed(): void {
    const { scheduler } = this.inspector.vm;
    scheduler.isPaused = false;
    scheduler.requestTurn();
  }

  /** `accept` sees each event while its thread is still running, and so may find frames missing beneath the top one. */
  request(spec: RequestSpec, accept?: (event: DebugEvent) => boolean): Request {
    checkSpec(spec);
    check(accept === undefined || typeof accept === 'function', 'accept', 'a function');
    return this.requests.add(spec, accept);
  }

  /** In the `accept` of an exception: whether it will end its thread, if handlers that only throw it on do so. */
  isUncaught(exception: number): boolean {
    const { vm, ids } = this.inspector;
    return isUncaught(vm, ids.require(exception));
  }

  cancelRequests(): void {
    for (const request of this.requests.all) request.cancel();
  }

  /** Cancels every request, and lets the program run on. */
  dispose(): void {
    this.cancelRequests();
    this.suspension.reset();
    this.proceed();
    this.inspector.vm.supervisor = undefined;
  }
}
