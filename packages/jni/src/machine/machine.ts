import { langError } from '@tazza/loader/internal';
import type { Platform } from '../platform.ts';
import { type Assembler, rbp, rbx } from './assembler.ts';
import { Lane } from './lane.ts';
import {
  CODE,
  CONTROL,
  Control,
  ENTRIES,
  ENTRY_BYTES,
  LaneRecord,
  LaneState,
  PAGE,
  REGION_BYTES,
  VM_THREAD,
} from './layout.ts';
import { MapFlag, type ProcessMemory, Protection } from './process-memory.ts';
import { assembleStubs, CALLEE_SAVED, writeNumberedEntry } from './stubs.ts';

/** Of each of our lanes. Pages cost nothing until they are touched. */
export const STACK_BYTES = 8 * 2 ** 20;
const GUARD_BYTES = 16 * PAGE;
const O_CLOEXEC = 0x80000;
const PTHREAD_CREATE_DETACHED = 1;
const PTHREAD_ATTRIBUTES_BYTES = 64;

/** Installs the stubs, makes lanes, and passes the turn to them. */
export class Machine {
  readonly platform: Platform;
  readonly memory: ProcessMemory;
  /** No VM of this process has run native code before. */
  readonly isFirst: boolean;
  private readonly stubs: Assembler;
  private readonly current: Int32Array;
  private readonly resumeFiber: () => number;
  private readonly resumeThread: (lane: number) => number;
  private readonly releaseThread: (lane: number) => number;
  private readonly threads = new Map<number, Lane>();
  private readonly idleFibers: Lane[] = [];
  private readonly fiberStacks: number[] = [];
  private readonly stopListening: () => void;

  /** @param onStranger is told when a thread that C has started calls an entry, unless its lane has `onRing`. */
  constructor(platform: Platform, memory: ProcessMemory, onStranger: (lane: Lane) => void) {
    this.platform = platform;
    this.memory = memory;
    this.stubs = assembleStubs((name) => platform.libc('dlsym', 0, name));
    this.isFirst =
      memory.map(CONTROL, REGION_BYTES, Protection.Read, MapFlag.Private | MapFlag.FixedIfFree) === CONTROL;
    platform.libc('mprotect', CONTROL, PAGE, Protection.ReadWrite);
    this.fillPage(CODE, (view) => new Uint8Array(view.buffer).set(this.stubs.finish()));
    this.current = new Int32Array(platform.view(CONTROL + Control.current, 8));
    this.resumeFiber = platform.bind(this.stub('resumeFiber'), false);
    this.resumeThread = platform.bind(this.stub('resumeThread'), true);
    this.releaseThread = platform.bind(this.stub('releaseThread'), true);

    const scratch = memory.allocate(8);
    if (platform.libc('pthread_key_create', CONTROL + Control.key, this.stub('threadExits')) | 0) this.exhausted();
    platform.libc('pthread_setspecific', memory.int32(CONTROL + Control.key), VM_THREAD);
    if (platform.libc('pipe2', scratch, O_CLOEXEC) | 0) this.exhausted();
    memory.setInt32(CONTROL + Control.bell, memory.int32(scratch + 4));
    // Each address is written at once, and so arrives whole.
    this.stopListening = platform.listen(memory.int32(scratch), (bytes) => {
      for (const address of new BigUint64Array(Uint8Array.from(bytes).buffer)) {
        const lane = this.threads.get(Number(address)) ?? this.adopt(Number(address));
        if (lane.onRing) lane.onRing();
        else onStranger(lane);
      }
    });
    memory.deallocate(scratch);
  }

  stub(label: string): number {
    return CODE + this.stubs.offsetOf(label);
  }

  /** The address of the function that tells the VM that number. */
  entry(number: number): number {
    const address = ENTRIES + number * ENTRY_BYTES;
    const page = address - (address % PAGE);
    this.fillPage(page, (view) => {
      for (let at = 0; at < PAGE; at += ENTRY_BYTES) {
        writeNumberedEntry(view, at, (page + at - ENTRIES) / ENTRY_BYTES, this.stub('entry') - page - at);
      }
    });
    return address;
  }

  /** Lets C do what has been set up. If this gives false C is still at it, and the lane will ring. */
  resume(lane: Lane): boolean {
    if (lane.isFiber) {
      this.current[0] = lane.address;
      this.current[1] = lane.address / 2 ** 32;
      this.resumeFiber();
      return true;
    }
    if (lane.isStarted) return this.resumeThread(lane.address) !== 0;
    this.start(lane);
    return false;
  }

  /** The one that {@link takeFiber} gives next, unless that has yet to be made. */
  get nextFiber(): Lane | undefined {
    const { idleFibers } = this;
    return idleFibers.length === 0 ? undefined : idleFibers[idleFibers.length - 1];
  }

  takeFiber(): Lane {
    return this.idleFibers.pop() ?? this.newFiber();
  }

  giveBack(fiber: Lane): void {
    this.idleFibers.push(fiber);
  }

  newThread(): Lane {
    const lane = this.adopt(this.platform.libc('calloc', 1, LaneRecord.SIZE));
    lane.isStarted = false;
    return lane;
  }

  /** Lets a thread that waits outside any call end. It frees its own record. */
  dismiss(lane: Lane): void {
    this.threads.delete(lane.address);
    lane.freeStack();
    lane.prepare(0);
    if (lane.isStarted) this.releaseThread(lane.address);
    else this.memory.free(lane.address);
  }

  /** A thread that calls an entry from now on waits for ever, as it does when HotSpot has ended. */
  close(): void {
    const { memory, platform } = this;
    const bell = memory.int32(CONTROL + Control.bell);
    memory.setInt32(CONTROL + Control.bell, -1);
    platform.libc('close', bell);
    this.stopListening();
    for (const stack of this.fiberStacks) platform.libc('munmap', stack, STACK_BYTES);
  }

  /** Writes a page of code, unless that has been done, perhaps by an earlier VM. */
  private fillPage(page: number, write: (view: DataView) => void): void {
    const { memory, platform } = this;
    if (memory.int32(page) !== 0) return;
    platform.libc('mprotect', page, PAGE, Protection.ReadWrite);
    write(new DataView(platform.view(page, PAGE)));
    if (platform.libc('mprotect', page, PAGE, Protection.ReadExecute) | 0) {
      throw langError('UnsatisfiedLinkError', 'the system does not let this process generate machine code');
    }
  }

  private adopt(address: number): Lane {
    const lane = new Lane(this, address);
    this.threads.set(address, lane);
    return lane;
  }

  /** Its record lies at the top of its stack, and under that what `switchStacks` pops. */
  private newFiber(): Lane {
    const { memory } = this;
    const stack = memory.map(0, STACK_BYTES, Protection.ReadWrite, MapFlag.Private);
    if (stack === -1) this.exhausted();
    this.fiberStacks.push(stack);
    this.platform.libc('mprotect', stack, GUARD_BYTES, Protection.None);
    const record = stack + STACK_BYTES - Math.ceil(LaneRecord.SIZE / 16) * 16;
    memory.setInt32(record + LaneRecord.isFiber, 1);
    memory.setPointer(record + LaneRecord.errnoAddress, this.platform.libc('__errno_location'));
    memory.setPointer(record - 8 - 8 * CALLEE_SAVED.indexOf(rbx), record);
    memory.setPointer(record - 8 - 8 * CALLEE_SAVED.indexOf(rbp), record);
    memory.setPointer(record + LaneRecord.stackPointer, record - 8 * CALLEE_SAVED.length);
    return new Lane(this, record);
  }

  private start(lane: Lane): void {
    const { memory, platform } = this;
    const attributes = memory.allocate(PTHREAD_ATTRIBUTES_BYTES + 8);
    memory.setInt32(lane.address + LaneRecord.state, LaneState.Unwatched);
    platform.libc('pthread_attr_init', attributes);
    platform.libc('pthread_attr_setstacksize', attributes, STACK_BYTES);
    platform.libc('pthread_attr_setdetachstate', attributes, PTHREAD_CREATE_DETACHED);
    const id = attributes + PTHREAD_ATTRIBUTES_BYTES;
    const error = platform.libc('pthread_create', id, attributes, this.stub('startThread'), lane.address) | 0;
    platform.libc('pthread_attr_destroy', attributes);
    memory.deallocate(attributes);
    if (error !== 0) this.exhausted();
    lane.isStarted = true;
  }

  private exhausted(): never {
    throw langError(
      'OutOfMemoryError',
      'unable to create native thread: possibly out of memory or process/resource limits reached',
    );
  }
}
