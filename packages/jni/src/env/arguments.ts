import type { ObjectReference } from '@tazza/heap-gc';
import { isReferenceType, type JavaClass, langError } from '@tazza/loader';
import type { Value } from '@tazza/runtime';
import { isFloat, narrow } from '../machine/coroutine.ts';
import { Frame } from '../machine/layout.ts';
import type { ProcessMemory } from '../machine/process-memory.ts';
import { Misuse } from '../misuse.ts';
import type { Environment } from './environment.ts';
import { decodeUtf8 } from './utf8.ts';

/** A `va_list` (System V ABI, 3.5.7). */
const VaList = { integerOffset: 0, floatOffset: 4, stack: 8, registers: 16 } as const;
const FLOATS_END = Frame.floats + 8 * 16;

/** Reads the arguments of a call from C, in order. */
export class Words {
  readonly memory: ProcessMemory;
  /** Where the registers are saved. */
  readonly frame: number;
  protected integerOffset: number = Frame.integers;
  protected floatOffset: number = Frame.floats;
  protected stack: number;

  constructor(memory: ProcessMemory, frame: number) {
    this.memory = memory;
    this.frame = frame;
    this.stack = frame + Frame.stackArguments;
  }

  pointer(): number {
    return this.memory.pointer(this.next(false));
  }

  /** Passes over an integer or a pointer. */
  skip(): void {
    this.next(false);
  }

  int(): number {
    return this.memory.int32(this.next(false));
  }

  /** A `const char *`, which may be null. */
  optionalText(): string | undefined {
    return textAt(this.memory, this.pointer());
  }

  /** The address of the next argument. */
  protected next(isFloat: boolean): number {
    if (isFloat && this.floatOffset < FLOATS_END) return this.frame + (this.floatOffset += 16) - 16;
    if (!isFloat && this.integerOffset < Frame.floats) return this.frame + (this.integerOffset += 8) - 8;
    return (this.stack += 8) - 8;
  }
}

export function textAt(memory: ProcessMemory, address: number): string | undefined {
  return address === 0 ? undefined : decodeUtf8(memory.cString(address));
}

export function primitiveAt(memory: ProcessMemory, address: number, type: string): Value {
  if (type === 'J') return memory.int64(address);
  if (type === 'D') return memory.float64(address);
  return type === 'F' ? memory.float32(address) : narrow(memory.int32(address), type);
}

/** The same, for a thread that Java knows. An object is valid until the next `yield`. */
export class Arguments extends Words {
  private readonly env: Environment;

  constructor(env: Environment, frame: number) {
    super(env.memory, frame);
    this.env = env;
  }

  text(): string {
    return this.optionalText() ?? '';
  }

  optionalObject(): ObjectReference {
    return this.env.resolve(this.pointer());
  }

  /** HotSpot mostly crashes on null. Here it is an exception, unless calls are checked. */
  object(): ObjectReference {
    const reference = this.pointer();
    const object = this.env.resolve(reference);
    if (object !== 0) return object;
    if (this.env.session.isChecked) throw new Misuse('Null object passed to JNI');
    const message = reference === 0 ? undefined : 'a JNI reference is no longer valid; -Xcheck:jni says more';
    throw langError('NullPointerException', message);
  }

  instanceOf(className: string, complaint: string): ObjectReference {
    const { vm, session } = this.env;
    const object = this.object();
    if (!vm.objects.isInstance(object, session.bootClass(className))) throw new Misuse(complaint);
    return object;
  }

  class(): JavaClass {
    return this.env.vm.mirrors.classOf(
      this.instanceOf('java/lang/Class', 'JNI received a class argument that is not a class'),
    );
  }

  value(type: string): Value {
    return this.valueAt(this.next(isFloat(type)), type);
  }

  /** The rest, where C has widened each `float` to a `double`. */
  variadic(types: readonly string[]): Value[] {
    return types.map((type) => (type === 'F' ? Math.fround(this.value('D') as number) : this.value(type)));
  }

  /** Those in the `va_list` that comes next. */
  list(types: readonly string[]): Value[] {
    const { memory } = this;
    const list = this.pointer();
    const rest = new Arguments(this.env, memory.pointer(list + VaList.registers));
    rest.integerOffset = memory.int32(list + VaList.integerOffset);
    rest.floatOffset = memory.int32(list + VaList.floatOffset);
    rest.stack = memory.pointer(list + VaList.stack);
    return rest.variadic(types);
  }

  /** Those in the array of `jvalue` that comes next. */
  array(types: readonly string[]): Value[] {
    const start = this.pointer();
    return types.map((type, i) => this.valueAt(start + i * 8, type));
  }

  private valueAt(address: number, type: string): Value {
    const { memory } = this;
    return isReferenceType(type) ? this.env.resolve(memory.pointer(address)) : primitiveAt(memory, address, type);
  }
}
