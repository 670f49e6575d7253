import { Opcode, Tag } from '@tazza/classfile';
import type { Frame } from '../frame.ts';
import type { Locals } from '../locals.ts';
import type { MethodContext } from '../method-context.ts';
import { pushed, type Stack } from '../operand-stack.ts';
import { isSecondHalf, slotsOf, TOP, uninitialized, UNINITIALIZED_THIS, type Type } from '../types.ts';
import { UnreadableStackMap } from '../verify-error.ts';

// The first frame type of each kind (JVMS 4.7.4).
const SAME_LOCALS_1_STACK_ITEM = 64;
const RESERVED = 128;
const SAME_LOCALS_1_STACK_ITEM_EXTENDED = 247;
const SAME_EXTENDED = 251;
const FULL = 255;

const ITEM_OBJECT = 7;
const ITEM_UNINITIALIZED = 8;

/** The frames that a method's StackMapTable declares, by offset. `lengths` marks where instructions start. */
export function readStackMapTable(context: MethodContext, lengths: Uint16Array, initial: Frame): Map<number, Frame> {
  const table = context.code.attribute('StackMapTable');
  if (!table || table.length === 0) return new Map();
  return new StackMapReader(context, table, lengths, initial.locals).readFrames();
}

class StackMapReader {
  private readonly context: MethodContext;
  private readonly table: Uint8Array;
  private readonly lengths: Uint16Array;
  private position = 0;
  /** The locals of the previous frame, as a tree, and as a list that knows its length. */
  private locals: Locals;
  private slots: Type[];
  /** The first slot that holds `uninitializedThis`, or -1. */
  private firstThis: number;

  constructor(context: MethodContext, table: Uint8Array, lengths: Uint16Array, locals: Locals) {
    this.context = context;
    this.table = table;
    this.lengths = lengths;
    this.locals = locals;
    this.slots = [...context.argumentSlots];
    this.firstThis = this.slots.indexOf(UNINITIALIZED_THIS);
  }

  readFrames(): Map<number, Frame> {
    const frames = new Map<number, Frame>();
    const count = this.u2();
    if (count === 0) return frames;
    for (let bci = -1; this.position < this.table.length;) {
      if (frames.size === count) this.malformed('wrong attribute size');
      const kind = this.u1();
      bci += 1 + (kind < RESERVED ? kind % SAME_LOCALS_1_STACK_ITEM : this.u2());
      const stack = this.readChanges(kind).reduce<Stack>(pushed, undefined);
      if (!this.lengths[bci]) {
        this.context.fail('StackMapTable error: bad offset', `No instruction starts at ${bci}, which has a frame.`);
      }
      frames.set(bci, { locals: this.locals, stack, thisUninitialized: this.firstThis >= 0 });
    }
    if (frames.size < count) this.malformed('wrong attribute size');
    return frames;
  }

  /** Updates the locals, and returns the slots of the stack. */
  private readChanges(kind: number): Type[] {
    const { maxStack, maxLocals } = this.context.code;
    if (kind < SAME_LOCALS_1_STACK_ITEM) return [];
    if (kind < RESERVED || kind === SAME_LOCALS_1_STACK_ITEM_EXTENDED) return this.readSlots(1, maxStack);
    if (kind < SAME_LOCALS_1_STACK_ITEM_EXTENDED) this.malformed('reserved frame type');
    if (kind === FULL) {
      this.slots = this.readSlots(this.u2(), maxLocals);
      this.locals = this.context.tree.from(this.slots);
      this.firstThis = this.slots.indexOf(UNINITIALIZED_THIS);
      return this.readSlots(this.u2(), maxStack);
    }
    if (kind > SAME_EXTENDED) this.append(this.readSlots(kind - SAME_EXTENDED, maxLocals - this.slots.length));
    else for (let left = SAME_EXTENDED - kind; left > 0; left--) this.chop();
    return [];
  }

  private append(types: readonly Type[]): void {
    for (const type of types) {
      if (type === UNINITIALIZED_THIS && this.firstThis < 0) this.firstThis = this.slots.length;
      this.locals = this.context.tree.set(this.locals, this.slots.length, type);
      this.slots.push(type);
    }
  }

  private chop(): void {
    const type = this.slots.pop() ?? this.misfit('bad type array size');
    this.locals = this.context.tree.set(this.locals, this.slots.length, TOP);
    if (this.firstThis === this.slots.length) this.firstThis = -1;
    if (isSecondHalf(type)) this.chop();
  }

  private readSlots(count: number, room: number): Type[] {
    const values: Type[] = [];
    while (values.length < count) values.push(this.readType());
    const slots = slotsOf(values);
    if (slots.length > room) this.misfit('bad type array size');
    return slots;
  }

  private readType(): Type {
    const { owner, bytecode } = this.context;
    const tag = this.u1();
    if (tag < ITEM_OBJECT) return tag;
    if (tag > ITEM_UNINITIALIZED) this.malformed('bad verification type');
    const operand = this.u2();
    if (tag === ITEM_OBJECT) {
      return owner.file.pool.tag(operand) === Tag.Class ? owner.classAt(operand) : this.malformed('bad class index');
    }
    if (!this.lengths[operand] || bytecode[operand] !== Opcode.new) this.misfit('bad offset for Uninitialized');
    return uninitialized(operand);
  }

  private u1(): number {
    return this.table[this.position++] ?? this.malformed('access beyond the end of attribute');
  }

  private u2(): number {
    return (this.u1() << 8) | this.u1();
  }

  private malformed(fault: string): never {
    throw new UnreadableStackMap(`StackMapTable format error: ${fault}`, 'java/lang/ClassFormatError');
  }

  private misfit(fault: string): never {
    this.context.failFormat(`StackMapTable format error: ${fault}`);
  }
}
