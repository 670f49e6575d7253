import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { type Mode, VmExitedError } from './api.ts';
import { Callbacks } from './callbacks.ts';
import { Calls } from './calls.ts';
import { Conversions } from './conversions.ts';
import type { EmbeddableVm } from './embeddable-vm.ts';
import { Exceptions } from './exceptions.ts';
import { Refs } from './handles.ts';
import { Invocation } from './invocation.ts';
import { Kept } from './kept.ts';
import { Overloads } from './overloads.ts';
import type { Session } from './session.ts';
import { SystemClasses } from './system-classes.ts';
import { Views } from './views.ts';

/** Joins the parts between JavaScript and one running VM. Each of them says what it needs of this. */
export class Bridge {
  readonly vm: Runtime;
  readonly session: Session<Bridge>;
  readonly classes: SystemClasses;
  readonly refs: Refs;
  readonly kept: Kept;
  readonly calls: Calls;
  readonly overloads: Overloads;
  readonly conversions: Conversions;
  readonly callbacks: Callbacks;
  readonly exceptions: Exceptions;
  readonly invocation: Invocation;
  readonly views: Views;
  private readonly owner: EmbeddableVm;

  constructor(owner: EmbeddableVm, session: Session<Bridge>, keepAlive: (isBusy: boolean) => void) {
    const vm = (this.vm = owner.runtime);
    this.owner = owner;
    this.session = session;
    this.classes = new SystemClasses(vm);
    this.refs = new Refs(vm, session);
    this.kept = new Kept(vm);
    this.calls = new Calls(this, keepAlive);
    this.overloads = new Overloads(vm);
    this.conversions = new Conversions(this);
    this.callbacks = new Callbacks(this);
    this.exceptions = new Exceptions(this);
    this.invocation = new Invocation(this);
    this.views = new Views(this);
  }

  run<T>(task: Task<T>, mode: Mode): T | Promise<T> {
    return mode === 'sync' ? this.calls.now(task) : this.calls.later(task);
  }

  /** Throws why the VM has ended, if it has. */
  checkRunning(): void {
    const { ending } = this.vm.scheduler;
    if (!ending) return;
    this.session.close('status' in ending ? new VmExitedError(ending.status) : this.explain(ending.error));
    this.session.open();
  }

  explain(failure: unknown): unknown {
    return this.owner.explain(failure);
  }

  wrap(object: ObjectReference, mode: Mode): object {
    return this.views.wrap(object, mode);
  }

  implement(type: JavaClass, target: object, mode: Mode): Task<ObjectReference> {
    return this.callbacks.implement(type, target, mode);
  }
}
