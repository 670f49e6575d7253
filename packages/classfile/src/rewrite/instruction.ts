import { u2 } from '../bytes.ts';
import type { CodeAttribute } from '../code-attribute.ts';
import type { MemberRef } from '../constant-pool.ts';
import { Tag } from '../constants.ts';
import { type LocalAccess, localAccess } from '../instructions.ts';
import { OPCODES } from '../opcode-table.ts';
import { type Mnemonic, Opcode } from '../opcode.ts';
import type { CodeEdits } from './code/edits.ts';
import type { CodeBody } from './code/fragment.ts';
import { labelAt, type Operation } from './code/operation.ts';

const NAMES_CONSTANT = /^(ldc|(get|put)(static|field)|invoke|new$|anewarray|multianewarray|checkcast|instanceof)/;

/** An instruction that a method was parsed with, and the place for edits at it. */
export class Instruction {
  /** Its offset before any edit. */
  readonly bci: number;
  /** After `wide`, it is that of the widened instruction. */
  readonly mnemonic: Mnemonic;
  private readonly code: CodeAttribute;
  private readonly operation: Operation;
  private readonly edits: CodeEdits;

  constructor(code: CodeAttribute, operation: Operation, edits: CodeEdits) {
    this.bci = operation.offset;
    this.mnemonic = OPCODES[operation.opcode].mnemonic;
    this.code = code;
    this.operation = operation;
    this.edits = edits;
  }

  /** A label that inserted code can jump to. It stands before whatever `insertBefore` adds. */
  get label(): string {
    return labelAt(this.bci);
  }

  /** The labels that it jumps to. A switch gives its cases in order, then its default. */
  get targets(): readonly string[] {
    return this.operation.targets;
  }

  /** Whether it is one of the six instructions that return. */
  get isReturn(): boolean {
    return this.operation.opcode >= Opcode.ireturn && this.operation.opcode <= Opcode.return;
  }

  /** The source line, or -1. */
  get line(): number {
    return this.code.lineNumberAt(this.bci);
  }

  /** The local variable that it uses. */
  get local(): LocalAccess | undefined {
    return localAccess(this.code.bytecode, this.bci);
  }

  /** The index of the constant that it names, in the parsed class's `pool`; or 0. */
  get constantIndex(): number {
    const { bytes } = this.operation;
    if (!NAMES_CONSTANT.test(this.mnemonic)) return 0;
    return this.mnemonic === 'ldc' ? bytes[1] : u2(bytes, 1);
  }

  /** The field that it accesses or the method that it calls. `invokedynamic` has none. */
  get member(): MemberRef | undefined {
    const { opcode } = this.operation;
    const hasMember = opcode >= Opcode.getstatic && opcode <= Opcode.invokeinterface;
    return hasMember ? this.code.file.pool.memberRef(this.constantIndex) : undefined;
  }

  /** The class that it makes, tests for or loads. */
  get className(): string | undefined {
    const { pool } = this.code.file;
    return pool.tag(this.constantIndex) === Tag.Class ? pool.className(this.constantIndex) : undefined;
  }

  /** Adds code that runs before it, however it is reached. The code has its line and its exception handlers. */
  insertBefore(body: CodeBody): this {
    this.edits.at(this.bci).before.push(this.edits.write(body));
    return this;
  }

  /** Adds code that runs when it goes on to the next instruction, and not when something jumps there. */
  insertAfter(body: CodeBody): this {
    this.edits.at(this.bci).after.push(this.edits.write(body));
    return this;
  }

  /** Puts other code in its place. */
  replace(body: CodeBody): this {
    this.edits.at(this.bci).replacement = this.edits.write(body);
    return this;
  }

  /** Replaces it with nothing. */
  remove(): this {
    return this.replace(() => {});
  }
}
