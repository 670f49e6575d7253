import { type CollectorContext, MiB, tuning } from '../../toolkit.ts';
import { g1Flags } from '../collector-flags.ts';

/** What a unit of a kernel's budget is taken to cost until it has been measured, or if no clock may be read. */
const NOMINAL_MS_PER_WORK = 0.5 / MiB;
/** A pause with less work than this says more about its fixed costs. */
const MIN_SAMPLE = MiB / 2;

/** Rises at once and falls slowly: a pause that is too long is worse than one that is too short. */
function cautiously(estimate: number, sample: number): number {
  return Math.max(sample, 0.8 * estimate + 0.2 * sample);
}

/** Predicts from recent pauses how much fits in the next one. Work is counted as the kernels count their budget. */
export class PauseModel {
  private readonly goal: number;
  private readonly usesClock: boolean;
  private msPerWork = NOMINAL_MS_PER_WORK;
  private workPerYoungByte = 1;

  constructor(context: CollectorContext) {
    this.goal = g1Flags.read(context.options.settings).MaxGCPauseMillis;
    this.usesClock = !context.isDeterministic;
  }

  get workPerPause(): number {
    return (this.goal * tuning.PAUSE_SHARE) / this.msPerWork;
  }

  youngWork(bytes: number): number {
    return bytes * this.workPerYoungByte;
  }

  /** `oldWork` is the part of `work` that was predicted for old regions. */
  record(ms: number, work: number, oldWork: number, youngBytes: number): void {
    if (this.usesClock && work >= MIN_SAMPLE) this.msPerWork += 0.4 * (ms / work - this.msPerWork);
    if (youngBytes === 0) return;
    const sample = (work - Math.min(oldWork, work / 2)) / youngBytes;
    this.workPerYoungByte = cautiously(this.workPerYoungByte, Math.min(sample, 8));
  }
}
