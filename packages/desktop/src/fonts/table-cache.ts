import { langError } from '@tazza/loader';
import type { Quota } from '@tazza/natives';

const MAX_HELD = 256 << 20;

/** What has been made of some of a font's tables. */
export interface Cached<T> {
  value?: T;
  release(value: T): void;
}

/**
 * Bounds what a VM's fonts hold outside its memory. The library keeps fonts through soft references, and would let their
 * tables pile up for minutes. So those that were used longest ago are dropped, and read again when they are needed.
 */
export class TableCache {
  readonly #quota: Quota;
  readonly #limit: number;
  /** The least recently used first. */
  readonly #sizes = new Map<Cached<unknown>, number>();
  #held = 0;

  constructor(quota: Quota) {
    this.#quota = quota;
    this.#limit = Math.min(MAX_HELD, quota.limit / 4);
  }

  get<T>(entry: Cached<T>): T | undefined {
    const size = this.#sizes.get(entry);
    if (size !== undefined && this.#sizes.delete(entry)) this.#sizes.set(entry, size);
    return entry.value;
  }

  /** Throws `OutOfMemoryError` if a policy would not allow that many bytes even with no other font. */
  makeRoom(bytes: number): void {
    for (const oldest of this.#sizes.keys()) {
      if (this.#held + bytes <= this.#limit && bytes <= this.#quota.free) break;
      this.drop(oldest);
    }
    if (bytes > this.#quota.free) throw langError('OutOfMemoryError', "a font's tables would pass the limit maxMemory");
  }

  set<T>(entry: Cached<T>, value: T, size: number): T {
    this.drop(entry);
    this.makeRoom(size);
    this.#quota.take(size, 'ENOMEM');
    this.#held += size;
    this.#sizes.set(entry, size);
    return (entry.value = value);
  }

  drop(entry: Cached<unknown> | undefined): void {
    const size = entry && this.#sizes.get(entry);
    if (!entry || size === undefined) return;
    this.#sizes.delete(entry);
    this.#quota.give(size);
    this.#held -= size;
    entry.release(entry.value);
    entry.value = undefined;
  }
}
