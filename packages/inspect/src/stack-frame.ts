import { Access, type LocalVariable } from '@tazza/classfile';
import { type Address, type ObjectReference, offsetBy } from '@tazza/heap-gc';
import { isReferenceType, type Method, MethodRecord } from '@tazza/loader';
import {
  argumentTypes,
  CODE_SCALE,
  type LogicalThread,
  MethodKind,
  readSlot,
  type Runtime,
  SlotType,
  type StackedFrame,
  typeLetter,
  writeSlot,
} from '@tazza/runtime';
import { check } from './checks.ts';
import { InspectionError } from './errors.ts';
import { checkValue, type JavaValue, type Values } from './values.ts';

/** A local variable or an operand. `none` is also the upper half of a `long` or a `double`. */
export type Slot = JavaValue | { readonly type: 'none' } | { readonly type: 'returnAddress'; readonly bci: number };

export interface Variable extends LocalVariable {
  readonly value: JavaValue;
}

export interface FrameHandler {
  readonly start: number;
  readonly end: number;
  readonly handler: number;
  /** Undefined for `finally`. */
  readonly catchType: string | undefined;
  /** Whether it covers the frame's instruction. */
  readonly isActive: boolean;
}

/** By {@link SlotType}. */
const DESCRIPTORS = ['', 'I', 'J', 'F', 'D', 'Ljava/lang/Object;'];

/** Whether TypeScript or a library runs it, which a few methods with bytecode are too. */
export function runsNatively(method: Method): boolean {
  return method.isNative || (method.word(MethodRecord.kind) & MethodKind.Native) !== 0;
}

type Parts = Pick<Runtime, 'collector' | 'engine' | 'memory' | 'objects'>;

/** A frame (JVMS 2.6) of a thread that is not running. It is valid until the thread leaves the frame's instruction. */
export class StackFrame {
  readonly method: Method;
  /** The instruction that is next or in progress; -1 in a native method. */
  readonly bci: number;
  /** How far its record lies from its thread's bottom, which does not change when the stack moves. */
  readonly depth: number;
  /** False while it is in its prologue, where a synchronized method has yet to enter its monitor. */
  readonly hasBegun: boolean;
  private readonly vm: Parts;
  private readonly values: Values;
  private readonly thread: () => LogicalThread;

  constructor(vm: Parts, values: Values, thread: () => LogicalThread, { method, bci, depth }: StackedFrame) {
    this.vm = vm;
    this.values = values;
    this.thread = thread;
    this.depth = depth;
    this.method = method;
    this.bci = this.isNative ? -1 : Math.max(bci, 0);
    this.hasBegun = bci >= 0;
  }

  get isNative(): boolean {
    return runsNatively(this.method);
  }

  /** How many times it has entered a monitor and not left it. Of locking that is not structured, none is counted. */
  get monitorCount(): number {
    const { method, bci } = this;
    if (!this.hasBegun) return 0;
    const isCounted = bci >= 0 && (method.word(MethodRecord.kind) & MethodKind.ChecksMonitors) === 0;
    return Number(method.is(Access.Synchronized)) + (isCounted ? this.vm.engine.monitorDepth(method, bci) : 0);
  }

  /** -1 if the class does not say. */
  get line(): number {
    return this.isNative ? -1 : (this.method.code?.lineNumberAt(this.bci) ?? -1);
  }

  /** The id of `this`, or 0. */
  get receiver(): number {
    const [first] = this.method.isStatic ? [] : this.locals();
    return first?.type === 'L' ? first.id : 0;
  }

  /** Where it lies at present. Stacks move, and so do the frames of an unmounted virtual thread. */
  private get place(): StackedFrame {
    const frame = this.thread().frameAt(this.depth);
    if (!frame) throw new InspectionError('opaque frame', `the thread has left ${this.method}`);
    return frame;
  }

  private get localCount(): number {
    return this.method.word(MethodRecord.localBytes) / 4;
  }

  locals(): Slot[] {
    const [types, { fp }] = [this.types(), this.place];
    return Array.from({ length: this.localCount }, (_, slot) => this.slotAt(fp, slot, types[slot] ?? SlotType.None));
  }

  /** From the bottom. A call in progress has taken its arguments. */
  operands(): Slot[] {
    const { localCount, place } = this;
    return this.types().flatMap((type, slot) => (slot < localCount ? [] : [this.slotAt(place.fp, slot, type)]));
  }

  /** The named variables that are in scope, if the class was compiled with `-g`. */
  variables(): Variable[] {
    const [types, { fp }] = [this.types(), this.place];
    return this.inScope()
      .filter(({ slot, descriptor }) => types[slot] === slotTypeOf(descriptor))
      .map((variable) => ({ ...variable, value: this.read(fp, variable.slot, variable.descriptor) }));
  }

  handlers(): FrameHandler[] {
    const { bci, method } = this;
    return (method.code?.handlers ?? []).map(({ start, end, handler, catchType }) => ({
      start,
      end,
      handler,
      catchType: catchType === 0 ? undefined : method.holder.file.pool.className(catchType),
      isActive: bci >= start && bci < end,
    }));
  }

  /** Only the first letter of the descriptor counts. */
  getLocal(slot: number, descriptor: string): JavaValue {
    this.checkSlot(slot, descriptor);
    return this.read(this.place.fp, slot, descriptor[0]);
  }

  setLocal(slot: number, value: JavaValue): void {
    checkValue(value);
    this.checkSlot(slot, value.type);
    if (!this.thread().thread) throw new InspectionError('opaque frame', `the thread of ${this.method} is not mounted`);
    const descriptor = value.type === 'L' ? this.declaredType(slot) : value.type;
    const raw = this.values.unwrap(value, descriptor, this.method.holder.loader);
    writeSlot(this.vm.memory, offsetBy(this.place.fp, slot * 4), descriptor, raw);
  }

  /** The {@link SlotType}s of the variables and operands that the frame holds. */
  types(): number[] {
    const { method, fp, limit, bci } = this.place;
    if (bci < 0 || this.isNative) return argumentTypes(method);
    // In a subroutine each caller has a state of its own, which its return addresses tell from the others.
    const code = method.word(MethodRecord.code);
    const returns = (state: number[]): number => state.filter((type) => type < 0).length;
    const fits = (type: number, slot: number): boolean =>
      type >= 0 || this.vm.memory.u32[(fp >>> 2) + slot] === code - type * CODE_SCALE;
    const states = this.vm.collector.referenceMaps.typesOf(method).at(bci);
    const state = states.sort((a, b) => returns(b) - returns(a)).find((other) => other.every(fits));
    return (state ?? []).slice(0, (limit - fp) / 4);
  }

  private inScope(): LocalVariable[] {
    const { bci } = this;
    return (this.method.code?.localVariables ?? []).filter(({ start, length }) => bci >= start && bci < start + length);
  }

  /** With no table of variables, a new object must be of the class of the old one. Only that is known to be safe. */
  private declaredType(slot: number): string {
    const named = this.inScope().find((variable) => variable.slot === slot && isReferenceType(variable.descriptor));
    if (named) return named.descriptor;
    const { isStatic, holder, parameters } = this.method;
    const types = [...(isStatic ? [] : [holder.descriptor]), ...parameters];
    const parameter = types.flatMap((type) => (type === 'J' || type === 'D' ? [type, ''] : [type]))[slot];
    if (parameter !== undefined && isReferenceType(parameter)) return parameter;
    const old = this.vm.memory.u32[(this.place.fp >>> 2) + slot] as ObjectReference;
    return old === 0 ? 'Ljava/lang/Void;' : this.vm.objects.classOf(old).descriptor;
  }

  private checkSlot(slot: number, descriptor: string): void {
    check(Number.isInteger(slot), 'slot', 'the index of a local variable');
    check(typeof descriptor === 'string', 'descriptor', "a string, such as 'I'");
    if (this.isNative) throw new InspectionError('opaque frame', `${this.method} is native`);
    const type = slot >= 0 && slot < this.localCount ? this.types()[slot] : undefined;
    if (!type) throw new InspectionError('no such slot', `local variable ${slot} of ${this.method} has no value`);
    if (type !== slotTypeOf(descriptor))
      throw new InspectionError('wrong type', `local variable ${slot} of ${this.method} is no ${descriptor}`);
  }

  private slotAt(fp: Address, slot: number, type: number): Slot {
    if (type < 0) return { type: 'returnAddress', bci: -type };
    return type === SlotType.None ? { type: 'none' } : this.read(fp, slot, DESCRIPTORS[type]);
  }

  private read(fp: Address, slot: number, descriptor: string): JavaValue {
    return this.values.wrap(descriptor, readSlot(this.vm.memory, offsetBy(fp, slot * 4), descriptor));
  }
}

function slotTypeOf(descriptor: string): number | undefined {
  return SlotType[typeLetter(descriptor) as keyof typeof SlotType];
}
