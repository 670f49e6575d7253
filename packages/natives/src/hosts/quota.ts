import { refuse } from './arguments.ts';
import { type ErrorCode, SystemError } from './errors.ts';

/** How much of something a VM may hold at once. */
export class Quota {
  readonly limit: number;
  private used = 0;

  constructor(limit = Infinity) {
    if (typeof limit !== 'number' || !(limit >= 0)) refuse('the limit', 'a number that is not negative', limit);
    this.limit = limit;
  }

  get free(): number {
    return this.limit - this.used;
  }

  /** Fails with `code`, and takes nothing, if there is not that much left. */
  take(amount: number, code: ErrorCode): void {
    if (amount > this.free) throw new SystemError(code);
    this.used += amount;
  }

  /** Giving back what was there before the VM earns no credit. */
  give(amount: number): void {
    this.used = Math.max(this.used - amount, 0);
  }
}
