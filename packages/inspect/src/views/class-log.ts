import { externalName } from '@tazza/classfile';
import { type ClassListener, ClassRecord, type JavaClass, JavaError, type LoaderData } from '@tazza/loader';
import { type Runtime, Thrown } from '@tazza/runtime';
import { checkInspector } from '../checks.ts';
import type { Inspector } from '../inspector.ts';
import { viewPoolEntry } from './constant-pool.ts';
import { loaderName, type NamedVm } from './loader-names.ts';
import { isOfProgram, nameClass } from './names.ts';
import { Recent } from './recording.ts';

export type ClassPhase = 'loading' | 'verification' | 'preparation' | 'resolution' | 'initialization';

export interface ClassEvent {
  /** From 1, among all events. */
  readonly number: number;
  readonly phase: ClassPhase;
  /** Only initialization is seen to begin. */
  readonly outcome: 'began' | 'done' | 'failed';
  readonly className: string;
  /** Undefined for a class that could not be loaded. */
  readonly key?: string;
  readonly loader: string;
  /** Where it came from, which entry was resolved, or the error. */
  readonly detail?: string;
}

const CAPACITY = 500;
const STEPS = {
  verified: ['verification', 'done'],
  prepared: ['preparation', 'done'],
  initializing: ['initialization', 'began'],
  initialized: ['initialization', 'done'],
} as const;

/** Records how classes are loaded, linked and initialized, from now until {@link stop}. A VM can have one. */
export class ClassLog {
  private readonly vm: NamedVm & Pick<Runtime, 'throwables'>;
  /** Kept apart, so that the JDK's many events do not push out the program's. */
  private readonly program = new Recent<ClassEvent>(CAPACITY);
  private readonly jdk = new Recent<ClassEvent>(CAPACITY);
  private lastFailure = '';

  constructor(inspector: Inspector) {
    checkInspector(inspector);
    this.vm = inspector.vm;
    this.resume();
  }

  /** The latest, oldest first. The JDK's leave out resolution. */
  events(withJdk = false): ClassEvent[] {
    return [...this.program.items, ...(withJdk ? this.jdk.items : [])].sort((a, b) => a.number - b.number);
  }

  stop(): void {
    this.vm.area.listener = undefined;
  }

  resume(): void {
    this.vm.area.listener = {
      loaded: (type, source) => this.add(type, 'loading', 'done', source),
      reached: (type, step) => this.add(type, STEPS[step][0], STEPS[step][1]),
      resolved: (type, slot) => this.resolved(type, slot),
      failed: (type, phase, error) => this.add(type, phase, 'failed', this.describe(error)),
      loadingFailed: (loader, name, error) => this.loadingFailed(loader, name, error),
    } satisfies ClassListener;
  }

  private get next(): number {
    return this.program.count + this.jdk.count + 1;
  }

  private add(type: JavaClass, phase: ClassPhase, outcome: ClassEvent['outcome'], detail?: string): void {
    const { key, name: className } = nameClass(type);
    const loader = loaderName(this.vm, type.loader.object);
    const event = { number: this.next, phase, outcome, className, key, loader, detail };
    (isOfProgram(type) ? this.program : this.jdk).add(event);
  }

  private resolved(type: JavaClass, slot: number): void {
    const index = (slot - type.word(ClassRecord.pool)) / 4;
    // A call site keeps its failure outside the pool.
    if (!isOfProgram(type) || type.isHidden || index <= 0 || index >= type.file.pool.count) return;
    const { tag, text, state, outcome } = viewPoolEntry(type, index);
    const detail = `#${index} ${tag} ${text}${state === 'failed' ? `: ${outcome}` : ''}`;
    this.add(type, 'resolution', state === 'failed' ? 'failed' : 'done', detail);
  }

  private loadingFailed({ object, isBoot }: LoaderData, name: string | undefined, error: unknown): void {
    const [className, loader] = [externalName(name ?? '(unnamed)'), loaderName(this.vm, object)];
    const detail = this.describe(error);
    // A class that cannot be defined also fails the call of `loadClass` around that.
    const failure = `${className} ${loader} ${detail}`;
    if (failure === this.lastFailure) return;
    this.lastFailure = failure;
    const event = { number: this.next, phase: 'loading', outcome: 'failed', className, loader, detail } as const;
    (isBoot ? this.jdk : this.program).add(event);
  }

  private describe(error: unknown): string {
    const { objects, throwables } = this.vm;
    if (!(error instanceof Thrown || error instanceof JavaError)) return String(error);
    const { className, message } = throwables.describe(error);
    const name = error instanceof Thrown ? objects.classOf(error.object).name : className;
    return [externalName(name), message].filter(Boolean).join(': ');
  }
}
