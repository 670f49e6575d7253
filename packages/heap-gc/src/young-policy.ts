import type { CollectorContext } from './context.ts';
import { youngFlags } from './heap-flags.ts';
import { COLLECTOR_BITS } from './layout.ts';
import * as Tuning from './tuning.ts';
import { clamp } from './units.ts';

/** What `-Xmn` and its kin ask of a young generation: an eden and two survivor spaces. */
export class YoungPolicy {
  readonly minEden: number;
  /** Infinite unless a flag bounds it. */
  readonly maxEden: number;
  /** Eden's size over that of a survivor space. */
  readonly survivorRatio: number;
  /** Whether flags chose that ratio, or the size. */
  readonly isSized: boolean;
  readonly tenuringAge: number;
  /** The most that eden and a survivor space ever hold. */
  readonly largestEden: number;
  readonly largestSurvivorSpace: number;

  /** The shares are the least and the most of the heap that is young, where the collector has flags for that. */
  constructor({ budget, options, settingsInUse }: CollectorContext, leastShare = 0, mostShare = 0) {
    const flags = youngFlags.read(options.settings);
    const share = flags.NewRatio && 1 / (flags.NewRatio + 1);
    const most = flags.MaxNewSize || budget.max * (share || mostShare) || Infinity;
    const least = flags.NewSize || Math.min(budget.size * (share || leastShare), most);
    this.isSized = least > 0 || most < Infinity || Boolean(flags.SurvivorRatio);
    const ratio = flags.SurvivorRatio || (this.isSized ? Tuning.SIZED_SURVIVOR_RATIO : Tuning.SURVIVOR_RATIO);
    const edenOf = (young: number): number => Math.max(Math.floor((young * ratio) / (ratio + 2)), Tuning.TINY_EDEN);
    this.survivorRatio = ratio;
    this.minEden = edenOf(Math.min(least, budget.max));
    this.maxEden = edenOf(Math.max(most, least));
    this.largestEden = Math.min(this.fit(Tuning.MAX_EDEN), Math.floor(budget.max / 2));
    this.largestSurvivorSpace = Math.floor(this.largestEden / ratio);
    const age =
      flags.MaxTenuringThreshold ??
      (flags.NeverTenure ? COLLECTOR_BITS : flags.AlwaysTenure ? 0 : Tuning.TENURING_THRESHOLD);
    // HotSpot takes one more than the oldest age to mean never.
    this.tenuringAge = Math.min(age, COLLECTOR_BITS);

    const youngOf = (eden: number): number => Math.min(Math.round((eden * (ratio + 2)) / ratio), budget.max);
    settingsInUse.set('MaxTenuringThreshold', age);
    settingsInUse.set('SurvivorRatio', ratio);
    if (!flags.NewSize) settingsInUse.set('NewSize', youngOf(this.fit(Tuning.MIN_EDEN)));
    if (!flags.MaxNewSize) settingsInUse.set('MaxNewSize', youngOf(this.largestEden));
  }

  /** The nearest size that eden may have. */
  fit(eden: number): number {
    return clamp(eden, this.minEden, this.maxEden);
  }
}
