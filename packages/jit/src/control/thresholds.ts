import type { Method } from '@tazza/loader';
import { Tuning } from '../tuning.ts';

/** The threshold for the JDK's methods when it is 0 for the rest. Starting any program runs thousands of them once. */
const EAGER_FALLBACK = 64;
/** After this many modules it is the threshold for all: on Node 20 each module keeps a copy of the function table. */
const EAGER_MODULES = 1000;
/** A lower threshold is for trying the compiler out, so it gives optimized code at once. */
const LOWEST_QUICK_THRESHOLD = 40;

/** A mask with which a counter is looked at about four times on its way to `count`. */
function maskFor(count: number): number {
  return count < 8 ? 0 : Math.min(2 ** Math.floor(Math.log2(count / 4)), 256) - 1;
}

/** The counts at which code is hot. */
export class Thresholds {
  /** Calls after which a method is compiled. */
  readonly calls: number;
  /** The same for a method that is not eager, and so never 0. */
  readonly lazyCalls: number;
  /** More calls after which a queued method waits no longer for others. */
  readonly callsInQueue: number;
  /** The interpreter tells of a counter when it has none of these bits. */
  readonly callMask: number;
  readonly loopMask: number;
  /** How long one module may take to compile. With a given threshold, what is compiled does not depend on a clock. */
  readonly batchMilliseconds: number;
  /** How many modules have been installed. */
  moduleCount = 0;
  /** The calls and iterations that the interpreter must still run before anything is compiled. */
  private warmUpLeft: number;
  private readonly warmUpAtOnePlace: number;

  constructor(given: number | undefined, warmUpScaling = 1) {
    const calls = (this.calls = given ?? Tuning.callThreshold);
    this.lazyCalls = calls || EAGER_FALLBACK;
    this.callsInQueue = calls || EAGER_FALLBACK * 8;
    this.callMask = maskFor(calls);
    this.loopMask = maskFor(Math.max(calls * Tuning.loopFactor, 32));
    this.batchMilliseconds = given === undefined ? Tuning.batchMilliseconds : Infinity;
    this.warmUpLeft = given === undefined ? Tuning.workBeforeCompiling * warmUpScaling : 0;
    this.warmUpAtOnePlace = Tuning.countBeforeCompiling * warmUpScaling;
  }

  /** Whether it is compiled before it first runs. */
  isEager({ holder }: Method): boolean {
    return this.calls === 0 && this.moduleCount < EAGER_MODULES && !holder.module.location?.startsWith('jrt:');
  }

  /** The hotness at which quick code is replaced, or undefined if there is to be no quick code. */
  get promotion(): number | undefined {
    return this.lazyCalls >= LOWEST_QUICK_THRESHOLD ? this.lazyCalls * Tuning.promotionFactor : undefined;
  }

  /** Takes note of the calls or iterations since the interpreter last looked at a counter with that mask. */
  isWarmingUp(count: number, mask: number): boolean {
    if (this.warmUpLeft <= 0) return false;
    this.warmUpLeft -= count >= this.warmUpAtOnePlace ? this.warmUpLeft : Math.min(count, mask + 1);
    return this.warmUpLeft > 0;
  }
}
