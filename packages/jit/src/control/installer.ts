import { type LoaderData, type Method, MethodRecord } from '@tazza/loader';
import type { InlinedFrame } from '@tazza/runtime';
import { Batch } from '../batch.ts';
import { type Compilation, compile } from '../compile.ts';
import { signatureOf } from '../emit/adapters.ts';
import type { Environment } from '../environment.ts';
import type { JitOptions } from '../options.ts';
import { Relays, RelayTable, TABLES_KEEP_MODULES } from '../relays.ts';
import { Tuning } from '../tuning.ts';
import { CodeCache, type Installed } from './code-cache.ts';
import { Histories } from './history.ts';
import { Reporter } from './reporter.ts';
import type { Thresholds } from './thresholds.ts';

export interface Wanted {
  readonly method: Method;
  /** A loop header. */
  readonly bci: number | undefined;
}

const UNLOADED_BEFORE_RELAYS = 100;
/** A method's sites and its share of a module weigh about as much as this many bytes of a class's metadata. */
const CODE_OVERHEAD = 8192;

/** Compiles methods into modules, puts their code to use, and takes it out again. A failure costs only its method. */
export class Installer {
  readonly totals = { time: 0, codeBytes: 0, unloadableBytes: 0 };
  readonly histories: Histories;
  readonly cache: CodeCache;
  private readonly environment: Environment;
  private readonly thresholds: Thresholds;
  private readonly options: JitOptions;
  private readonly relays: Relays;
  private readonly reporter: Reporter;
  /** How much code has gone with its own class. */
  private unloadedCount = 0;

  constructor(environment: Environment, thresholds: Thresholds, options: JitOptions) {
    const { vm, support, table } = environment;
    this.environment = environment;
    this.thresholds = thresholds;
    this.options = options;
    this.histories = new Histories(thresholds);
    this.cache = new CodeCache(table, vm.memory.u32);
    this.relays = new Relays(support.table);
    this.reporter = new Reporter(vm.events, options.listener);
  }

  /** Makes one module. No other thread runs meanwhile, so it returns the later ones if there is no time for them. */
  install(wanted: readonly Wanted[]): readonly Wanted[] {
    const start = performance.now();
    const left = this.installAll(wanted.filter((one) => this.admits(one)));
    this.totals.time += performance.now() - start;
    return left;
  }

  /** The caller must see to it that compiled code unwinds before it runs on. */
  invalidate(installed: Installed, reason: string, place?: InlinedFrame): void {
    if (!this.cache.drop(installed)) return;
    const { method, loopBci } = installed.code;
    this.count(installed.code, -1);
    const history = this.histories.of(method);
    history.installed.delete(loopBci);
    // It runs in the interpreter for a while, so that the next code covers more than the one new path.
    if (loopBci === undefined)
      history.dueAt = method.word(MethodRecord.invocations) + this.thresholds.lazyCalls * history.compilations;
    this.reporter.invalidated(installed.code, reason, place);
  }

  /** Frees the code that names their records. No compiled code is running. */
  loadersUnloaded(loaders: ReadonlySet<LoaderData>): void {
    for (const installed of this.cache.all) {
      if (loaders.has(installed.code.method.holder.data)) this.unloadedCount++;
      if ([...installed.code.assumptions.loaders].some((loader) => loaders.has(loader)))
        this.invalidate(installed, 'class unloaded');
    }
    // The roots of what was dropped are about to be freed.
    this.cache.freeDropped();
  }

  /** Whether it is yet to be compiled, and may be. */
  private admits({ method, bci }: Wanted): boolean {
    const history = this.histories.of(method);
    if (history.isDeclined || method.word(MethodRecord.probes) !== 0) return false;
    let reason;
    try {
      const obstacle = this.environment.obstacleTo(method, bci);
      const isWornOut = history.compilations >= Tuning.maxCompilations;
      reason = isWornOut ? 'compiled too often' : (this.options.exclude?.(method) ?? obstacle);
    } catch (error) {
      this.giveUp(method, error);
    }
    if (reason !== undefined) this.decline(method, reason);
    return !history.isDeclined && !history.installed.has(bci);
  }

  private decline(method: Method, reason: string): void {
    this.histories.of(method).isDeclined = true;
    this.reporter.declined(method, reason);
  }

  /** The interpreter can still run it, so the program goes on. */
  private giveUp(method: Method, error: unknown): void {
    const reason = `the compiler failed (${error instanceof Error ? error.message : String(error)})`;
    this.environment.vm.options.warn(`Tazza VM warning: ${method} stays interpreted: ${reason}`);
    this.decline(method, reason);
  }

  private installAll(admitted: readonly Wanted[]): readonly Wanted[] {
    const { vm, support, table } = this.environment;
    // A method may be here twice, with one of its loops.
    const wanted = admitted.filter(({ method }) => !this.histories.of(method).isDeclined);
    if (wanted.length === 0) return [];
    const start = performance.now();
    let batch: Batch | undefined;
    let made, adapters, bytes;
    try {
      const open = (batch = new Batch(vm, table, this.environment.support.helpers, this.relaysFor(wanted)));
      made = this.compileWhileThereIsTime(open, wanted);
      adapters = made.map(({ method, loopBci }) =>
        loopBci === undefined ? open.entryAdapter(signatureOf(method)) : 0,
      );
      if (this.thresholds.moduleCount === 0) this.options.beforeCompiling?.();
      bytes = open.install(support);
      this.thresholds.moduleCount++;
    } catch (error) {
      batch?.abandon();
      if (wanted.length > 1) return wanted.flatMap((one) => this.installAll([one]));
      this.giveUp(wanted[0].method, error);
      return [];
    }
    for (const [index, code] of made.entries()) {
      this.histories.of(code.method).installed.set(code.loopBci, this.cache.add(code, adapters[index]));
      this.count(code, 1);
    }
    this.reporter.installed(bytes, made, performance.now() - start);
    return wanted.slice(made.length);
  }

  private compileWhileThereIsTime(batch: Batch, wanted: readonly Wanted[]): Compilation[] {
    const { scheduler } = this.environment.vm;
    const end = scheduler.now() + this.thresholds.batchMilliseconds;
    const made: Compilation[] = [];
    for (const one of wanted) {
      if (made.length > 0 && scheduler.now() > end) break;
      made.push(this.compile(batch, one));
    }
    return made;
  }

  private compile(batch: Batch, { method, bci: loopBci }: Wanted): Compilation {
    const { environment, cache, thresholds } = this;
    const history = this.histories.of(method);
    const reserveSite = (): number => {
      const site = cache.reserveSite();
      batch.ifAbandoned(() => cache.releaseSite(site));
      return site;
    };
    const speculates = history.compilations++ < Tuning.speculativeCompilations + history.installed.size;
    batch.ifAbandoned(() => history.compilations--);
    const mayBeQuick = environment.optimizations.quickTier && !history.isHot && !thresholds.isEager(method);
    const promotionThreshold = mayBeQuick ? thresholds.promotion : undefined;
    const code = compile(environment, batch, { method, loopBci, speculates, promotionThreshold, reserveSite });
    if (loopBci === undefined && !code.isQuick) environment.factsOf(method).compiledNodes = code.nodeCount;
    return code;
  }

  /** Relays slow calls down, so they wait until the program has shown that it drops hot classes. */
  private relaysFor(wanted: readonly Wanted[]): RelayTable | undefined {
    const isDisposable = wanted.every(({ method }) => !method.holder.data.isPermanent);
    const isNeeded = TABLES_KEEP_MODULES && isDisposable && this.unloadedCount >= UNLOADED_BEFORE_RELAYS;
    return isNeeded ? new RelayTable(this.relays) : undefined;
  }

  private count({ method, byteCount }: Compilation, sign: 1 | -1): void {
    this.totals.codeBytes += sign * byteCount;
    if (!method.holder.data.isPermanent) this.totals.unloadableBytes += sign * (byteCount + CODE_OVERHEAD);
  }
}
