import { type Method, MethodRecord } from '@tazza/loader';
import type { CallDecision, CompilationEvent } from '@tazza/runtime';
import { checkInspector } from '../checks.ts';
import type { Inspector } from '../inspector.ts';
import { MethodTimes } from './method-times.ts';
import { isFileAtHand, isOfProgram, loadedClasses, methodLabel } from './names.ts';
import { listen, Recent } from './recording.ts';

/** One thing that the compiler did. */
export interface CompilerEntry {
  /** From 1. */
  readonly number: number;
  /** Milliseconds since the log was made. */
  readonly time: number;
  readonly kind: CompilationEvent['kind'];
  readonly method: string;
  readonly isOfProgram: boolean;
  /** For code that takes over a running loop, the index of the loop's header. */
  readonly loopBci: number | undefined;
  /** Why code was dropped, or not made. */
  readonly reason?: string;
  readonly tier?: 'quick' | 'full';
  readonly byteCount?: number;
  readonly inlinedCount?: number;
}

export interface HotMethod {
  readonly method: string;
  readonly isOfProgram: boolean;
  /** Of the time that was sampled, from 0 to 1. That of the JDK's methods counts as their caller's if they are left out. */
  readonly share: number;
  /** Calls in the interpreter, and calls and iterations in quick code. Full code counts nothing. */
  readonly count: number;
  /** `compiled` if that happened before the log was made. */
  readonly tier: 'interpreted' | 'quick' | 'full' | 'loop' | 'compiled';
  readonly deoptimizations: number;
  /** The number of the entry that has its latest code. */
  readonly latest: number | undefined;
}

export interface CompiledView extends CompilerEntry {
  /** The calls whose targets the compiler knew, as a tree in pre-order. */
  readonly calls: readonly (Omit<CallDecision, 'callee'> & { readonly callee: string; readonly codeLength: number })[];
  /** The function in WebAssembly's text format. */
  readonly text: string;
}

interface Kept {
  readonly entry: CompilerEntry;
  readonly code?: Pick<CompiledView, 'calls'> & { readonly module: Uint8Array; readonly exportName: string };
}

interface History {
  /** The tier of each piece of code in use, by loop header. */
  readonly tiers: Map<number | undefined, HotMethod['tier']>;
  deoptimizations: number;
  latest?: number;
}

const CAPACITY = 400;

/** Records what the JIT compiles, inlines and drops, from now until {@link stop}. */
export class CompilationLog {
  private readonly inspector: Inspector;
  private readonly origin = performance.now();
  /** Kept apart, so that the JDK's many entries do not push out the program's. */
  private readonly program = new Recent<Kept>(CAPACITY);
  private readonly jdk = new Recent<Kept>(CAPACITY);
  private readonly histories = new WeakMap<Method, History>();
  private readonly times: MethodTimes;
  private remove: (() => void) | undefined;

  constructor(inspector: Inspector) {
    checkInspector(inspector);
    this.inspector = inspector;
    this.times = new MethodTimes(inspector.vm);
    this.resume();
  }

  get isJitOn(): boolean {
    return this.inspector.vm.compiler !== undefined;
  }

  /** The latest, oldest first. */
  entries(withJdk = false): CompilerEntry[] {
    return this.kept(withJdk)
      .map(({ entry }) => entry)
      .sort((a, b) => a.number - b.number);
  }

  /** By the time that they take, and then by their counts. */
  hotMethods(withJdk = false, limit = 20): HotMethod[] {
    const types = loadedClasses(this.inspector.vm).filter((type) =>
      withJdk ? isFileAtHand(type) : isOfProgram(type) && !type.isHidden,
    );
    const countOf = (method: Method): number =>
      method.word(MethodRecord.invocations) + method.word(MethodRecord.hotness);
    const isCompiled = (method: Method): boolean => this.tierOf(method) !== 'interpreted';
    const shareOf = (method: Method): number => this.times.shareOf(method, withJdk);
    return types
      .flatMap(({ methods }) => methods)
      .filter((method) => countOf(method) > 0 || isCompiled(method) || shareOf(method) > 0)
      .sort((a, b) => shareOf(b) - shareOf(a) || countOf(b) - countOf(a))
      .slice(0, limit)
      .map((method) => ({
        method: methodLabel(method),
        isOfProgram: isOfProgram(method.holder),
        share: shareOf(method),
        count: countOf(method),
        tier: this.tierOf(method),
        deoptimizations: this.histories.get(method)?.deoptimizations ?? 0,
        latest: this.histories.get(method)?.latest,
      }));
  }

  /** Undefined if that entry made no code, or is too old to have been kept. */
  async viewCompiled(number: number): Promise<CompiledView | undefined> {
    const { entry, code } = this.kept(true).find((one) => one.entry.number === number) ?? {};
    if (!entry || !code) return undefined;
    const { functionText } = await import('./wasm-text.ts');
    return {
      ...entry,
      calls: code.calls,
      text: functionText(code.module, code.exportName, entry.method.split('(')[0]),
    };
  }

  stop(): void {
    this.times.stop();
    this.remove?.();
    this.remove = undefined;
  }

  resume(): void {
    this.times.resume();
    this.remove ??= listen(this.inspector.vm.events, 'compilation', (event) => this.add(event));
  }

  private kept(withJdk: boolean): Kept[] {
    return [...this.program.items, ...(withJdk ? this.jdk.items : [])];
  }

  private tierOf(method: Method): HotMethod['tier'] {
    const tiers = this.histories.get(method)?.tiers;
    if (method.word(MethodRecord.entry) !== 0) return tiers?.get(undefined) ?? 'compiled';
    return [...(tiers?.values() ?? [])].includes('loop') ? 'loop' : 'interpreted';
  }

  private add(event: CompilationEvent): void {
    const { kind, method, loopBci } = event;
    const history: History = this.histories.get(method) ?? { tiers: new Map(), deoptimizations: 0 };
    this.histories.set(method, history);
    const entry = {
      number: this.program.count + this.jdk.count + 1,
      time: performance.now() - this.origin,
      kind,
      method: methodLabel(method),
      isOfProgram: isOfProgram(method.holder),
      loopBci,
    };
    const recent = entry.isOfProgram ? this.program : this.jdk;
    if (event.kind !== 'compiled') {
      if (kind !== 'declined') history.tiers.delete(loopBci);
      if (kind === 'deoptimized') history.deoptimizations++;
      return recent.add({ entry: { ...entry, reason: event.reason } });
    }
    const { module, exportName, byteCount } = event;
    const tier = event.isQuick ? 'quick' : 'full';
    const calls = event.calls.map(({ callee, ...call }) => ({
      ...call,
      callee: methodLabel(callee),
      codeLength: callee.code?.bytecode.length ?? 0,
    }));
    const inlinedCount = calls.filter(({ outcome }) => outcome === 'inlined').length;
    history.tiers.set(loopBci, loopBci === undefined ? tier : 'loop');
    history.latest = entry.number;
    recent.add({ entry: { ...entry, tier, byteCount, inlinedCount }, code: { calls, module, exportName } });
  }
}
