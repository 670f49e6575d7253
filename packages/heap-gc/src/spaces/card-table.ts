import { add, bind, memoryFill, Op, shl, shrU, store, sub, when } from '@tazza/wasm';
import type { Barrier } from '../barriers.ts';
import type { CollectorContext } from '../context.ts';
import { forEachReference, Header, Shape, ShapeKind, sizeOf, type SlotVisitor } from '../layout.ts';
import type { Memory } from '../memory.ts';
import type { CopyBuffer } from '../tracing/evacuator.ts';
import { type MarkBitmap, reserveTable } from '../tracing/mark-bitmap.ts';
import { CARD_BYTES, CARD_SHIFT, ObjectStarts } from './object-starts.ts';

const { kind: KIND, size: SIZE, referenceCount: REFERENCE_COUNT, referenceOffsets: REFERENCE_OFFSETS } = Shape;
const DIRTY = 1;

/** Calls `visit` with the bounds of each run of dirty cards in a range, which it cleans first. */
export function takeDirtyRuns(
  { u8, i32 }: Memory,
  table: number,
  from: number,
  to: number,
  visit: (from: number, to: number) => void,
): void {
  const end = table + Math.ceil(to / CARD_BYTES);
  for (let card = table + (from >>> CARD_SHIFT); card < end; card++) {
    while ((card & 3) === 0 && card + 4 < end && i32[card >>> 2] === 0) card += 4;
    if (u8[card] === 0) continue;
    const first = card;
    do u8[card++] = 0;
    while (card < end && u8[card] !== 0);
    visit((first - table) * CARD_BYTES, Math.min((card - table) * CARD_BYTES, to));
  }
}

/** A byte for every 512, set by each reference store, and the means to find the slots of an old space under it. */
export class CardTable {
  readonly starts: ObjectStarts;
  readonly barrier: Barrier;
  /** Unmarked objects in this range are dead but not yet swept. Their shapes may be gone, so a scan skips them. */
  readonly unswept = { from: 0, to: 0 };
  /** The free part of a buffer that is being filled, which a scan steps over. */
  gap: CopyBuffer | undefined;
  private readonly memory: Memory;
  private readonly table: number;
  private readonly bitmap: MarkBitmap;

  constructor(context: CollectorContext, start: number, end: number, bitmap: MarkBitmap) {
    const table = context.cardTable;
    this.memory = context.memory;
    this.table = table;
    this.bitmap = bitmap;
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
            bind(shrU(slot, CARD_SHIFT), (first) => [memoryFill(add(first, table), DIRTY, add(sub(last, first), 1))]),
          );
        },
      },
    };
  }

  dirty(slot: number): void {
    this.memory.u8[this.table + (slot >>> CARD_SHIFT)] = DIRTY;
  }

  dirtyRange(from: number, to: number, table = this.table): void {
    const { u8 } = this.memory;
    if (to <= from) return;
    for (let card = from >>> CARD_SHIFT, last = (to - 1) >>> CARD_SHIFT; card <= last; card++) u8[table + card] = DIRTY;
  }

  clean(from: number, to: number): void {
    this.memory.u8.fill(0, this.table + (from >>> CARD_SHIFT), this.table + Math.ceil(to / CARD_BYTES));
  }

  /** Cleans the dirty cards of a range and visits their slots. Returns the bytes it looked at. */
  scanDirty(from: number, to: number, visit: SlotVisitor, onRun?: (from: number, to: number) => void): number {
    let bytes = (to - from) / CARD_BYTES;
    takeDirtyRuns(this.memory, this.table, from, to, (runFrom, runTo) => {
      bytes += runTo - runFrom;
      onRun?.(runFrom, runTo);
      this.scan(runFrom, runTo, visit);
    });
    return bytes;
  }

  /** Visits at least the non-null slots in a range, referents included. */
  scan(from: number, to: number, visit: SlotVisitor): void {
    const { memory, unswept, gap } = this;
    const { u32 } = memory;
    let object = this.starts.before(from);
    while (object < to) {
      if (gap !== undefined && object === gap.cursor && object < gap.limit) {
        object = gap.limit;
        continue;
      }
      if (object < unswept.to && object >= unswept.from && !this.bitmap.isMarked(object)) {
        object = this.bitmap.nextMarked(object, Math.min(to, unswept.to));
        continue;
      }
      const shape = u32[object >>> 2];
      const kind = u32[(shape + KIND) >>> 2];
      if (kind === ShapeKind.Instance) {
        const first = u32[(shape + REFERENCE_OFFSETS) >>> 2] >>> 2;
        for (let i = first, end = first + u32[(shape + REFERENCE_COUNT) >>> 2]; i < end; i++) visit(object + u32[i]);
        object += u32[(shape + SIZE) >>> 2];
        continue;
      }
      if (kind === ShapeKind.ReferenceArray) {
        const elements = object + Header.elements;
        const end = Math.min(elements + 4 * u32[(object + Header.length) >>> 2], to) >>> 2;
        for (let i = Math.max(elements, from) >>> 2; i < end; i++) if (u32[i] !== 0) visit(i * 4);
      } else if (kind !== ShapeKind.PrimitiveArray) {
        forEachReference(memory, object, visit);
      }
      object += sizeOf(memory, object);
    }
  }
}
