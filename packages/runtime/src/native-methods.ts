import { slotSize } from '@tazza/classfile';
import type { Address, Memory, RecordAddress } from '@tazza/heap-gc';
import { langError, type Method, type MethodArea, MethodRecord, type Task } from '@tazza/loader';
import { CODE_SCALE } from './frames/prepared-code.ts';
import { FrameRecord } from './frames/stack.ts';
import { Globals, SCRATCH } from './globals.ts';
import type { Handles } from './heap/handles.ts';
import { type LibraryClass, MethodTable, type NativeResult } from './method-table.ts';
import { BLOCKED } from './requests.ts';
import type { Tasks } from './tasks.ts';
import type { Fuel } from './threads/fuel.ts';
import type { JavaThread } from './threads/thread.ts';
import { type Argument, readSlot, type Value, writeSlot } from './values.ts';

/**
 * A native method. It is given the receiver, unless it is static, and then its arguments. It throws a `JavaError` or a
 * `Thrown`. A leaf returns its result, and no object moves while it runs. One that must call Java or wait returns a
 * task; objects may move at each `yield`, so it keeps them in handles.
 */
export type NativeOf<Vm> = (vm: Vm, ...args: never[]) => NativeResult | Task<NativeResult>;

/** By class name, then by method name with its descriptor, or by the name alone to serve every descriptor. */
export type NativeTableOf<Vm> = Readonly<Record<string, Readonly<Record<string, NativeOf<Vm>>>>>;

/** Where a VM's native methods come from. */
export interface NativeSources<Vm> {
  /** The library methods that the VM supplies. Earlier ones win. */
  readonly natives: readonly (NativeTableOf<Vm> | LibraryClass)[];
  /** Asked for a native method that no table has. */
  readonly findNative?: (vm: Vm, method: Method) => NativeOf<Vm> | undefined;
}

/** What this file needs of the VM. The natives themselves are handed all of it. */
interface Parts<Vm> {
  readonly memory: Memory;
  readonly area: MethodArea;
  readonly handles: Handles;
  readonly thread: JavaThread;
  readonly tasks: Tasks;
  readonly fuel: Fuel;
  readonly options: NativeSources<Vm>;
}

type Caller = (fp: Address) => NativeResult | Task<NativeResult>;

// Natives are called often enough for the accessors of a stack to show. The running thread's registers are globals.
const [SP, FRAME] = [Globals.sp >>> 2, Globals.frame >>> 2];
const { method: FRAME_METHOD, pc: FRAME_PC, fp: FRAME_FP } = FrameRecord;
const { code: METHOD_CODE, resultBytes: METHOD_RESULT_BYTES } = MethodRecord;

const LEAF_FUEL = 16;
/** Compiled code gives a leaf at most this many bytes to work on. With more, the native may return a task. */
export const LONGEST_LEAF_RUN = 1 << 20;

function lookUp<Vm>(tables: readonly (NativeTableOf<Vm> | LibraryClass)[], method: Method): NativeOf<Vm> | undefined {
  const { holder, name, descriptor } = method;
  for (const table of tables) {
    if (!Object.hasOwn(table, holder.name)) continue;
    const methods = (table as NativeTableOf<Vm>)[holder.name];
    const native = methods[name + descriptor] ?? (Object.hasOwn(methods, name) ? methods[name] : undefined);
    if (native) return native;
  }
  return undefined;
}

/** Binds native methods (JVMS 5.6) and calls them. */
export class NativeMethods<Vm extends Parts<Vm>> {
  private readonly vm: Vm;
  /** By the record of a method of the boot loader. */
  private readonly leaves = new Map<RecordAddress, () => void>();
  private methodTable: MethodTable | undefined;

  constructor(vm: Vm) {
    this.vm = vm;
  }

  /** What is declared. */
  get table(): MethodTable {
    return (this.methodTable ??= new MethodTable(
      this.vm.options.natives.filter((t) => 'names' in t) as LibraryClass[],
    ));
  }

  /** Whether TypeScript runs in place of the method's bytecode. */
  isReplaced(method: Method): boolean {
    return this.table.bodyOf(method) !== undefined;
  }

  /** Overrides any earlier binding. Undefined unbinds. */
  bind(method: Method, native: NativeOf<Vm> | undefined): void {
    method.binding = native && this.callerOf(method, native);
  }

  /**
   * Runs the native method of the top frame, as `tasks.serve` would. Once it has a result, that is on the frame's stack
   * and the pc past it.
   */
  run(): void {
    const { thread, tasks, handles, area, memory } = this.vm;
    const { u32 } = memory;
    const frame = u32[FRAME];
    const method = area.methodAt(u32[(frame + FRAME_METHOD) >>> 2] as RecordAddress);
    const mark = thread.handles.length;
    try {
      const result = ((method.binding as Caller | undefined) ?? this.link(method))(
        u32[(frame + FRAME_FP) >>> 2] as Address,
      );
      if (typeof result === 'object') {
        this.start(method, result, mark);
      } else {
        if (thread.handles.length > mark) handles.release(thread, mark);
        this.finish(method, result);
      }
    } catch (error) {
      tasks.raise(error, mark);
    }
    tasks.settle();
  }

  /** Runs a built-in native that cannot throw, wait or call Java, with no frame. Its arguments and result are at `SCRATCH`. */
  runLeaf(record: RecordAddress): void {
    this.vm.fuel.spend(LEAF_FUEL);
    (this.leaves.get(record) ?? this.linkLeaf(record))();
  }

  private linkLeaf(record: RecordAddress): () => void {
    const { area, memory } = this.vm;
    const method = area.methodAt(record);
    const caller = this.callerOf(method, this.builtIn(method) as NativeOf<Vm>);
    const { returnType } = method;
    const leaf = (): void => void writeSlot(memory, SCRATCH, returnType, caller(SCRATCH) as Argument);
    this.leaves.set(record, leaf);
    return leaf;
  }

  private start(method: Method, task: Task<NativeResult>, mark: number): void {
    this.vm.tasks.start(task, (value) => this.finish(method, value), undefined, mark);
  }

  private finish(method: Method, result: NativeResult): void {
    if (result === BLOCKED) return;
    const { memory } = this.vm;
    const { u32 } = memory;
    if (u32[(method.address + METHOD_RESULT_BYTES) >>> 2] !== 0) {
      if (result === undefined) throw new Error(`the native ${method.key} gave no result`);
      u32[SP] = writeSlot(memory, u32[SP] as Address, method.returnType, result);
    }
    u32[(u32[FRAME] + FRAME_PC) >>> 2] = u32[(method.address + METHOD_CODE) >>> 2] + CODE_SCALE;
  }

  private builtIn(method: Method): NativeOf<Vm> | undefined {
    if (!method.holder.loader.isPermanent) return undefined;
    return (this.table.bodyOf(method)?.run as NativeOf<Vm> | undefined) ?? lookUp(this.vm.options.natives, method);
  }

  private link(method: Method): Caller {
    const native = this.builtIn(method) ?? this.vm.options.findNative?.(this.vm, method);
    if (!native) throw langError('UnsatisfiedLinkError', `'${method}'`);
    this.bind(method, native);
    return method.binding as Caller;
  }

  private callerOf(method: Method, native: NativeOf<Vm>): Caller {
    const { vm } = this;
    const { memory } = vm;
    const run = native as (vm: Vm, ...args: Value[]) => ReturnType<NativeOf<Vm>>;
    const types = method.isStatic ? method.parameters : ['L', ...method.parameters];
    let size = 0;
    const offsets = types.map((type) => (size += 4 * slotSize(type)) - 4 * slotSize(type));
    const argument = (fp: Address, index: number): Value =>
      readSlot(memory, (fp + offsets[index]) as Address, types[index]);
    switch (types.length) {
      case 0:
        return () => run(vm);
      case 1:
        return (fp) => run(vm, argument(fp, 0));
      case 2:
        return (fp) => run(vm, argument(fp, 0), argument(fp, 1));
      case 3:
        return (fp) => run(vm, argument(fp, 0), argument(fp, 1), argument(fp, 2));
      case 4:
        return (fp) => run(vm, argument(fp, 0), argument(fp, 1), argument(fp, 2), argument(fp, 3));
      default:
        return (fp) => run(vm, ...types.map((_, index) => argument(fp, index)));
    }
  }
}
