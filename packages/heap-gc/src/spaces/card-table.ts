import { add, bind, ifElse, memoryFill, Op, shl, shrU, store, sub, when } from '@tazza/wasm';
import type { Slot } from '../addresses.ts';
import type { CollectorContext } from '../context.ts';
import type { Barrier } from '../fast-paths.ts';
import type { Memory } from '../memory.ts';
import { reserveTable } from '../tracing/mark-bitmap.ts';
import { CARD_BYTES, CARD_SHIFT, ObjectStarts } from './object-starts.ts';

const DIRTY = 1;

/** A byte for every 512 of memory. The one for `address` is at `table + (address >>> 9)`. */
export class Cards {
  private readonly memory: Memory;
  private readonly table: number;

  constructor(memory: Memory, table: number) {
    this.memory = memory;
    this.table = table;
  }

  dirty(slot: Slot): void {
    this.memory.u8[this.table + (slot >>> CARD_SHIFT)] = DIRTY;
  }

  dirtyRange(from: number, to: number): void {
    const { table } = this;
    const { u8 } = this.memory;
    if (to <= from) return;
    for (let card = from >>> CARD_SHIFT, last = (to - 1) >>> CARD_SHIFT; card <= last; card++) u8[table + card] = DIRTY;
  }

  clean(from: number, to: number): void {
    this.memory.u8.fill(0, this.table + (from >>> CARD_SHIFT), this.table + Math.ceil(to / CARD_BYTES));
  }

  /** Estimates the bytes under dirty cards in a range, from one card in 61. */
  sampleDirty(from: number, to: number): number {
    const { u8 } = this.memory;
    const stride = 61;
    let count = 0;
    for (
      let card = this.table + (from >>> CARD_SHIFT), end = this.table + (to >>> CARD_SHIFT);
      card < end;
      card += stride
    )
      count += u8[card];
    return count * stride * CARD_BYTES;
  }

  /** Calls `visit` with the bounds of each run of dirty cards in a range, which it cleans first. Returns their bytes. */
  takeDirtyRuns(from: number, to: number, visit: (from: number, to: number) => void): number {
    const { u8, i32 } = this.memory;
    const { table } = this;
    const end = table + Math.ceil(to / CARD_BYTES);
    let count = 0;
    for (let card = table + (from >>> CARD_SHIFT); card < end; card++) {
      if ((card & 15) === 0) {
        let word = card >>> 2;
        const last = (end >>> 2) - 4;
        while (word < last && (i32[word] | i32[word + 1] | i32[word + 2] | i32[word + 3]) === 0) word += 4;
        card = word * 4;
      }
      if (u8[card] === 0) continue;
      const first = card;
      do u8[card++] = 0;
      while (card < end && u8[card] !== 0);
      count += card - first;
      visit((first - table) * CARD_BYTES, Math.min((card - table) * CARD_BYTES, to));
    }
    return count * CARD_BYTES;
  }
}

/** The cards that each reference store dirties, and the means to find the objects of an old space under them. */
export class CardTable extends Cards {
  readonly starts: ObjectStarts;
  readonly barrier: Barrier;

  constructor(context: CollectorContext, start: number, end: number) {
    const table = context.cardTable;
    super(context.memory, table);
    this.starts = new ObjectStarts(context.memory, reserveTable(context, start, end, CARD_SHIFT));
    this.barrier = {
      key: `cards@${table}`,
      skipsFreshObjects: true,
      after: {
        run: (_, slot, count) => (count === 1 ? this.dirty(slot) : this.dirtyRange(slot, slot + 4 * count)),
        emit(_, slot, count) {
          if (count === 1) return store(shrU(slot, CARD_SHIFT), table, DIRTY, Op.I32Store8);
          const last = shrU(add(slot, sub(shl(count, 2), 1)), CARD_SHIFT);
          return when(
            count,
            bind(shrU(slot, CARD_SHIFT), (first) => [
              // Most copies are short, and `memory.fill` is a call into C.
              ifElse(
                sub(last, first),
                memoryFill(add(first, table), DIRTY, add(sub(last, first), 1)),
                store(first, table, DIRTY, Op.I32Store8),
              ),
            ]),
          );
        },
      },
    };
  }
}
