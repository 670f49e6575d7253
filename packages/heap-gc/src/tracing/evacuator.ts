import type { CollectorContext } from '../context.ts';
import { COLLECTOR_BITS, forwardingAddress, Header, moveObject, Shape, ShapeKind, sizeOf } from '../layout.ts';
import type { Memory } from '../memory.ts';
import type { CardTable } from '../spaces/card-table.ts';
import type { ObjectStarts } from '../spaces/object-starts.ts';
import { Trace, type Tracer } from './trace.ts';
import { Worklist } from './worklist.ts';

const { kind: KIND, size: SIZE, referenceCount: REFERENCE_COUNT, referenceOffsets: REFERENCE_OFFSETS } = Shape;
const ZONE_SHIFT = 16;
/** The spaces that an evacuator tells apart are aligned to this. */
export const ZONE_BYTES = 1 << ZONE_SHIFT;
/** What visiting a root costs, in bytes copied. */
const ROOT_COST = 8;

/** `Remembered` is old, but references into it are reported, so that it can be collected later. */
export const Zone = { Old: 0, Remembered: 1, Survivor: 2, Collected: 3 } as const;
export type Zone = (typeof Zone)[keyof typeof Zone];

/** Where copies go. */
export class CopyBuffer {
  cursor = 0;
  limit = 0;
  /** Points the buffer at room for `size` bytes, or returns false. */
  readonly refill: (size: number) => boolean;

  constructor(refill: (size: number) => boolean) {
    this.refill = refill;
  }

  set(cursor: number, limit: number): void {
    this.cursor = cursor;
    this.limit = limit;
  }

  take(size: number): number {
    if (size > this.limit - this.cursor && !this.refill(size)) return 0;
    const address = this.cursor;
    this.cursor = address + size;
    return address;
  }
}

/**
 * Copies the live objects out of the collected zones, depth first: to a survivor space until they are old enough or it
 * is full, and then to the old generation. The caller makes sure that the old generation has room for them all.
 */
export class Evacuator implements Tracer {
  /** Told of each old slot that refers into a remembered zone. */
  remember: ((slot: number, object: number) => void) | undefined;
  bytesCopied = 0;
  /** The work of the last evacuation apart from copying, in bytes that take as long to copy. */
  overhead = 0;
  private readonly context: CollectorContext;
  private readonly memory: Memory;
  private readonly cards: CardTable;
  private readonly starts: ObjectStarts;
  private readonly survivors: CopyBuffer;
  private readonly old: CopyBuffer;
  private readonly zones = new Uint8Array(2 ** (32 - ZONE_SHIFT));
  private readonly copies = new Worklist();
  private trace: Trace;
  private tenuringAge = 0;

  constructor(context: CollectorContext, cards: CardTable, survivors: CopyBuffer, old: CopyBuffer) {
    this.context = context;
    this.memory = context.memory;
    this.cards = cards;
    this.starts = cards.starts;
    this.survivors = survivors;
    this.old = old;
    this.trace = new Trace(context, 'partial');
  }

  setZone(from: number, to: number, zone: Zone): void {
    this.zones.fill(zone, from / ZONE_BYTES, Math.ceil(to / ZONE_BYTES));
  }

  /** `scanOld` passes the old slots that may refer into the collected zones to {@link visitOld}. */
  evacuate(tenuringAge: number, scanOld: () => number): void {
    this.trace = new Trace(this.context, 'partial');
    this.tenuringAge = tenuringAge;
    this.bytesCopied = 0;
    this.overhead = scanOld() / 4;
    this.trace.run(this);
  }

  readonly visit = (slot: number): void => {
    const { start, end } = this.context;
    this.overhead += ROOT_COST;
    this.update(slot, slot >= start && slot < end && this.zones[slot >>> ZONE_SHIFT] !== Zone.Survivor);
  };

  readonly visitOld = (slot: number): void => this.update(slot, true);

  survivor(object: number): number {
    return this.zones[object >>> ZONE_SHIFT] === Zone.Collected ? forwardingAddress(this.memory, object) : object;
  }

  drain(): void {
    while (this.copies.length > 0) this.scanCopies();
  }

  /** Returns now and then, so that V8 can swap in optimized code. */
  private scanCopies(): void {
    const { copies, zones } = this;
    const { u32 } = this.memory;
    for (let left = 1024; left > 0 && copies.length > 0; left--) {
      const object = copies.pop();
      const shape = u32[object >>> 2];
      const kind = u32[(shape + KIND) >>> 2];
      const isOld = zones[object >>> ZONE_SHIFT] !== Zone.Survivor;
      if (kind === ShapeKind.Instance) {
        const first = u32[(shape + REFERENCE_OFFSETS) >>> 2] >>> 2;
        for (let i = first, end = first + u32[(shape + REFERENCE_COUNT) >>> 2]; i < end; i++)
          this.update(object + u32[i], isOld);
      } else if (kind === ShapeKind.ReferenceArray) {
        const first = (object + Header.elements) >>> 2;
        for (let i = first, end = first + u32[(object + Header.length) >>> 2]; i < end; i++)
          if (u32[i] !== 0) this.update(i * 4, isOld);
      } else {
        this.trace.scan(object, this.visit);
      }
    }
  }

  private update(slot: number, isOld: boolean): void {
    const { u32 } = this.memory;
    let object = u32[slot >>> 2];
    let zone = this.zones[object >>> ZONE_SHIFT];
    if (zone === Zone.Old) return;
    if (zone === Zone.Collected) {
      const word = u32[object >>> 2];
      object = (word & 1) === 0 ? this.copy(object, word) : word - 1;
      u32[slot >>> 2] = object;
      if (!isOld) return;
      zone = this.zones[object >>> ZONE_SHIFT];
    }
    if (!isOld) return;
    if (zone === Zone.Survivor) this.cards.dirty(slot);
    else if (zone === Zone.Remembered) this.remember?.(slot, object);
  }

  private copy(object: number, shape: number): number {
    const { memory } = this;
    const { u32, i32 } = memory;
    const kind = u32[(shape + KIND) >>> 2];
    const size = kind === ShapeKind.Instance ? u32[(shape + SIZE) >>> 2] : sizeOf(memory, object);
    const status = i32[(object + Header.status) >>> 2];
    let copy = (status & COLLECTOR_BITS) < this.tenuringAge ? this.survivors.take(size) : 0;
    let aged = status + 1;
    if (copy === 0) {
      copy = this.old.take(size);
      if (copy === 0) throw new Error(`no room to promote ${size} bytes`);
      this.starts.record(copy, size);
      // The greatest age keeps an old object old when its region is collected.
      aged = status | COLLECTOR_BITS;
    }
    moveObject(memory, object, copy, size);
    i32[(copy + Header.status) >>> 2] = aged;
    this.bytesCopied += size;
    if (kind !== ShapeKind.PrimitiveArray) this.copies.push(copy);
    return copy;
  }
}
