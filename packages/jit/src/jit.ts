import type { CompilerSupport } from '@tazza/semantics';
import { type JavaClass, langError, type LoaderData, type Method, MethodRecord } from '@tazza/loader';
import { type CompiledCall, type Compiler, Globals, type Runtime, Status } from '@tazza/runtime';
import { Batch, CodeTable } from './batch.ts';
import { CodeCache, type Installed } from './code-cache.ts';
import { compile, type CompiledCode } from './compile.ts';
import { signatureOf } from './emit/adapters.ts';
import type { ExitCause } from './graph/ir.ts';
import { MethodFacts } from './method-facts.ts';
import type { Environment } from './parse/graph-builder.ts';
import { Relays, RelayTable, TABLES_KEEP_MODULES } from './relays.ts';
import { type JitListener, PROMOTION, Reporter } from './reporter.ts';
import { passException, unwindSite } from './sites.ts';
import { ALL_OPTIMIZATIONS, type Optimizations, Tuning } from './tuning.ts';

export interface JitOptions {
  /** Calls after which a method is compiled. With 0, an application's methods are compiled before they first run. */
  readonly threshold?: number;
  /** How many times the usual work is done before the first compilation. Not used with a `threshold`. */
  readonly patience?: number;
  readonly optimizations?: Partial<Optimizations>;
  /** Why a method may not be compiled, if it may not. */
  readonly exclude?: (method: Method) => string | undefined;
  readonly listener?: JitListener;
  /** Called once, before the first module is made. */
  readonly beforeCompiling?: () => void;
}

interface Wanted {
  readonly method: Method;
  /** A loop header. */
  readonly bci: number | undefined;
}

/** What has become of a method. */
class History {
  compilations = 0;
  isDeclined = false;
  /** Whether it has earned every optimization. */
  isHot = false;
  /** The count of calls at which it is next compiled; for a method in the queue, at which the queue is. */
  dueAt: number;
  /** By loop header; undefined stands for the whole method. */
  readonly installed = new Map<number | undefined, Installed>();
  /** The counts of iterations at which loops are next compiled. */
  readonly loopsDueAt = new Map<number, number>();

  constructor(dueAt: number) {
    this.dueAt = dueAt;
  }
}

/** The threshold for the JDK's methods when it is 0 for the rest. Starting any program runs thousands of them once. */
const EAGER_PATIENCE = 64;
/** After this many modules it is the threshold for all: on Node 20 each module keeps a copy of the function table. */
const EAGER_MODULES = 1000;
/** A lower threshold is for trying the compiler out, so it gives optimized code at once. */
const LOWEST_QUICK_THRESHOLD = 40;

const UNLOADED_BEFORE_RELAYS = 100;
/** A method's sites and its share of a module weigh about as much as this many bytes of a class's metadata. */
const CODE_OVERHEAD = 8192;

/** A mask with which a counter is looked at about four times on its way to `count`. */
function maskFor(count: number): number {
  return count < 8 ? 0 : Math.min(2 ** Math.floor(Math.log2(count / 4)), 256) - 1;
}

/** Decides what to compile and when, and drops code whose assumptions no longer hold. */
export class Jit implements Compiler {
  readonly totals = { time: 0, codeBytes: 0, unloadableBytes: 0 };
  /** While it is set, hot methods wait in the queue for {@link compileQueued}, and running loops are not compiled. */
  isDeferring = false;
  private readonly vm: Runtime;
  private readonly u32: Uint32Array;
  private readonly options: JitOptions;
  private readonly threshold: number;
  private readonly environment: Environment;
  private readonly table: CodeTable;
  private readonly relays: Relays;
  private readonly cache: CodeCache;
  private readonly reporter: Reporter;
  private facts = new WeakMap<Method, MethodFacts>();
  private readonly histories = new WeakMap<Method, History>();
  private readonly queue = new Set<Method>();
  /** Hot methods that keep their quick code, since the compiler is deferring. */
  private readonly promotions = new Set<Method>();
  private readonly failedGuesses = new Set<number>();
  /** Set while the interpreter is on its way to a loop that compiled code has left to it. */
  private wantsLoop = false;
  private moduleCount = 0;
  /** How much code has gone with its own class. */
  private unloadedCount = 0;
  private readonly loopMask: number;
  /** After an unwinding: at how many more back edges the interpreter looks for the code that it has left. */
  private returnAttempts = 0;
  /** What the interpreter must still do before anything is compiled. */
  private patience: number;

  constructor(vm: Runtime, support: CompilerSupport, options: JitOptions = {}) {
    this.vm = vm;
    this.u32 = vm.memory.u32;
    this.options = options;
    this.threshold = options.threshold ?? Tuning.callThreshold;
    this.patience = options.threshold === undefined ? Tuning.workBeforeCompiling * (options.patience ?? 1) : 0;
    this.table = new CodeTable(support.table);
    this.relays = new Relays(support.table);
    this.cache = new CodeCache(this.table, this.u32);
    this.reporter = new Reporter(vm.events, options.listener);
    const optimizations = { ...ALL_OPTIMIZATIONS, ...options.optimizations };
    const { failedGuesses } = this;
    const factsOf = (method: Method): MethodFacts => this.factsOf(method);
    this.environment = {
      vm,
      support,
      optimizations,
      failedGuesses,
      factsOf,
      overridden: new WeakMap(),
      compilesEverything: this.threshold === 0,
    };
    this.u32[Globals.callMask >>> 2] = maskFor(this.threshold);
    this.u32[Globals.loopMask >>> 2] = this.loopMask = maskFor(Math.max(this.threshold * Tuning.loopFactor, 32));
  }

  methodIsHot(method: Method): void {
    const calls = method.word(MethodRecord.invocations);
    if (this.isTooEarly(calls, Globals.callMask)) return;
    if (calls >= this.threshold && calls >= this.historyOf(method).dueAt) this.request(method);
  }

  loopIsHot(method: Method, bci: number, iterations: number): number {
    const index = this.codeForLoop(method, bci, iterations);
    if (index !== 0 || --this.returnAttempts <= 0) this.u32[Globals.loopMask >>> 2] = this.loopMask;
    return index;
  }

  private codeForLoop(method: Method, bci: number, iterations: number): number {
    if (this.isTooEarly(iterations, Globals.loopMask)) return 0;
    const isWanted = this.wantsLoop;
    this.wantsLoop = false;
    if (iterations < this.threshold * Tuning.loopFactor && !isWanted) return 0;
    const history = this.historyOf(method);
    if (history.isDeclined) return 0;
    if (!history.installed.has(bci)) {
      // A method that is called again and again is worth more than one of its loops.
      const isCalledOften = method.word(MethodRecord.invocations) > 2;
      if (isCalledOften && history.compilations === 0) this.request(method);
      const dueAt = history.loopsDueAt.get(bci) ?? this.threshold * Tuning.osrFactor;
      if (!this.environment.optimizations.onStackReplacement || (iterations < dueAt && !isWanted)) return 0;
      history.isHot = true;
      if (this.isDeferring) return (this.request(method), 0);
      if (isCalledOften && !history.installed.has(undefined)) this.queue.add(method);
      history.loopsDueAt.set(bci, iterations + this.threshold);
      this.flush({ method, bci });
    }
    return history.installed.get(bci)?.code.index ?? 0;
  }

  sliceEnded(): void {
    this.cache.freeDropped();
    if (!this.isDeferring) this.compileQueued();
  }

  /** Compiles one batch of the queue, in about 10 ms, even while deferring. Returns whether more is left. */
  compileQueued(): boolean {
    // In a slice the quick code may have frames.
    const promotions = this.vm.scheduler.isInSlice ? new Set<Method>() : this.promotions;
    for (const method of promotions) {
      if (this.queue.size >= Tuning.batchSize) break;
      promotions.delete(method);
      const installed = this.historyOf(method).installed.get(undefined);
      if (installed?.code.isQuick) this.promote(installed);
    }
    if (this.queue.size > 0) this.flush();
    return this.queue.size + promotions.size > 0;
  }

  callAt(site: number): CompiledCall {
    return this.cache.siteAt(site);
  }

  classDefined(javaClass: JavaClass): void {
    for (const installed of this.cache.brokenBy(javaClass)) {
      this.invalidate(installed, `${javaClass} overrides a method`);
      this.vm.scheduler.requestUnwind('class defined');
    }
  }

  classesWillChange(): void {
    for (const installed of this.cache.all) this.invalidate(installed, 'class redefined');
    this.queue.clear();
    this.promotions.clear();
    this.facts = new WeakMap();
  }

  discardCode(method?: Method): void {
    for (const installed of this.cache.all) {
      const { code } = installed;
      if (method && code.method !== method && !code.assumptions.callees.has(method)) continue;
      this.historyOf(code.method).compilations--;
      this.invalidate(installed, 'debugger');
    }
    if (method) return;
    this.facts = new WeakMap();
    // They call the interpreter that was.
    this.table.adapters.clear();
  }

  loadersUnloaded(loaders: ReadonlySet<LoaderData>): void {
    for (const installed of this.cache.all) {
      if (loaders.has(installed.code.method.holder.data)) this.unloadedCount++;
      if ([...installed.code.assumptions.loaders].some((loader) => loaders.has(loader)))
        this.invalidate(installed, 'class unloaded');
    }
    for (const methods of [this.queue, this.promotions])
      for (const method of methods) if (loaders.has(method.holder.data)) methods.delete(method);
    // The roots of what was dropped are about to be freed.
    this.cache.freeDropped();
  }

  /** Takes note of the calls or iterations since the interpreter last looked at a counter with that mask. */
  private isTooEarly(count: number, mask: number): boolean {
    if (this.patience <= 0) return false;
    const isEnough = count >= Tuning.countBeforeCompiling * (this.options.patience ?? 1);
    this.patience -= isEnough ? this.patience : Math.min(count, this.u32[mask >>> 2] + 1);
    return this.patience > 0;
  }

  private factsOf(method: Method): MethodFacts {
    let facts = this.facts.get(method);
    if (facts) return facts;
    facts = new MethodFacts(method, this.environment.support, this.vm.supervisor !== undefined);
    this.facts.set(method, facts);
    return facts;
  }

  private historyOf(method: Method): History {
    let history = this.histories.get(method);
    if (!history)
      this.histories.set(method, (history = new History(this.isEager(method) ? 0 : this.threshold || EAGER_PATIENCE)));
    return history;
  }

  private isEager({ holder }: Method): boolean {
    return this.threshold === 0 && this.moduleCount < EAGER_MODULES && !holder.module.location?.startsWith('jrt:');
  }

  private request(method: Method): void {
    const history = this.historyOf(method);
    if (history.isDeclined || history.installed.has(undefined)) return;
    const isUrgent = this.queue.has(method) || this.isEager(method) || !this.environment.optimizations.batches;
    this.queue.add(method);
    history.dueAt = method.word(MethodRecord.invocations) + (this.threshold || EAGER_PATIENCE * 8);
    if (!this.isDeferring && (isUrgent || this.queue.size >= Tuning.batchSize)) this.flush();
  }

  private whyDeclined(method: Method, loopBci: number | undefined): string | undefined {
    const { obstacle, intrinsic } = this.factsOf(method);
    if (this.historyOf(method).compilations >= Tuning.maxCompilations) return 'compiled too often';
    const isIntrinsic =
      intrinsic &&
      this.environment.optimizations.intrinsics &&
      loopBci === undefined &&
      !this.failedGuesses.has(method.address >>> 2);
    return this.options.exclude?.(method) ?? (isIntrinsic ? undefined : obstacle);
  }

  /** Compiles the queue, and a loop, into one module. */
  private flush(loop?: Wanted): void {
    const methods = [...this.queue].slice(0, Tuning.batchSize);
    const all = [...(loop ? [loop] : []), ...methods.map((method) => ({ method, bci: undefined }))];
    const wanted = all.filter(({ method }) => method.word(MethodRecord.probes) === 0);
    for (const method of methods) this.queue.delete(method);
    const start = performance.now();
    this.compileAll(wanted.filter((one) => this.admits(one)));
    this.totals.time += performance.now() - start;
    if (this.vm.scheduler.isInSlice) this.vm.fuel.lookAtClock();
  }

  /** Whether it is yet to be compiled, and may be. */
  private admits({ method, bci }: Wanted): boolean {
    const history = this.historyOf(method);
    if (history.isDeclined) return false;
    let reason;
    try {
      reason = this.whyDeclined(method, bci);
    } catch (error) {
      this.giveUp(method, error);
    }
    if (reason !== undefined) this.decline(method, reason);
    return !history.isDeclined && !history.installed.has(bci);
  }

  private decline(method: Method, reason: string): void {
    this.historyOf(method).isDeclined = true;
    this.reporter.declined(method, reason);
  }

  /** The interpreter can still run it, so the program goes on. */
  private giveUp(method: Method, error: unknown): void {
    const reason = `the compiler failed (${error instanceof Error ? error.message : String(error)})`;
    this.vm.options.warn(`Tazza VM warning: ${method} stays interpreted: ${reason}`);
    this.decline(method, reason);
  }

  private compileAll(admitted: readonly Wanted[]): void {
    // A method may be here twice, with one of its loops.
    const wanted = admitted.filter(({ method }) => !this.historyOf(method).isDeclined);
    if (wanted.length === 0) return;
    let batch: Batch | undefined;
    let made, adapters, bytes;
    try {
      const open = (batch = new Batch(this.vm, this.table, this.relaysFor(wanted)));
      made = this.compileWhileThereIsTime(open, wanted);
      adapters = made.map(({ method, loopBci }) =>
        loopBci === undefined ? open.entryAdapter(signatureOf(method)) : 0,
      );
      if (this.moduleCount === 0) this.options.beforeCompiling?.();
      bytes = open.install(this.environment.support);
      this.moduleCount++;
    } catch (error) {
      batch?.abandon();
      for (const { method } of wanted) this.queue.delete(method);
      if (wanted.length > 1) return wanted.forEach((one) => this.compileAll([one]));
      return this.giveUp(wanted[0].method, error);
    }
    for (const [index, code] of made.entries()) {
      this.historyOf(code.method).installed.set(code.loopBci, this.cache.add(code, adapters[index]));
      this.count(code, 1);
    }
    this.reporter.installed(bytes, made);
  }

  /** No other thread runs meanwhile, so what there is no time for goes back to the queue. A loop comes first. */
  private compileWhileThereIsTime(batch: Batch, wanted: readonly Wanted[]): CompiledCode[] {
    const { scheduler } = this.vm;
    const end = scheduler.now() + (this.options.threshold === undefined ? Tuning.batchMilliseconds : Infinity);
    const made: CompiledCode[] = [];
    for (const { method, bci } of wanted) {
      if (made.length > 0 && scheduler.now() > end) this.queue.add(method);
      else made.push(this.compile(batch, method, bci, this.historyOf(method)));
    }
    return made;
  }

  /** Relays slow calls down, so they wait until the program has shown that it drops hot classes. */
  private relaysFor(wanted: readonly Wanted[]): RelayTable | undefined {
    const isDisposable = wanted.every(({ method }) => !method.holder.data.isPermanent);
    const isNeeded = TABLES_KEEP_MODULES && isDisposable && this.unloadedCount >= UNLOADED_BEFORE_RELAYS;
    return isNeeded ? new RelayTable(this.relays) : undefined;
  }

  private count({ method, byteCount }: CompiledCode, sign: 1 | -1): void {
    this.totals.codeBytes += sign * byteCount;
    if (!method.holder.data.isPermanent) this.totals.unloadableBytes += sign * (byteCount + CODE_OVERHEAD);
  }

  private compile(batch: Batch, method: Method, loopBci: number | undefined, history: History): CompiledCode {
    const { environment, cache } = this;
    const reserveSite = (): number => {
      const site = cache.reserveSite();
      batch.ifAbandoned(() => cache.releaseSite(site));
      return site;
    };
    const speculates = history.compilations++ < Tuning.speculativeCompilations + history.installed.size;
    batch.ifAbandoned(() => history.compilations--);
    const patience = this.threshold || EAGER_PATIENCE;
    const mayBeQuick = environment.optimizations.quickTier && patience >= LOWEST_QUICK_THRESHOLD;
    const heatLimit = mayBeQuick && !history.isHot && !this.isEager(method) ? patience * Tuning.heatFactor : undefined;
    const code = compile(environment, batch, { method, loopBci, speculates, heatLimit, reserveSite });
    if (loopBci === undefined && !code.isQuick) this.factsOf(method).compiledNodes = code.nodeCount;
    return code;
  }

  /** The caller must see to it that compiled code unwinds before it runs on. */
  private invalidate(installed: Installed, reason: string): void {
    if (!this.cache.drop(installed)) return;
    const { method, loopBci } = installed.code;
    this.count(installed.code, -1);
    const history = this.historyOf(method);
    history.installed.delete(loopBci);
    // It runs in the interpreter for a while, so that the next code covers more than the one new path.
    if (loopBci === undefined)
      history.dueAt = method.word(MethodRecord.invocations) + (this.threshold || EAGER_PATIENCE) * history.compilations;
    this.reporter.invalidated(installed.code, reason);
  }

  /** Compiled code has left through a site, and has put its values in the scratch area. */
  unwind(number: number): void {
    const { vm, u32 } = this;
    const { site, owner } = this.cache.siteAt(number);
    const isOutOfFuel = vm.memory.i32[Globals.fuel >>> 2] < 0;
    const isThrowing = u32[Globals.status >>> 2] === Status.Throwing;
    const entryCause = isOutOfFuel ? 'end of slice' : 'deep recursion';
    if (isThrowing && passException(vm, site)) return;
    vm.scheduler.requestUnwind(isThrowing ? 'exception handler' : site.cause === 'entry' ? entryCause : site.cause);
    u32[Globals.status >>> 2] = Status.Unwinding;
    unwindSite(vm, site);
    if (owner.code.loopBci !== undefined) {
      this.returnAttempts = Tuning.returnAttempts;
      u32[Globals.loopMask >>> 2] = 0;
    }
    this.learn(isThrowing ? 'failed guard' : site.cause, site.key, owner);
  }

  private promote(quick: Installed): void {
    const { method } = quick.code;
    this.historyOf(method).isHot = true;
    this.invalidate(quick, PROMOTION);
    this.historyOf(method).dueAt = method.word(MethodRecord.invocations) + this.threshold;
    this.queue.add(method);
  }

  private learn(cause: ExitCause, key: number, owner: Installed): void {
    const { u32 } = this;
    const { thread } = this.vm;
    if (cause === 'entry') {
      thread.resumption = () => {
        if (thread.stack.isOverLimit) throw langError('StackOverflowError');
      };
    } else if (cause === 'hot') {
      const { method } = owner.code;
      if (!this.isDeferring) return this.promote(owner);
      this.promotions.add(method);
      method.setWord(MethodRecord.heat, 0);
    } else if (cause === 'outer loop' && key !== 0) {
      u32[key] |= this.loopMask;
      this.wantsLoop = true;
    } else if (cause === 'hoisted guard' || cause === 'failed intrinsic') {
      this.failedGuesses.add(key);
      this.invalidate(owner, cause);
    } else if (cause === 'failed guard') {
      // The interpreter has yet to see what failed, so this finds what earlier failures showed. Exceptions fail guards
      // for ever without changing a profile, so it looks ever less often.
      const failures = ++owner.failures;
      const looks = failures < 16 || (failures & (failures - 1)) === 0 || failures % 1024 === 0;
      if (looks && owner.code.assumptions.areOutdated(u32)) this.invalidate(owner, 'a new path was taken');
    }
  }
}
