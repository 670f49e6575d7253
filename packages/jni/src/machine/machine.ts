import { langError } from '@tazza/loader';
import type { Mode } from '../mode.ts';
import type { Platform } from '../platform.ts';
import { type Assembler, rbx } from './assembler.ts';
import { startMigrating } from './migration.ts';
import { Coroutine } from './coroutine.ts';
import {
  CODE,
  CONTROL,
  Control,
  ENTRIES,
  ENTRY_BYTES,
  Futex,
  CoroutineRecord,
  CoroutineState,
  PAGE,
  REGION_BYTES,
  SIG_BLOCK,
  Syscall,
  VM_THREAD,
} from './layout.ts';
import { MapFlag, type ProcessMemory, Protection } from './process-memory.ts';
import { assembleStubs, CALLEE_SAVED, writeNumberedEntry } from './stubs.ts';

/** Of each of our coroutines. Pages cost nothing until they are touched. */
export const STACK_BYTES = 8 * 2 ** 20;
/** A fiber's thread waits on a stack of this size, which has room for a signal's handler. */
const CARRIER_BYTES = 16 * PAGE;
const O_CLOEXEC = 0x80000;
const [AT_HWCAP2, HWCAP2_FSGSBASE] = [26, 2];
const PTHREAD_ATTRIBUTES_BYTES = 64;

/** Installs the stubs, makes coroutines, and passes the turn to them. */
export class Machine {
  readonly platform: Platform;
  readonly memory: ProcessMemory;
  /** No VM of this process has run native code before. */
  readonly isFirst: boolean;
  /** Whether the VM's thread may run fibers. */
  readonly canLend: boolean;
  private readonly stubs: Assembler;
  private readonly current: Int32Array;
  private readonly resumeFiber: () => number;
  private readonly resumeThread: (coroutine: number) => number;
  private readonly releaseThread: (coroutine: number) => number;
  private readonly threads = new Map<number, Coroutine>();
  /** A `timespec`. */
  private readonly time: number;
  private readonly stopMigrating: (() => void) | undefined;
  private readonly stopListening: () => void;

  /** @param onUnattached is told when a thread that C has started calls an entry, unless its coroutine has `onRing`. */
  constructor(platform: Platform, memory: ProcessMemory, mode: Mode, onUnattached: (coroutine: Coroutine) => void) {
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
        const coroutine = this.threads.get(Number(address)) ?? this.adopt(Number(address));
        if (coroutine.onRing) coroutine.onRing();
        else onUnattached(coroutine);
      }
    });
    memory.deallocate(scratch);

    this.time = memory.allocate(16);
    platform.libc('pthread_sigmask', SIG_BLOCK, 0, CONTROL + Control.threadMask);
    const canSwitch = mode !== 'thread' && (platform.libc('getauxval', AT_HWCAP2) & HWCAP2_FSGSBASE) !== 0;
    if (canSwitch && mode === 'auto')
      this.stopMigrating = startMigrating(platform, memory, this.stub('migrationHandler'));
    this.canLend = mode === 'auto' ? this.stopMigrating !== undefined : canSwitch;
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

  /** Has the coroutine's thread do what has been set up. If this gives false C is still at it: wait, or unwatch it. */
  resume(coroutine: Coroutine): boolean {
    return this.resumeThread(coroutine.address) !== 0;
  }

  /** Has the VM's own thread do it, for as long as that holds nobody up. Gives a `FiberOutcome`. */
  lend(fiber: Coroutine): number {
    this.current[0] = fiber.address;
    this.current[1] = fiber.address / 2 ** 32;
    return this.resumeFiber();
  }

  /** Holds the VM's thread until the coroutine has answered, or for up to that long. Gives whether it has. */
  wait(coroutine: Coroutine, milliseconds: number): boolean {
    this.setTime(milliseconds);
    this.platform.libc(
      'syscall',
      Syscall.futex,
      coroutine.address + CoroutineRecord.state,
      Futex.wait,
      CoroutineState.Awaited,
      this.time,
    );
    return coroutine.state !== CoroutineState.Awaited;
  }

  /** The stack on which its thread waits follows its record, and starts with what `switchStacks` and a return pop. */
  newFiber(): Coroutine {
    const { memory, platform } = this;
    const record = platform.libc('malloc', CoroutineRecord.SIZE + CARRIER_BYTES);
    if (record === 0) this.exhausted();
    memory.buffer(record, CoroutineRecord.SIZE).fill(0);
    const returnAddress = record + CoroutineRecord.SIZE + CARRIER_BYTES - 8;
    memory.setPointer(returnAddress, this.stub('carry'));
    memory.setPointer(returnAddress - 8 - 8 * CALLEE_SAVED.indexOf(rbx), record);
    memory.setPointer(record + CoroutineRecord.stackPointer, returnAddress - 8 * CALLEE_SAVED.length);
    memory.setInt32(record + CoroutineRecord.isFiber, 1);
    memory.setInt32(record + CoroutineRecord.state, CoroutineState.Awaited);

    const attributes = memory.allocate(PTHREAD_ATTRIBUTES_BYTES);
    platform.libc('pthread_attr_init', attributes);
    platform.libc('pthread_attr_setstacksize', attributes, STACK_BYTES);
    const error =
      platform.libc('pthread_create', record + CoroutineRecord.thread, attributes, this.stub('startThread'), record) |
      0;
    platform.libc('pthread_attr_destroy', attributes);
    memory.deallocate(attributes);
    if (error !== 0) {
      memory.free(record);
      this.exhausted();
    }
    const fiber = this.adopt(record);
    while (!this.wait(fiber, 1000));
    return fiber;
  }

  /**
   * Lets a thread that waits outside any call end. It frees its own record. With `milliseconds`, this waits that long for
   * a fiber's thread to have run the destructors of libraries, and gives whether it has.
   */
  dismiss(coroutine: Coroutine, milliseconds?: number): boolean {
    const { platform } = this;
    const thread = coroutine.read(CoroutineRecord.thread, 'P') as number;
    this.threads.delete(coroutine.address);
    coroutine.freeStack();
    coroutine.prepare(0);
    this.releaseThread(coroutine.address);
    if (!coroutine.isFiber) return false;
    this.setTime(Date.now() + (milliseconds ?? 0));
    if (milliseconds && (platform.libc('pthread_timedjoin_np', thread, 0, this.time) | 0) === 0) return true;
    platform.libc('pthread_detach', thread);
    return false;
  }

  /** A thread that calls an entry from now on waits for ever, as it does when HotSpot has ended. This calls no C. */
  stopAnswering(): void {
    this.memory.setInt32(CONTROL + Control.bell, -1);
    this.stopListening();
  }

  close(): void {
    const bell = this.memory.int32(CONTROL + Control.bell);
    this.stopAnswering();
    this.platform.libc('close', bell);
    this.stopMigrating?.();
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

  private adopt(address: number): Coroutine {
    const coroutine = new Coroutine(this.platform, this.memory, address);
    this.threads.set(address, coroutine);
    return coroutine;
  }

  private setTime(milliseconds: number): void {
    this.memory.setPointer(this.time, Math.floor(milliseconds / 1000));
    this.memory.setPointer(this.time + 8, (milliseconds % 1000) * 1e6);
  }

  private exhausted(): never {
    throw langError(
      'OutOfMemoryError',
      'unable to create native thread: possibly out of memory or process/resource limits reached',
    );
  }
}
