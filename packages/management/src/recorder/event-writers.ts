// Java code writes its own events, with an `EventWriter`, into raw memory that each thread has from the VM.
import { type Address, type ObjectReference, offsetBy } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import { rawAddress } from '@tazza/natives';
import type { Handle, JavaThread, Runtime } from '@tazza/runtime';
import type { Recorder } from './recorder.ts';
import type { Producer } from './storage.ts';

const BUFFER_BYTES = 8192;
/** A buffer starts with the raw address at which its last whole event ends. */
const HEADER_BYTES = 8;
const LARGEST_EVENT = 2 ** 28;

interface Writer {
  readonly object: Handle;
  buffer: Address;
  size: number;
  /** The events before this have gone to the storage. */
  drained: number;
  /** As of the start of its latest event. */
  epoch: number;
  threadId: number;
  isExcluded: boolean;
}

export class EventWriters implements Producer {
  private readonly recorder: Recorder;
  private readonly vm: Runtime;
  /** Virtual threads share their carrier's. */
  private readonly writers = new Map<JavaThread, Writer>();

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    this.vm = recorder.vm;
    recorder.storage.producers.push(this);
  }

  /** The running thread's writer, ready for an event, or null if it has none yet. */
  current(): ObjectReference {
    const { vm } = this;
    const { constants, pools, excluded, traits } = this.recorder;
    const writer = this.writers.get(vm.thread);
    if (!writer) return 0;
    const thread = vm.thread.currentObject;
    const id = constants.threadId(thread);
    const isExcluded = excluded.has(id);
    const { object } = writer.object;
    if (isExcluded !== writer.isExcluded) this.drainOne(writer);
    if (id !== writer.threadId || pools.epoch !== writer.epoch) constants.thread(thread);
    if (id !== writer.threadId) {
      vm.objects.set(object, 'threadID', id);
      if (traits.pinsWriters) vm.objects.set(object, 'pinVirtualThread', thread !== vm.thread.object);
    }
    writer.threadId = id;
    writer.epoch = pools.epoch;
    writer.isExcluded = isExcluded;
    return object;
  }

  /** Its class must be initialized. */
  create(type: JavaClass): ObjectReference {
    const { vm } = this;
    if (this.writers.has(vm.thread)) return this.current();
    const object = vm.handles.global(vm.objects.newInstance(type));
    const writer: Writer = { object, buffer: 0, size: 0, drained: 0, epoch: -1, threadId: 0, isExcluded: false };
    this.writers.set(vm.thread, writer);
    this.makeRoom(writer, 0, 0);
    // The library's cache of strings may be from an earlier epoch.
    if (this.recorder.traits.hasEventHandlers) vm.objects.set(object.object, 'notified', true);
    return this.current();
  }

  /** An event ends at that position. Returns it, or if the event must be written again, where it began. */
  commit(position: bigint): bigint {
    const { view } = this.vm.memory;
    const writer = this.writers.get(this.vm.thread);
    if (!writer?.buffer) return 0n;
    if (writer.epoch !== this.recorder.pools.epoch) return view.getBigInt64(writer.buffer, true);
    view.setBigInt64(writer.buffer, position, true);
    return position;
  }

  /** The buffer is full, with `used` bytes of an event that needs `requested` more. */
  flush(object: ObjectReference, used: number, requested: number): void {
    const writer = this.writers.get(this.vm.thread);
    if (writer?.object.object !== object || used < 0 || requested < 0)
      return this.vm.objects.set(object, 'valid', false);
    this.drainOne(writer);
    this.makeRoom(writer, used, requested);
    this.recorder.storage.relieve();
  }

  release(thread: JavaThread): void {
    const writer = this.writers.get(thread);
    if (!writer) return;
    this.drainOne(writer);
    this.vm.objects.set(writer.object.object, 'maxPosition', 0);
    this.vm.handles.free(writer.object.slot);
    if (writer.buffer !== 0) this.vm.area.native.free(writer.buffer);
    this.writers.delete(thread);
    this.recorder.storage.relieve();
  }

  drain(): void {
    for (const writer of this.writers.values()) this.drainOne(writer);
  }

  /** The library must give its strings again, and start again any event that it is writing. */
  epochBegan(): void {
    const { objects, area } = this.vm;
    if (this.recorder.traits.hasEventHandlers) {
      for (const { object } of this.writers.values()) objects.set(object.object, 'notified', true);
      return;
    }
    const strings = area.bootLoader.find('jdk/jfr/internal/StringPool');
    if (strings) objects.setStatic(strings, 'generation', (this.recorder.pools.epoch << 16) >> 16);
  }

  private drainOne(writer: Writer): void {
    const { memory } = this.vm;
    const end = Math.min(memory.word(writer.buffer), writer.buffer + writer.size);
    if (end <= writer.drained) return;
    if (!writer.isExcluded) this.recorder.storage.events.append(memory.u8.subarray(writer.drained, end));
    writer.drained = end;
  }

  /** Moves the unfinished event to the start of a buffer that has room. Without one, the writer drops the event. */
  private makeRoom(writer: Writer, used: number, requested: number): void {
    const { objects, memory, area } = this.vm;
    const { object } = writer.object;
    const needed = HEADER_BYTES + used + requested;
    const size = needed <= BUFFER_BYTES ? BUFFER_BYTES : 2 * needed;
    const buffer = size === writer.size ? writer.buffer : needed > LARGEST_EVENT ? 0 : area.native.allocate(size);
    objects.set(object, 'valid', buffer !== 0);
    if (buffer === 0) return;
    const start = offsetBy(buffer, HEADER_BYTES);
    memory.u8.copyWithin(start, writer.drained, writer.drained + used);
    if (buffer !== writer.buffer && writer.buffer !== 0) area.native.free(writer.buffer);
    Object.assign(writer, { buffer, size, drained: start });
    memory.view.setBigInt64(buffer, rawAddress(start), true);
    objects.set(object, 'startPosition', rawAddress(start));
    objects.set(object, 'currentPosition', rawAddress(offsetBy(start, used)));
    objects.set(object, 'maxPosition', rawAddress(offsetBy(buffer, size)));
    if (this.recorder.traits.hasEventHandlers) objects.set(object, 'startPositionAddress', rawAddress(buffer));
  }
}
