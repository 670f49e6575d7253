import type { Method } from '@tazza/loader';
import type { Installed } from './code-cache.ts';
import type { Thresholds } from './thresholds.ts';

/** What has become of a method. */
export class History {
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

export class Histories {
  private readonly thresholds: Thresholds;
  private readonly byMethod = new WeakMap<Method, History>();

  constructor(thresholds: Thresholds) {
    this.thresholds = thresholds;
  }

  of(method: Method): History {
    const { thresholds, byMethod } = this;
    let history = byMethod.get(method);
    if (!history) byMethod.set(method, (history = new History(thresholds.isEager(method) ? 0 : thresholds.lazyCalls)));
    return history;
  }
}
