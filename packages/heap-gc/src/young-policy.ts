import type { CollectorContext } from './context.ts';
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

  constructor(context: CollectorContext) {
    const { budget, options, settingsInUse } = context;
    const given = (name: string): number => Number(options.settings?.[name] ?? 0);
    const isOn = (name: string): boolean => options.settings?.[name] === 'true';
    const share = given('NewRatio') && 1 / (given('NewRatio') + 1);
    const percent = (name: string): number => (options.collector.name === 'g1' ? given(name) / 100 : 0);
    const most = given('MaxNewSize') || budget.max * (share || percent('G1MaxNewSizePercent')) || Infinity;
    const least = given('NewSize') || Math.min(budget.size * (share || percent('G1NewSizePercent')), most);
    this.isSized = least > 0 || most < Infinity || given('SurvivorRatio') > 0;
    const ratio = given('SurvivorRatio') || (this.isSized ? Tuning.SIZED_SURVIVOR_RATIO : Tuning.SURVIVOR_RATIO);
    const edenOf = (young: number): number => Math.max(Math.floor((young * ratio) / (ratio + 2)), Tuning.TINY_EDEN);
    this.survivorRatio = ratio;
    this.minEden = edenOf(Math.min(least, budget.max));
    this.maxEden = edenOf(Math.max(most, least));
    this.largestEden = Math.min(this.fit(Tuning.MAX_EDEN), Math.floor(budget.max / 2));
    this.largestSurvivorSpace = Math.floor(this.largestEden / ratio);
    const age = isOn('NeverTenure') ? COLLECTOR_BITS : isOn('AlwaysTenure') ? 0 : Tuning.TENURING_THRESHOLD;
    // HotSpot takes one more than the oldest age to mean never.
    this.tenuringAge = Math.min(context.setting('MaxTenuringThreshold', age, 0, Infinity), COLLECTOR_BITS);

    const youngOf = (eden: number): number => Math.min(Math.round((eden * (ratio + 2)) / ratio), budget.max);
    settingsInUse.set('SurvivorRatio', ratio);
    if (!given('NewSize')) settingsInUse.set('NewSize', youngOf(this.fit(Tuning.MIN_EDEN)));
    if (!given('MaxNewSize')) settingsInUse.set('MaxNewSize', youngOf(this.largestEden));
  }

  /** The nearest size that eden may have. */
  fit(eden: number): number {
    return clamp(eden, this.minEden, this.maxEden);
  }
}
