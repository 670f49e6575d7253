// What each instruction does to the types in a frame. Whether its operands suit it is left to the verifier.

import { u2 } from '../../bytes.ts';
import type { ConstantPool } from '../../constant-pool.ts';
import { ARRAY_TYPES, Tag } from '../../constants.ts';
import { parameterSlots, parseMethodDescriptor, slotSize } from '../../descriptors.ts';
import { type LocalAccess, localAccess } from '../../instructions.ts';
import { OPCODES } from '../../opcode-table.ts';
import { Opcode } from '../../opcode.ts';
import { RewriteError } from '../errors.ts';
import {
  arrayOf,
  componentOf,
  type Frame,
  isWide,
  NULL,
  TOP,
  type Type,
  typeOfDescriptor,
  UNINITIALIZED,
  UNINITIALIZED_THIS,
} from './types.ts';

export interface TypedCode {
  className: string;
  bytecode: Uint8Array;
  pool: ConstantPool;
}

/** From `pop` to `swap`: how many slots it takes, then which of those it puts back, the deepest being 0. */
const SHUFFLES = [
  [1],
  [2],
  [1, 0, 0],
  [2, 1, 0, 1],
  [3, 2, 0, 1, 2],
  [2, 0, 1, 0, 1],
  [3, 1, 2, 0, 1, 2],
  [4, 2, 3, 0, 1, 2, 3],
  [2, 1, 0],
];

const CONSTANT_TYPES: Readonly<Record<number, string>> = {
  [Tag.Integer]: 'I',
  [Tag.Float]: 'F',
  [Tag.Long]: 'J',
  [Tag.Double]: 'D',
  [Tag.Class]: 'Ljava/lang/Class;',
  [Tag.String]: 'Ljava/lang/String;',
  [Tag.MethodHandle]: 'Ljava/lang/invoke/MethodHandle;',
  [Tag.MethodType]: 'Ljava/lang/invoke/MethodType;',
};

/** The frame as it runs through straight code. */
export class RunningFrame implements Frame {
  locals: Type[];
  stack: Type[];
  /** Counts the changes to `locals`. */
  stores = 0;
  private readonly code: TypedCode;
  private bci = 0;

  constructor(code: TypedCode, { locals, stack }: Frame) {
    this.code = code;
    this.locals = [...locals];
    this.stack = [...stack];
  }

  execute(bci: number): void {
    const { bytecode, pool } = this.code;
    const opcode = bytecode[bci];
    const index = opcode === Opcode.ldc ? bytecode[bci + 1] : u2(bytecode, bci + 1);
    const local = localAccess(bytecode, bci);
    this.bci = bci;
    if (local) return this.access(local);
    if (opcode >= Opcode.pop && opcode <= Opcode.swap) return this.shuffle(SHUFFLES[opcode - Opcode.pop]);
    if (opcode >= Opcode.getstatic && opcode <= Opcode.putfield) return this.accessField(opcode, index);
    if (opcode >= Opcode.invokevirtual && opcode <= Opcode.invokedynamic) return this.invoke(opcode, index);
    switch (opcode) {
      case Opcode.ldc:
      case Opcode.ldc_w:
      case Opcode.ldc2_w:
        return this.push(CONSTANT_TYPES[pool.tag(index)] ?? pool.dynamic(index).descriptor);
      case Opcode.aconst_null:
        return this.replace(0, NULL);
      case Opcode.aaload:
        return this.replace(2, componentOf(this.stack[this.stack.length - 2]) ?? NULL);
      case Opcode.jsr:
      case Opcode.jsr_w:
        return this.replace(0, TOP);
      case Opcode.new:
        return this.replace(0, UNINITIALIZED + bci);
      case Opcode.newarray:
        return this.replace(1, `[${ARRAY_TYPES[bytecode[bci + 1]]}`);
      case Opcode.anewarray:
        return this.replace(1, arrayOf(pool.className(index)));
      case Opcode.multianewarray:
        return this.replace(bytecode[bci + 3], pool.className(index));
      case Opcode.checkcast:
        return this.replace(1, pool.className(index));
    }
    const { pops = '', pushes } = OPCODES[opcode];
    for (const letter of pops) this.pop(slotSize(letter));
    if (pushes) this.push(pushes);
  }

  private pop(slots: number): Type[] {
    if (slots > this.stack.length) {
      const { mnemonic } = OPCODES[this.code.bytecode[this.bci]];
      throw new RewriteError(`the ${mnemonic} at ${this.bci} takes more than the operand stack holds`);
    }
    return this.stack.splice(this.stack.length - slots);
  }

  private push(descriptor: string): void {
    if (descriptor === 'V') return;
    const type = typeOfDescriptor(descriptor);
    this.stack.push(type);
    if (isWide(type)) this.stack.push(TOP);
  }

  private replace(slots: number, type: Type): void {
    this.pop(slots);
    this.stack.push(type);
  }

  private shuffle([count, ...order]: readonly number[]): void {
    const taken = this.pop(count);
    for (const index of order) this.stack.push(taken[index]);
  }

  private access({ kind, slot, type }: LocalAccess): void {
    const { locals } = this;
    if (kind === 'load' && type === 'A') this.stack.push(locals[slot] ?? TOP);
    else if (kind === 'load') this.push(type);
    if (kind !== 'store') return;
    while (locals.length < slot) locals.push(TOP);
    // Half of a long or a double is no value.
    if (isWide(locals[slot - 1])) locals[slot - 1] = TOP;
    this.pop(slotSize(type)).forEach((value, index) => (locals[slot + index] = value));
    this.stores++;
  }

  private accessField(opcode: number, index: number): void {
    const { descriptor } = this.code.pool.memberRef(index);
    const isPut = opcode === Opcode.putstatic || opcode === Opcode.putfield;
    this.pop((isPut ? slotSize(descriptor) : 0) + (opcode >= Opcode.getfield ? 1 : 0));
    if (!isPut) this.push(descriptor);
  }

  private invoke(opcode: number, index: number): void {
    const { pool } = this.code;
    const { name, descriptor } = opcode === Opcode.invokedynamic ? pool.dynamic(index) : pool.memberRef(index);
    const hasReceiver = opcode !== Opcode.invokestatic && opcode !== Opcode.invokedynamic;
    const [receiver] = this.pop(parameterSlots(descriptor) + (hasReceiver ? 1 : 0));
    if (name === '<init>' && typeof receiver === 'number') this.initialize(receiver);
    this.push(parseMethodDescriptor(descriptor).returnType);
  }

  /** A constructor has run, so every copy of the reference is now of its class. */
  private initialize(object: number): void {
    const { className, bytecode, pool } = this.code;
    if (object < UNINITIALIZED_THIS) return;
    const type = object === UNINITIALIZED_THIS ? className : pool.className(u2(bytecode, object - UNINITIALIZED + 1));
    const initialized = (slot: Type): Type => (slot === object ? type : slot);
    this.stack = this.stack.map(initialized);
    if (!this.locals.includes(object)) return;
    this.locals = this.locals.map(initialized);
    this.stores++;
  }
}
