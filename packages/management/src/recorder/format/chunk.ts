// A chunk is a header and then events. Two kinds of event serve the others: metadata describes the types, and each
// checkpoint has constants and points to the one before. The header points to the last of each.
import type { OpenFile } from '@tazza/natives';
import { Bytes, eventSize } from './bytes.ts';

export const TICKS_PER_SECOND = 1e9;

/** `FLR`, and version 2.1. */
const MAGIC = Uint8Array.of(0x46, 0x4c, 0x52, 0, 0, 2, 0, 1);
const HEADER_BYTES = 68;
/** Its byte in the header is 0 in a finished chunk, 255 while the header changes, and otherwise counts the changes. */
const STATE_POSITION = 64;
const State = { Finished: 0, Changing: 255 } as const;
const Flag = { CompressedIntegers: 1, Final: 2 } as const;
const EventId = { Metadata: 0, Checkpoint: 1 } as const;
const CheckpointKind = { Plain: 0, Flush: 1, Header: 2 } as const;

/** One moment, on the wall clock and on that of events. */
export interface Moment {
  readonly nanos: bigint;
  readonly ticks: number;
}

export interface Metadata {
  readonly id: number;
  readonly bytes: Uint8Array;
}

/** `final` tells a stream that no chunk follows. */
export type Progress = 'open' | 'finished' | 'final';

/** A chunk on its way to a file. A reader sees only what has been published. Any method may throw a `SystemError`. */
export class Chunk {
  size = HEADER_BYTES;
  private readonly file: OpenFile;
  private readonly start: Moment;
  private readonly headerTypeId: number;
  private checkpointPosition = 0;
  private metadataPosition = 0;
  private metadataId: number | undefined;
  private generation = 1;
  private published: Uint8Array;

  /** `headerTypeId` is that of `jdk.types.ChunkHeader`. */
  constructor(file: OpenFile, start: Moment, headerTypeId: number) {
    this.file = file;
    this.start = start;
    this.headerTypeId = headerTypeId;
    this.published = this.header(this.size, 0, start, 'open');
    this.writeAt(0, this.published);
  }

  /** Events, and what `Pools.take` gave for them. */
  add(events: Uint8Array, constants: Uint8Array, ticks: number): void {
    this.append(events);
    this.addCheckpoint(this.checkpointStart(CheckpointKind.Plain, ticks).append(constants));
  }

  publish(metadata: Metadata, now: Moment, progress: Progress): void {
    if (metadata.id !== this.metadataId) {
      this.metadataId = metadata.id;
      this.metadataPosition = this.size;
      const body = new Bytes().varint(EventId.Metadata).varint(now.ticks).varint(0).varint(metadata.id);
      this.append(new Bytes().event(body.append(metadata.bytes).contents).contents);
    }
    // A remote stream gets the bytes in order, and so needs a copy of each header.
    const kind = CheckpointKind.Header | (progress === 'open' ? CheckpointKind.Flush : 0);
    const body = this.checkpointStart(kind, now.ticks).varint(1).varint(this.headerTypeId).varint(1).varint(1);
    body.varint(HEADER_BYTES);
    this.generation = (this.generation % (State.Changing - 1)) + 1;
    const header = this.header(this.size + eventSize(body.length + HEADER_BYTES), this.size, now, progress);
    this.addCheckpoint(body.append(header));
    this.replaceHeader(header);
  }

  /** After a failure: finishes it where it was last published. */
  cutShort(): void {
    const { published } = this;
    this.file.truncate(Number(new DataView(published.buffer).getBigInt64(MAGIC.length)));
    published[STATE_POSITION] = State.Finished;
    this.replaceHeader(published);
  }

  private header(size: number, checkpointPosition: number, now: Moment, progress: Progress): Uint8Array {
    const { nanos, ticks } = this.start;
    const out = new Bytes().append(MAGIC).u8(size).u8(checkpointPosition).u8(this.metadataPosition);
    out
      .u8(nanos)
      .u8(now.nanos - nanos)
      .u8(ticks)
      .u8(TICKS_PER_SECOND);
    out
      .u1(progress === 'open' ? this.generation : State.Finished)
      .u1(0)
      .u1(0);
    return out.u1(Flag.CompressedIntegers | (progress === 'final' ? Flag.Final : 0)).take();
  }

  /** Another process may be reading it. */
  private replaceHeader(header: Uint8Array): void {
    this.writeAt(STATE_POSITION, Uint8Array.of(State.Changing));
    this.writeAt(0, header.subarray(0, STATE_POSITION));
    this.writeAt(STATE_POSITION, header.subarray(STATE_POSITION));
    this.published = header;
  }

  private checkpointStart(kind: number, ticks: number): Bytes {
    const delta = this.checkpointPosition === 0 ? 0 : this.checkpointPosition - this.size;
    return new Bytes().varint(EventId.Checkpoint).varint(ticks).varint(0).varint(delta).u1(kind);
  }

  private addCheckpoint(body: Bytes): void {
    this.checkpointPosition = this.size;
    this.append(new Bytes().event(body.contents).contents);
  }

  private append(bytes: Uint8Array): void {
    this.writeAt(this.size, bytes);
    this.size += bytes.length;
  }

  private writeAt(position: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;)
      done += Math.max(this.file.write(bytes.subarray(done), position + done), 0);
  }
}
