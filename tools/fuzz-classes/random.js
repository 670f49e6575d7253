import { createHash } from 'node:crypto';

/** Numbers that depend on the key alone, so that any one mutant can be made again. */
export class Random {
  #key;
  #block = Buffer.alloc(0);
  #at = 0;

  constructor(key) {
    this.#key = key;
  }

  /** From 0 to `bound` - 1. */
  below(bound) {
    if (this.#at === this.#block.length) {
      this.#block = createHash('sha512').update(this.#key).update(this.#block).digest();
      this.#at = 0;
    }
    this.#at += 4;
    return this.#block.readUInt32BE(this.#at - 4) % Math.max(bound, 1);
  }

  oneIn(odds) {
    return this.below(odds) === 0;
  }

  /** Undefined if there are no items. */
  pick(items) {
    return items[this.below(items.length)];
  }
}
