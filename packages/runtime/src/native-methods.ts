import { slotSize } from '@tazza/classfile';
import { langError, type Method, MethodRecord, type Task } from '@tazza/loader';
import { CODE_SCALE } from './interfaces.ts';
import type { Runtime } from './runtime.ts';
import { type Argument, readSlot, type Value, writeSlot } from './values.ts';

/** What a restartable native returns once it has blocked its thread. It runs again when the thread wakes. */
export const BLOCKED = Symbol('blocked');
export type Blocked = typeof BLOCKED;

export type NativeResult = Argument | Blocked | undefined | void;

/**
 * A native method. It is given the receiver, unless it is static, and then its arguments. It throws a `JavaError` or a
 * `Thrown`. A leaf returns its result, and no object moves while it runs. One that must call Java or wait returns a
 * task; objects may move at each `yield`, so it keeps them in handles.
 */
export type Native = (vm: Runtime, ...args: never[]) => NativeResult | Task<NativeResult>;

/** By class name, then by method name with its descriptor, or by the name alone to serve every descriptor. */
export type NativeTable = Readonly<Record<string, Readonly<Record<string, Native>>>>;

type Caller = (fp: number) => NativeResult | Task<NativeResult>;

function lookUp(tables: readonly NativeTable[], { holder, name, descriptor }: Method): Native | undefined {
  for (const table of tables) {
    if (!Object.hasOwn(table, holder.name)) continue;
    const methods = table[holder.name];
    const native = methods[name + descriptor] ?? (Object.hasOwn(methods, name) ? methods[name] : undefined);
    if (native) return native;
  }
  return undefined;
}

/** Binds native methods (JVMS 5.6) and calls them. */
export class NativeMethods {
  private readonly vm: Runtime;
  private readonly callers = new WeakMap<Method, Caller>();

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  /** Whether TypeScript runs in place of the method's bytecode. */
  isReplaced(method: Method): boolean {
    return method.holder.loader.isPermanent && lookUp(this.vm.options.replacements, method) !== undefined;
  }

  /** Overrides any earlier binding. Undefined unbinds. */
  bind(method: Method, native: Native | undefined): void {
    if (native) this.callers.set(method, this.callerOf(method, native));
    else this.callers.delete(method);
  }

  /** Runs the native method of the top frame. Once it has a result, that is on the frame's stack and the pc past it. */
  run(): void {
    const { thread, tasks, handles } = this.vm;
    const { stack } = thread;
    const method = stack.methodOf(stack.top) as Method;
    const mark = thread.handles.length;
    const result = (this.callers.get(method) ?? this.link(method))(stack.fpOf(stack.top));
    if (typeof result === 'object') {
      tasks.start(result, (value) => this.finish(method, value), undefined, mark);
    } else {
      handles.release(thread, mark);
      this.finish(method, result);
    }
  }

  private finish(method: Method, result: NativeResult): void {
    if (result === BLOCKED) return;
    if (result === undefined && method.returnType !== 'V') throw new Error(`the native ${method.key} gave no result`);
    const { stack } = this.vm.thread;
    stack.sp = writeSlot(this.vm.memory, stack.sp, method.returnType, result as Argument);
    stack.jump(method.word(MethodRecord.code) + CODE_SCALE);
  }

  private link(method: Method): Caller {
    const { natives, replacements, findNative } = this.vm.options;
    const builtIn = method.holder.loader.isPermanent
      ? lookUp(method.isNative ? natives : replacements, method)
      : undefined;
    const native = builtIn ?? findNative?.(this.vm, method);
    if (!native) throw langError('UnsatisfiedLinkError', `'${method}'`);
    this.bind(method, native);
    return this.callers.get(method) as Caller;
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
      default:
        return (fp) => run(vm, ...types.map((_, index) => argument(fp, index)));
    }
  }
}
