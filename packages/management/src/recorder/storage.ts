import { attempt, codeOf, describeError, filesOf, Host, type OpenFile } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import type { Clock } from './clock.ts';
import { Bytes } from './format/bytes.ts';
import { Chunk, type Metadata, type Moment, type Progress } from './format/chunk.ts';
import type { Pools } from './format/pools.ts';
import { Level, log } from './log.ts';

/** On the way to a file, this much is gathered between two writes. */
const SPILL_BYTES = 2 ** 19;
/** In memory, the oldest of this many parts is dropped to make room. */
const PARTS = 8;

interface Part {
  readonly events: Uint8Array;
  readonly constants: Uint8Array;
}

/** Has events in buffers of its own. */
export interface Producer {
  /** Appends them to `events`. */
  drain(): void;
  epochBegan(): void;
}

/** Where events go: to the chunk that jdk.jfr has named, or else to a ring in memory that the next chunk starts with. */
export class Storage {
  readonly events = new Bytes();
  readonly producers: Producer[] = [];
  isRecording = false;
  /** Of the current chunk, or of what is in memory. */
  start: Moment;
  maxChunkBytes = Infinity;
  memoryBytes = 0;
  /** No chunk follows the current one. */
  isFinal = false;
  private readonly vm: Runtime;
  private readonly clock: Clock;
  private readonly pools: Pools;
  private readonly headerTypeId: number;
  private metadata: Metadata = { id: 0, bytes: new Uint8Array() };
  private path: string | undefined;
  /** With a path but none of these, writing has failed, and events are lost until the next chunk. */
  private output: { readonly file: OpenFile; chunk?: Chunk } | undefined;
  private ring: Part[] = [];

  constructor(vm: Runtime, clock: Clock, pools: Pools, headerTypeId: number) {
    this.vm = vm;
    this.clock = clock;
    this.pools = pools;
    this.headerTypeId = headerTypeId;
    this.start = clock.now();
    const close = (): void => this.close();
    vm.scheduler.halted.then(close, close);
  }

  get isChunkFull(): boolean {
    return (this.output?.chunk?.size ?? 0) > this.maxChunkBytes;
  }

  setMetadata(bytes: Uint8Array): void {
    this.metadata = { id: this.metadata.id + 1, bytes };
  }

  begin(): void {
    if (this.isRecording) return;
    this.drain();
    this.events.length = 0;
    this.isRecording = true;
    this.start = this.clock.now();
    this.beginEpoch();
    this.open();
  }

  end(): void {
    if (this.isRecording) this.finishChunk();
    this.isRecording = false;
    this.path = undefined;
    this.ring = [];
  }

  /** Finishes any chunk, and goes on in that file or in memory. */
  setOutput(path: string | undefined): void {
    if (this.isRecording) this.finishChunk();
    this.path = path;
    if (this.isRecording) this.open();
  }

  /** Lets streams read all that there is. */
  flush(): void {
    if (this.isRecording && this.path !== undefined) this.publish(this.clock.now(), 'open');
  }

  /** Call after adding events or constants. It may begin an epoch. */
  relieve(): void {
    const held = this.events.length + this.pools.unwrittenBytes;
    if (held < Math.min(SPILL_BYTES, this.ringBytes / PARTS)) return;
    if (!this.isRecording) this.take();
    else if (this.path === undefined) this.seal();
    else this.spill();
  }

  private get ringBytes(): number {
    return Math.min(this.memoryBytes, this.vm.provided(Host).memoryQuota.free);
  }

  private drain(): void {
    for (const producer of this.producers) producer.drain();
  }

  private take(): Part {
    this.drain();
    return { events: this.events.take(), constants: this.pools.take() };
  }

  private beginEpoch(): void {
    this.pools.beginEpoch();
    for (const producer of this.producers) producer.epochBegan();
  }

  /** Each part is an epoch, so any can be dropped. */
  private seal(): void {
    this.drain();
    // An event that is being written starts again in a new epoch, and one with many constants would do so for ever.
    if (this.events.length === 0) return;
    const { ring } = this;
    ring.push(this.take());
    this.beginEpoch();
    const sizeOf = ({ events, constants }: Part): number => events.length + constants.length;
    let size = ring.reduce((sum, part) => sum + sizeOf(part), 0);
    while (size > this.ringBytes && ring.length > 1) size -= sizeOf(ring.shift() as Part);
  }

  private spill({ events, constants }: Part = this.take()): void {
    this.writing(() => this.output?.chunk?.add(events, constants, this.clock.ticks()));
  }

  private publish(now: Moment, progress: Progress): void {
    this.spill();
    this.writing(() => this.output?.chunk?.publish(this.metadata, now, progress));
  }

  private open(): void {
    const { path } = this;
    if (path === undefined) return;
    this.writing(() => {
      const file = filesOf(this.vm).open(path, { write: true, create: true, truncate: true, mode: 0o600 });
      this.output = { file };
      this.output.chunk = new Chunk(file, this.start, this.headerTypeId);
    });
    for (const part of this.ring.splice(0)) this.spill(part);
  }

  private finishChunk(): void {
    if (this.path === undefined) return;
    const now = this.clock.now();
    this.publish(now, this.isFinal ? 'final' : 'finished');
    this.close();
    this.isFinal = false;
    this.start = now;
    this.beginEpoch();
  }

  private close(): void {
    attempt(() => this.output?.file.close());
    this.output = undefined;
  }

  /** HotSpot ends the VM here. A full disk should cost only events. */
  private writing(work: () => void): void {
    try {
      work();
    } catch (error) {
      const reason = describeError(codeOf(error));
      log(this.vm, 'jfr', Level.Error, `Cannot write ${this.path}: ${reason}. Events are lost until the next chunk`);
      attempt(() => this.output?.chunk?.cutShort());
      this.close();
    }
  }
}
