import { slotSize } from '@tazza/classfile';
import { langError, type Method, MethodRecord, type Task } from '@tazza/loader';
import { FrameRecord } from './frames/stack.ts';
import { Globals, SCRATCH } from './globals.ts';
import { CODE_SCALE } from './interfaces.ts';
import { BLOCKED, type LibraryClass, MethodTable, type NativeResult } from './method-table.ts';
import type { Runtime } from './runtime.ts';
import { type Argument, readSlot, type Value, writeSlot } from './values.ts';

/**
 * A native method. It is given the receiver, unless it is static, and then its arguments. It throws a `JavaError` or a
 * `Thrown`. A leaf returns its result, and no object moves while it runs. One that must call Java or wait returns a
 * task; objects may move at each `yield`, so it keeps them in handles.
 */
export type Native = (vm: Runtime, ...args: never[]) => NativeResult | Task<NativeResult>;

/** By class name, then by method name with its descriptor, or by the name alone to serve every descriptor. */
export type NativeTable = Readonly<Record<string, Readonly<Record<string, Native>>>>;

type Caller = (fp: number) => NativeResult | Task<NativeResult>;

// Natives are called often enough for the accessors of a stack to show. The running thread's registers are globals.
const [SP, FRAME] = [Globals.sp >>> 2, Globals.frame >>> 2];
const { method: FRAME_METHOD, pc: FRAME_PC, fp: FRAME_FP } = FrameRecord;
const { code: METHOD_CODE, resultBytes: METHOD_RESULT_BYTES } = MethodRecord;

const LEAF_FUEL = 16;
/** Compiled code gives a leaf at most this many bytes to work on. With more, the native may return a task. */
export const LONGEST_LEAF_RUN = 1 << 20;

function lookUp(tables: readonly (NativeTable | LibraryClass)[], method: Method): Native | undefined {
  const { holder, name, descriptor } = method;
  for (const table of tables) {
    if (!Object.hasOwn(table, holder.name)) continue;
    const methods = (table as NativeTable)[holder.name];
    const native = methods[name + descriptor] ?? (Object.hasOwn(methods, name) ? methods[name] : undefined);
    if (native) return native;
  }
  return undefined;
}

/** Binds native methods (JVMS 5.6) and calls them. */
export class NativeMethods {
  private readonly vm: Runtime;
  /** By the record of a method of the boot loader. */
  private readonly leaves = new Map<number, () => void>();
  private methodTable: MethodTable | undefined;

  constructor(vm: Runtime) {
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
  bind(method: Method, native: Native | undefined): void {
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
    const method = area.methodAt(u32[(frame + FRAME_METHOD) >>> 2]);
    const mark = thread.handles.length;
    try {
      const result = ((method.binding as Caller | undefined) ?? this.link(method))(u32[(frame + FRAME_FP) >>> 2]);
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
  runLeaf(record: number): void {
    this.vm.fuel.spend(LEAF_FUEL);
    (this.leaves.get(record) ?? this.linkLeaf(record))();
  }

  private linkLeaf(record: number): () => void {
    const { area, memory } = this.vm;
    const method = area.methodAt(record);
    const caller = this.callerOf(method, this.builtIn(method) as Native);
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
      u32[SP] = writeSlot(memory, u32[SP], method.returnType, result);
    }
    u32[(u32[FRAME] + FRAME_PC) >>> 2] = u32[(method.address + METHOD_CODE) >>> 2] + CODE_SCALE;
  }

  private builtIn(method: Method): Native | undefined {
    if (!method.holder.loader.isPermanent) return undefined;
    return (this.table.bodyOf(method)?.run as Native | undefined) ?? lookUp(this.vm.options.natives, method);
  }

  private link(method: Method): Caller {
    const native = this.builtIn(method) ?? this.vm.options.findNative?.(this.vm, method);
    if (!native) throw langError('UnsatisfiedLinkError', `'${method}'`);
    this.bind(method, native);
    return method.binding as Caller;
  }

  private callerOf(method: Method, native: Native): Caller {
    const { vm } = this;
    const { memory } = vm;
    const run = native as (vm: Runtime, ...args: Value[]) => ReturnType<Native>;
    const types = method.isStatic ? method.parameters : ['L', ...method.parameters];
    let size = 0;
    const offsets = types.map((type) => (size += 4 * slotSize(type)) - 4 * slotSize(type));
    const argument = (fp: number, index: number): Value => readSlot(memory, fp + offsets[index], types[index]);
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
