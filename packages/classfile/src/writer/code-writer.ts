import { wrongArgument } from '../arguments.ts';
import { ARRAY_TYPES, FRAME_ITEMS } from '../constants.ts';
import { parameterSlots, parseMethodDescriptor, slotSize } from '../descriptors.ts';
import { OPCODES } from '../opcode-table.ts';
import { Opcode, type Mnemonic } from '../opcode.ts';
import { ByteSink } from './byte-sink.ts';
import type { Attributes, Constant, Dynamic, PoolWriter } from './pool-writer.ts';
import { localsUsed, maxStackDepth } from './stack-depth.ts';

/**
 * A type in a stack map frame (JVMS 4.7.4): `top`, `int`, `float`, `double`, `long`, `null`, `uninitializedThis`, a
 * class name or array descriptor, or the label of the `new` that made an uninitialized object.
 */
export type FrameType = string | { uninitialized: string };

type Typed<Suffix extends string> = `${'i' | 'l' | 'f' | 'd' | 'a'}${Suffix}`;
type Jump = Extract<Mnemonic, `if${string}` | `goto${string}` | `jsr${string}`>;
type Invoke = 'invokevirtual' | 'invokespecial' | 'invokestatic' | 'invokeinterface';

const FULL_FRAME = 255;

/** Assembles one method's code. Labels are strings, and may be used before they are placed. */
export class CodeWriter {
  private readonly pool: PoolWriter;
  private readonly argumentSlots: number;
  protected readonly out = new ByteSink();
  protected readonly labels = new Map<string, number>();
  /** An entry for each instruction, holding its effect on the stack depth if the opcode does not tell. */
  private readonly effects = new Map<number, number | undefined>();
  protected readonly jumps: { from: number; at: number; label: string; wide: boolean }[] = [];
  protected readonly handlers: { labels: [string, string, string]; catchType: number }[] = [];
  protected readonly frames: { bci: number; locals: readonly FrameType[]; stack: readonly FrameType[] }[] = [];
  protected readonly lines: { bci: number; line: number }[] = [];
  private readonly attributes: Attributes = {};
  private fixedLimits: { maxStack?: number; maxLocals?: number } = {};

  constructor(pool: PoolWriter, argumentSlots: number) {
    this.pool = pool;
    this.argumentSlots = argumentSlots;
  }

  /** The offset of the next instruction. */
  get offset(): number {
    return this.out.length;
  }

  /** Writes instructions that have no operands. */
  op(...mnemonics: Mnemonic[]): this {
    for (const mnemonic of mnemonics) {
      if (OPCODES[Opcode[mnemonic]]?.length !== 1) {
        throw wrongArgument('An argument of `op`', 'the mnemonic of a one-byte instruction', mnemonic);
      }
      this.begin(mnemonic);
    }
    return this;
  }

  /** Writes bytes as they are. The computed limits do not follow them, so set `limits` too. */
  raw(...bytes: number[]): this {
    this.out.append(bytes);
    return this;
  }

  /** Pushes an `int` with the shortest instruction. */
  int(value: number): this {
    if (!Number.isInteger(value)) throw wrongArgument('An `int`', 'an integer', value);
    if (value >= -1 && value <= 5) this.begin(OPCODES[Opcode.iconst_0 + value].mnemonic);
    else if (value >= -0x80 && value < 0x80) this.begin('bipush').s1(value);
    else if (value >= -0x8000 && value < 0x8000) this.begin('sipush').s2(value);
    else this.ldc(value);
    return this;
  }

  /** Pushes a constant with `ldc`, `ldc_w` or `ldc2_w`, as it needs. */
  ldc(value: Constant): this {
    const index = this.pool.constant(value);
    if (constantSlots(value) === 2) this.begin('ldc2_w', 2).u2(index);
    else if (index > 0xff) this.begin('ldc_w', 1).u2(index);
    else this.begin('ldc', 1).u1(index);
    return this;
  }

  /** Loads, stores or returns through a local variable, with `wide` if the slot needs it. */
  local(mnemonic: Typed<'load' | 'store'> | 'ret', slot: number): this {
    if (slot > 0xff) this.begin('wide').u1(Opcode[mnemonic]).u2(slot);
    else this.begin(mnemonic).u1(slot);
    return this;
  }

  iinc(slot: number, delta: number): this {
    if (slot > 0xff || delta < -0x80 || delta > 0x7f) this.begin('wide').u1(Opcode.iinc).u2(slot).s2(delta);
    else this.begin('iinc').u1(slot).s1(delta);
    return this;
  }

  field(mnemonic: `${'get' | 'put'}${'static' | 'field'}`, owner: string, name: string, descriptor: string): this {
    const value = mnemonic.startsWith('get') ? slotSize(descriptor) : -slotSize(descriptor);
    this.begin(mnemonic, mnemonic.endsWith('field') ? value - 1 : value).u2(
      this.pool.fieldRef(owner, name, descriptor),
    );
    return this;
  }

  invoke(
    mnemonic: Invoke,
    owner: string,
    name: string,
    descriptor: string,
    isInterface = mnemonic === 'invokeinterface',
  ): this {
    const index = this.pool.methodRef(owner, name, descriptor, isInterface);
    this.begin(mnemonic, callEffect(descriptor) - (mnemonic === 'invokestatic' ? 0 : 1)).u2(index);
    if (mnemonic === 'invokeinterface') this.out.u1(parameterSlots(descriptor) + 1).u1(0);
    return this;
  }

  invokedynamic(site: Dynamic): this {
    this.begin('invokedynamic', callEffect(site.descriptor)).u2(this.pool.invokeDynamic(site)).u2(0);
    return this;
  }

  type(mnemonic: 'new' | 'anewarray' | 'checkcast' | 'instanceof', className: string): this {
    this.begin(mnemonic).u2(this.pool.class(className));
    return this;
  }

  /** Makes an array of the primitive type with this descriptor. */
  newarray(element: 'Z' | 'C' | 'F' | 'D' | 'B' | 'S' | 'I' | 'J'): this {
    this.begin('newarray').u1(ARRAY_TYPES.indexOf(element));
    return this;
  }

  multianewarray(descriptor: string, dimensions: number): this {
    this.begin('multianewarray', 1 - dimensions)
      .u2(this.pool.class(descriptor))
      .u1(dimensions);
    return this;
  }

  /** Places a label at the next instruction. */
  label(name: string): this {
    if (this.labels.has(name)) throw new Error(`The label "${name}" is placed twice`);
    this.labels.set(name, this.offset);
    return this;
  }

  jump(mnemonic: Jump, label: string): this {
    const from = this.offset;
    this.begin(mnemonic);
    this.target(from, label, mnemonic.endsWith('_w'));
    return this;
  }

  tableswitch(low: number, labels: readonly string[], defaultLabel: string): this {
    const from = this.beginSwitch('tableswitch', defaultLabel);
    this.out.s4(low).s4(low + labels.length - 1);
    for (const label of labels) this.target(from, label, true);
    return this;
  }

  /** The cases are written in the order given; a verifier wants the keys ascending. */
  lookupswitch(cases: readonly (readonly [key: number, label: string])[], defaultLabel: string): this {
    const from = this.beginSwitch('lookupswitch', defaultLabel);
    this.out.s4(cases.length);
    for (const [key, label] of cases) {
      this.out.s4(key);
      this.target(from, label, true);
    }
    return this;
  }

  /** Adds an entry to the exception table. Without `catchType` it catches everything. */
  handler(start: string, end: string, handler: string, catchType?: string): this {
    this.handlers.push({ labels: [start, end, handler], catchType: catchType ? this.pool.class(catchType) : 0 });
    return this;
  }

  /** Declares the types at the next instruction, for the StackMapTable. A long or a double is listed once. */
  frame(locals: readonly FrameType[] = [], stack: readonly FrameType[] = []): this {
    this.frames.push({ bci: this.offset, locals, stack });
    return this;
  }

  /** Gives the source line of the next instruction. */
  line(line: number): this {
    this.lines.push({ bci: this.offset, line });
    return this;
  }

  /** Overrides the limits, which are otherwise computed from the code. */
  limits(limits: { maxStack?: number; maxLocals?: number }): this {
    this.fixedLimits = limits;
    return this;
  }

  attribute(name: string, contents: ArrayLike<number>): this {
    this.attributes[name] = contents;
    return this;
  }

  /** The contents of the Code attribute. */
  toAttribute(): number[] {
    const bytecode = new Uint8Array(this.out.bytes);
    for (const { from, at, label, wide } of this.jumps) {
      bytecode.set(new ByteSink()[wide ? 's4' : 's2'](this.resolve(label) - from).bytes, at);
    }
    const entries = this.handlers.map(({ labels }) => this.resolve(labels[2]));
    const {
      maxStack = maxStackDepth(bytecode, this.effects, entries),
      maxLocals = Math.max(this.argumentSlots, localsUsed(bytecode, this.effects.keys())),
    } = this.fixedLimits;
    const out = new ByteSink().u2(maxStack).u2(maxLocals).s4(bytecode.length).append(bytecode);
    out.table(this.handlers, ({ labels, catchType }) => {
      for (const label of labels) out.u2(this.resolve(label));
      out.u2(catchType);
    });
    const attributes = { ...this.attributes };
    if (this.frames.length > 0) attributes.StackMapTable = this.stackMapTable();
    if (this.lines.length > 0) {
      const table = new ByteSink();
      attributes.LineNumberTable = table.table(this.lines, ({ bci, line }) => table.u2(bci).u2(line)).bytes;
    }
    this.pool.writeAttributes(out, attributes);
    return out.bytes;
  }

  private stackMapTable(): number[] {
    const out = new ByteSink();
    let previous = -1;
    return out.table(this.frames, ({ bci, locals, stack }) => {
      out.u1(FULL_FRAME).u2(bci - previous - 1);
      previous = bci;
      for (const types of [locals, stack]) out.table(types, (type) => this.writeFrameType(out, type));
    }).bytes;
  }

  private writeFrameType(out: ByteSink, type: FrameType): void {
    if (typeof type !== 'string') out.u1(FRAME_ITEMS.length + 1).u2(this.resolve(type.uninitialized));
    else if (FRAME_ITEMS.includes(type)) out.u1(FRAME_ITEMS.indexOf(type));
    else out.u1(FRAME_ITEMS.length).u2(this.pool.class(type));
  }

  private begin(mnemonic: Mnemonic, effect?: number): ByteSink {
    if (!(mnemonic in Opcode)) throw wrongArgument('An instruction', 'a mnemonic such as "iload"', mnemonic);
    this.effects.set(this.offset, effect);
    return this.out.u1(Opcode[mnemonic]);
  }

  private beginSwitch(mnemonic: Mnemonic, defaultLabel: string): number {
    const from = this.offset;
    this.begin(mnemonic);
    while (this.offset % 4 !== 0) this.out.u1(0);
    this.target(from, defaultLabel, true);
    return from;
  }

  private target(from: number, label: string, wide: boolean): void {
    this.jumps.push({ from, at: this.offset, label, wide });
    this.out[wide ? 's4' : 's2'](0);
  }

  private resolve(label: string): number {
    const offset = this.labels.get(label);
    if (offset === undefined) throw new Error(`The label "${label}" is never placed`);
    return offset;
  }
}

function constantSlots(value: Constant): number {
  if (typeof value !== 'object') return typeof value === 'bigint' ? 2 : 1;
  if ('dynamic' in value) return slotSize(value.dynamic.descriptor);
  return 'double' in value ? 2 : 1;
}

function callEffect(descriptor: string): number {
  return slotSize(parseMethodDescriptor(descriptor).returnType) - parameterSlots(descriptor);
}
