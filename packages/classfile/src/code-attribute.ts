import { Attributed, type ClassData } from './attributes.ts';
import { readTable, u2, u4 } from './bytes.ts';

export interface ExceptionHandler {
  start: number;
  /** Exclusive. */
  end: number;
  handler: number;
  /** The index of the class caught, or 0 for any. */
  catchType: number;
}

export interface LineNumber {
  start: number;
  line: number;
}

export interface LocalVariable {
  start: number;
  length: number;
  name: string;
  descriptor: string;
  slot: number;
}

/** JVMS 4.7.3. */
export class CodeAttribute extends Attributed {
  readonly file: ClassData;
  readonly attributesOffset: number;
  readonly maxStack: number;
  readonly maxLocals: number;
  readonly bytecode: Uint8Array;
  readonly handlers: ExceptionHandler[];
  private parsedLineNumbers: LineNumber[] | undefined;

  constructor(file: ClassData, offset: number) {
    super();
    const { bytes } = file;
    const codeEnd = offset + 8 + u4(bytes, offset + 4);
    this.file = file;
    this.maxStack = u2(bytes, offset);
    this.maxLocals = u2(bytes, offset + 2);
    this.bytecode = bytes.subarray(offset + 8, codeEnd);
    this.handlers = readTable(bytes, codeEnd, 8, (at) => ({
      start: u2(bytes, at),
      end: u2(bytes, at + 2),
      handler: u2(bytes, at + 4),
      catchType: u2(bytes, at + 6),
    }));
    this.attributesOffset = codeEnd + 2 + 8 * this.handlers.length;
  }

  /** The entries of all LineNumberTable attributes, in the file's order. */
  get lineNumbers(): LineNumber[] {
    return (this.parsedLineNumbers ??= this.tables('LineNumberTable', 4, (table, at) => ({
      start: u2(table, at),
      line: u2(table, at + 2),
    })));
  }

  /** The source line, or -1. As in HotSpot, the first entry at `bci` wins, or else the last of the nearest before it. */
  lineNumberAt(bci: number): number {
    let bestStart = 0;
    let bestLine = -1;
    for (const { start, line } of this.lineNumbers) {
      if (start === bci) return line;
      if (start < bci && start >= bestStart) {
        bestStart = start;
        bestLine = line;
      }
    }
    return bestLine;
  }

  /** The entries of all LocalVariableTable attributes. */
  get localVariables(): LocalVariable[] {
    const { pool } = this.file;
    return this.tables('LocalVariableTable', 10, (table, at) => ({
      start: u2(table, at),
      length: u2(table, at + 2),
      name: pool.utf8(u2(table, at + 4)),
      descriptor: pool.utf8(u2(table, at + 6)),
      slot: u2(table, at + 8),
    }));
  }

  private tables<T>(attributeName: string, size: number, read: (table: Uint8Array, offset: number) => T): T[] {
    return this.attributes
      .filter(({ name }) => name === attributeName)
      .flatMap(({ contents }) => readTable(contents, 0, size, (at) => read(contents, at)));
  }
}
