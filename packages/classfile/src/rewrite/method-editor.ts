import { wrongArgument } from '../arguments.ts';
import { Access } from '../constants.ts';
import { parameterSlots, slotSize } from '../descriptors.ts';
import type { MethodInfo } from '../members.ts';
import type { PoolWriter } from '../writer/pool-writer.ts';
import { assemble, type ClassContext } from './code/assemble.ts';
import { CodeEdits } from './code/edits.ts';
import type { CodeBody } from './code/fragment.ts';
import { RewriteError } from './errors.ts';
import { Instruction } from './instruction.ts';
import { MemberEditor, type MemberOrigin } from './member-editor.ts';

/** A method of a class that is being edited. Code that no edit touches is copied as it is. */
export class MethodEditor extends MemberEditor<MethodInfo> {
  private edits: CodeEdits | undefined;
  private decoded: readonly Instruction[] | undefined;

  constructor(pool: PoolWriter, origin: MemberOrigin<MethodInfo>) {
    super(pool, origin);
    if (origin.parsed?.code) this.edits = new CodeEdits(pool, origin.parsed.code.maxLocals, origin.parsed);
  }

  /** It is false for an abstract or native method. */
  get hasCode(): boolean {
    return this.edits !== undefined;
  }

  /** The instructions that the method was parsed with. Those that edits add are not among them. */
  get instructions(): readonly Instruction[] {
    const { edits } = this;
    const code = edits?.original?.code;
    if (!edits || !code) return [];
    return (this.decoded ??= edits.operations.map((operation) => new Instruction(code, operation, edits)));
  }

  /** Adds code that runs once for each call, before all the rest. In a constructor, `this` is not initialized yet. */
  insertAtStart(body: CodeBody): this {
    const edits = this.editsOfCode();
    edits.atStart.push(edits.write(body));
    return this;
  }

  /** Adds code after the last instruction. Only a jump or an exception handler reaches it. */
  insertAtEnd(body: CodeBody): this {
    const edits = this.editsOfCode();
    edits.atEnd.push(edits.write(body));
    return this;
  }

  /** Discards the code, with its tables and the edits so far. An abstract or native method ceases to be one. */
  replaceCode(body: CodeBody): this {
    const edits = new CodeEdits(
      this.pool,
      parameterSlots(this.descriptor) + (this.accessFlags & Access.Static ? 0 : 1),
    );
    this.edits = edits;
    this.accessFlags &= ~(Access.Abstract | Access.Native);
    edits.replacement = edits.write(body);
    return this;
  }

  /** The slot of a local variable that no code uses yet, for a value with this field descriptor. */
  newLocal(descriptor: string): number {
    if (typeof descriptor !== 'string' || !/^\[*([BCDFIJSZ]|L.+;)$/.test(descriptor)) {
      throw wrongArgument('The type of a local', 'a descriptor such as "I" or "Ljava/lang/String;"', descriptor);
    }
    return (this.editsOfCode().maxLocals += slotSize(descriptor)) - slotSize(descriptor);
  }

  /** Has the frames and `max_stack` computed from the code alone, with no regard to the frames that it had. */
  discardFrames(): this {
    const edits = this.editsOfCode();
    edits.keepsFrames = false;
    edits.isChanged = true;
    return this;
  }

  /** For the class's editor: turns the edits into a Code attribute. */
  assemble(context: ClassContext): void {
    if (!this.edits?.isChanged) return;
    try {
      this.setAttribute('Code', assemble(this.edits, this, context));
    } catch (error) {
      if (!(error instanceof RewriteError)) throw error;
      throw new RewriteError(`Cannot write ${context.name}.${this.name}${this.descriptor}: ${error.message}`);
    }
  }

  private editsOfCode(): CodeEdits {
    if (!this.edits) throw new RewriteError(`${this.name}${this.descriptor} has no code: ask \`hasCode\` first`);
    return this.edits;
  }
}
