import { type Method, MethodRecord } from '@tazza/loader';
import { Globals, type Runtime } from '@tazza/runtime';
import type { Switches } from '../switches.ts';
import { Tuning } from '../tuning.ts';
import type { Installed } from './code-cache.ts';
import type { Histories } from './history.ts';
import type { Installer, Wanted } from './installer.ts';
import { PROMOTION } from './reporter.ts';
import type { Thresholds } from './thresholds.ts';

type Host = Pick<Runtime, 'memory' | 'scheduler' | 'fuel'>;

/** Decides what to compile and when, from the counters of the interpreter and of quick code. */
export class CompilationPolicy {
  isDeferring = false;
  private readonly vm: Host;
  private readonly u32: Uint32Array;
  private readonly switches: Switches;
  private readonly thresholds: Thresholds;
  private readonly installer: Installer;
  private readonly histories: Histories;
  private readonly queue = new Set<Method>();
  /** Hot methods that keep their quick code, since the compiler is deferring. */
  private readonly promotions = new Set<Method>();
  /** Set while the interpreter is on its way to a loop that compiled code has left to it. */
  private wantsLoop = false;
  /** After an unwinding: at how many more back edges the interpreter looks for the code that it has left. */
  private returnAttempts = 0;

  constructor(vm: Host, switches: Switches, thresholds: Thresholds, installer: Installer) {
    this.vm = vm;
    this.u32 = vm.memory.u32;
    this.switches = switches;
    this.thresholds = thresholds;
    this.installer = installer;
    this.histories = installer.histories;
    this.u32[Globals.callMask >>> 2] = thresholds.callMask;
    this.u32[Globals.loopMask >>> 2] = thresholds.loopMask;
  }

  methodIsHot(method: Method): void {
    const { thresholds } = this;
    const calls = method.word(MethodRecord.invocations);
    if (thresholds.isWarmingUp(calls, thresholds.callMask)) return;
    if (calls >= thresholds.calls && calls >= this.histories.of(method).dueAt) this.request(method);
  }

  loopIsHot(method: Method, bci: number, iterations: number): number {
    const index = this.codeForLoop(method, bci, iterations);
    if (index !== 0 || --this.returnAttempts <= 0) this.u32[Globals.loopMask >>> 2] = this.thresholds.loopMask;
    return index;
  }

  quickCodeIsHot(quick: Installed): void {
    const { method } = quick.code;
    if (!this.isDeferring) return this.promote(quick);
    this.promotions.add(method);
    method.setWord(MethodRecord.hotness, 0);
  }

  /** The code of a loop has unwound, so the interpreter is to come back to it at once. */
  loopWasLeft(): void {
    this.returnAttempts = Tuning.returnAttempts;
    this.u32[Globals.loopMask >>> 2] = 0;
  }

  /** Has the loop whose counter is at that index in `memory.u32` compiled when the interpreter next repeats it. */
  wantLoop(counter: number): void {
    this.u32[counter] |= this.thresholds.loopMask;
    this.wantsLoop = true;
  }

  /** Compiles one batch, and returns whether more is left. */
  compileQueued(): boolean {
    const { queue, promotions } = this;
    // In a slice the quick code may have frames.
    const mayPromote = !this.vm.scheduler.isInSlice;
    for (const method of promotions) {
      if (!mayPromote || queue.size >= Tuning.batchSize) break;
      promotions.delete(method);
      const installed = this.histories.of(method).installed.get(undefined);
      if (installed?.code.isQuick) this.promote(installed);
    }
    if (queue.size > 0) this.flush();
    return queue.size > 0 || (mayPromote && promotions.size > 0);
  }

  dequeue(matches: (method: Method) => boolean): void {
    for (const methods of [this.queue, this.promotions])
      for (const method of methods) if (matches(method)) methods.delete(method);
  }

  private codeForLoop(method: Method, bci: number, iterations: number): number {
    const { thresholds } = this;
    if (thresholds.isWarmingUp(iterations, thresholds.loopMask)) return 0;
    const isWanted = this.wantsLoop;
    this.wantsLoop = false;
    if (iterations < thresholds.calls * Tuning.loopFactor && !isWanted) return 0;
    const history = this.histories.of(method);
    if (history.isDeclined) return 0;
    if (!history.installed.has(bci)) {
      // A method that is called again and again is worth more than one of its loops.
      const isCalledOften = method.word(MethodRecord.invocations) > 2;
      if (isCalledOften && history.compilations === 0) this.request(method);
      const dueAt = history.loopsDueAt.get(bci) ?? thresholds.calls * Tuning.osrFactor;
      if (!this.switches.onStackReplacement || (iterations < dueAt && !isWanted)) return 0;
      history.isHot = true;
      if ((isCalledOften || this.isDeferring) && !history.installed.has(undefined)) this.queue.add(method);
      if (this.isDeferring) return 0;
      history.loopsDueAt.set(bci, iterations + thresholds.calls);
      this.flush({ method, bci });
    }
    return history.installed.get(bci)?.code.index ?? 0;
  }

  private request(method: Method): void {
    const { queue, thresholds } = this;
    const history = this.histories.of(method);
    if (history.isDeclined || history.installed.has(undefined)) return;
    const isUrgent = queue.has(method) || thresholds.isEager(method) || !this.switches.batches;
    queue.add(method);
    history.dueAt = method.word(MethodRecord.invocations) + thresholds.callsInQueue;
    if (!this.isDeferring && (isUrgent || queue.size >= Tuning.batchSize)) this.flush();
  }

  private promote(quick: Installed): void {
    const { method } = quick.code;
    const history = this.histories.of(method);
    history.isHot = true;
    this.installer.invalidate(quick, PROMOTION);
    history.dueAt = method.word(MethodRecord.invocations) + this.thresholds.calls;
    this.queue.add(method);
  }

  /** Compiles a loop, and then the head of the queue, into one module. */
  private flush(loop?: Wanted): void {
    const { queue, vm } = this;
    const wanted = loop ? [loop] : [];
    for (const method of [...queue].slice(0, Tuning.batchSize)) {
      queue.delete(method);
      wanted.push({ method, bci: undefined });
    }
    for (const { method } of this.installer.install(wanted)) queue.add(method);
    if (vm.scheduler.isInSlice) vm.fuel.lookAtClock();
  }
}
