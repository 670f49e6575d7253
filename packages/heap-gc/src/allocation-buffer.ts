import { add, bind, type Expr, ifElse, leU, load, seq, store, sub, Type } from '@tazza/wasm';
import type { Address } from './addresses.ts';
import type { Budget } from './budget.ts';
import type { InlineAllocator } from './fast-paths.ts';
import type { Memory } from './memory.ts';
import { defineRecord } from './record.ts';
import { ZEROING_CHUNK } from './tuning.ts';
import { alignDown } from './units.ts';

export const BufferState = defineRecord(['cursor', 'limit']);

/** The zeroed memory from which emitted code allocates by bumping a cursor. It is emptied before every pause. */
export class AllocationBuffer implements InlineAllocator {
  readonly key: string;
  private readonly memory: Memory;
  private readonly state: Address;
  private readonly budget: Budget;

  constructor(memory: Memory, state: Address, budget: Budget) {
    this.key = `bump@${state}`;
    this.memory = memory;
    this.state = state;
    this.budget = budget;
  }

  get cursor(): Address {
    return this.memory.addressAt(this.state, BufferState.cursor);
  }

  get limit(): Address {
    return this.memory.addressAt(this.state, BufferState.limit);
  }

  /** What emitted code does. Returns 0 if `size` bytes are not left. */
  bump(size: number): Address {
    const cursor = this.cursor;
    if (size > this.limit - cursor) return 0;
    this.memory.setWord(this.state, BufferState.cursor, cursor + size);
    return cursor;
  }

  /**
   * Allocates `size` bytes from the free range `from`..`end`, and takes a little more for emitted code: the range is
   * then used up to {@link limit}. Returns 0 if they do not fit. A range that starts at the limit extends the
   * buffer, so {@link clear} first if no object may lie across that boundary.
   */
  refill(size: number, from: number, end: number): Address {
    const object = from === this.limit ? this.cursor : (from as Address);
    if (object + size > end) return 0;
    const limit = Math.max(
      from,
      Math.min(object + size + (this.budget.overdrawn ? 0 : ZEROING_CHUNK), alignDown(end, 8)),
    );
    this.memory.zero(from, limit);
    this.set(object + size, limit);
    return object;
  }

  clear(): void {
    this.set(0, 0);
  }

  readonly emit = (size: Expr, slow: Expr): Expr =>
    bind(load(0, this.state + BufferState.cursor), (cursor) => [
      ifElse(
        // Comparing with what is left cannot wrap around, as adding to the cursor could.
        leU(size, sub(load(0, this.state + BufferState.limit), cursor)),
        seq(store(0, this.state + BufferState.cursor, add(cursor, size)), cursor),
        slow,
        Type.I32,
      ),
    ]);

  private set(cursor: number, limit: number): void {
    this.memory.setWord(this.state, BufferState.cursor, cursor);
    this.memory.setWord(this.state, BufferState.limit, limit);
  }
}
