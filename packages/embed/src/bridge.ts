import type { ClassWriter } from '@tazza/classfile';
import { type JavaClass, langError, type LoaderData, type Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { type Mode, VmExitedError } from './api.ts';
import { Callbacks } from './callbacks.ts';
import { Calls } from './calls.ts';
import { Conversions } from './conversions.ts';
import type { EmbeddableVm } from './embeddable-vm.ts';
import { Exceptions } from './exceptions.ts';
import { Refs, type Session } from './handles.ts';
import { Invocation } from './invocation.ts';
import { Kept } from './kept.ts';
import { Overloads } from './overloads.ts';
import { Views } from './views.ts';

/** The parts between JavaScript and one running VM. */
export class Bridge {
  readonly vm: Runtime;
  readonly session: Session;
  readonly systemLoader: LoaderData;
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
  private readonly classNames = new Map<string, number>();

  constructor(owner: EmbeddableVm, session: Session, keepAlive: (isBusy: boolean) => void) {
    const vm = (this.vm = owner.runtime);
    this.owner = owner;
    this.session = session;
    this.systemLoader = vm.mirrors.loaderOf(
      Number(vm.objects.getStatic(vm.classes.boot('java/lang/ClassLoader'), 'scl')),
    );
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

  /** Loads a class by its binary name, without initializing it. */
  *load(name: string): Task<JavaClass> {
    const isName = !/[/;[]/.test(name);
    const type = isName ? yield* this.vm.classes.tryLoad(this.systemLoader, name.replaceAll('.', '/')) : undefined;
    if (!type) throw langError('ClassNotFoundException', name);
    return type;
  }

  /** `stem`, with a number from its second use on. */
  newClassName(stem: string): string {
    const uses = this.classNames.get(stem) ?? 0;
    this.classNames.set(stem, uses + 1);
    return uses === 0 ? stem : `${stem}$${uses}`;
  }

  *define(writer: ClassWriter, loader = this.systemLoader): Task<JavaClass> {
    const type = yield* this.vm.classes.define(loader, writer.toBytes());
    yield* this.vm.initialize(type);
    return type;
  }
}
