// The Code attribute and the tables in it (JVMS 4.7.3, 4.7.12 to 4.7.14). The instructions are left to the verifier.

import { u2 } from '../bytes.ts';
import { MajorVersion, Tag } from '../constants.ts';
import { ClassFormatError } from '../errors.ts';
import { checkAttributes, type AttributePlace } from './check-attributes.ts';
import type { FormatReader } from './format-reader.ts';
import type { NameChecker } from './name-checker.ts';

const CODE: AttributePlace = { badName: 'Invalid code attribute name index %', single: ['StackMapTable'], suffix: '' };
const MAX_CODE_LENGTH = 0xffff;
const VARIABLE_SIZE = 10;

/** Checks the code of one method after another. */
export class CodeChecker {
  private readonly reader: FormatReader;
  private readonly names: NameChecker;
  private maxLocals = 0;
  private codeLength = 0;
  /** The offsets of the entries of the method's LocalVariableTables, and of its LocalVariableTypeTables. */
  private variables: number[] = [];
  private typedVariables: number[] = [];

  constructor(reader: FormatReader, names: NameChecker) {
    this.reader = reader;
    this.names = names;
  }

  check(length: number, argumentSlots: number): void {
    const { reader } = this;
    reader.need(8);
    const start = reader.take(2);
    this.maxLocals = reader.u2();
    this.codeLength = reader.u4();
    if (argumentSlots > this.maxLocals) reader.fail("Arguments can't fit into locals");
    if (this.codeLength === 0 || this.codeLength > MAX_CODE_LENGTH) {
      reader.fail(`Invalid method Code length ${this.codeLength}`);
    }
    reader.take(this.codeLength);
    this.checkHandlers();
    checkAttributes(reader, CODE, this.readAttribute);
    if (reader.at !== start + length) reader.fail('Code segment has wrong length');
  }

  /** Ends a method: no variable is listed twice, and each one with a generic type is in the plain table too. */
  matchVariables(): void {
    const { reader, variables, typedVariables } = this;
    if (variables.length + typedVariables.length === 0) return;
    this.variables = [];
    this.typedVariables = [];
    if (variables.length === 0 || reader.version < MajorVersion.Java5) return;
    const { bytes, pool } = reader;
    const nameAt = (at: number): string => `'${pool.utf8(u2(bytes, at + 4))}'`;
    const keyAt = (at: number): string =>
      String.fromCharCode(u2(bytes, at), u2(bytes, at + 2), u2(bytes, at + 4), u2(bytes, at + 8));
    const hasType = new Map<string, boolean>();
    for (const at of variables) {
      const key = keyAt(at);
      if (hasType.has(key)) reader.fail(`Duplicated LocalVariableTable attribute entry for ${nameAt(at)}`);
      hasType.set(key, false);
    }
    for (const at of typedVariables) {
      const key = keyAt(at);
      if (hasType.get(key)) reader.fail(`Duplicated LocalVariableTypeTable attribute entry for ${nameAt(at)}`);
      if (!hasType.has(key)) {
        const entry = `LVTT entry for ${nameAt(at)} in class file ${reader.name}`;
        throw new ClassFormatError(`${entry} does not match any LVT entry`);
      }
      hasType.set(key, true);
    }
  }

  private checkHandlers(): void {
    const { reader, codeLength } = this;
    const count = reader.u2();
    reader.need(8 * count);
    for (let left = count; left > 0; left--) {
      const start = reader.u2();
      const end = reader.u2();
      if (start >= end || end > codeLength) reader.fail('Illegal exception table range');
      if (reader.u2() >= codeLength) reader.fail('Illegal exception table handler');
      reader.optionalIndex(Tag.Class, 'Catch type in exception table has bad constant type');
    }
  }

  private readonly readAttribute = (name: string, length: number): boolean => {
    if (name === 'LineNumberTable') this.checkLines(length);
    else if (name === 'LocalVariableTable') this.checkVariables(name, length, this.variables);
    else if (name === 'LocalVariableTypeTable') this.checkVariables(name, length, this.typedVariables);
    else return false;
    return true;
  };

  private checkLines(length: number): void {
    const { reader } = this;
    const size = 4 * reader.u2();
    if (length !== 2 + size) reader.fail('LineNumberTable attribute has wrong length');
    for (let at = reader.take(size); at < reader.at; at += 4) {
      if (u2(reader.bytes, at) >= this.codeLength) reader.fail('Invalid pc in LineNumberTable');
    }
  }

  private checkVariables(table: string, length: number, entries: number[]): void {
    const { reader, names, codeLength } = this;
    const { bytes, pool } = reader;
    const size = VARIABLE_SIZE * reader.u2();
    if (length !== 2 + size) reader.fail(`${table} has wrong length`);
    for (let at = reader.take(size); at < reader.at; at += VARIABLE_SIZE) {
      const start = u2(bytes, at);
      const range = u2(bytes, at + 2);
      const name = u2(bytes, at + 4);
      const type = u2(bytes, at + 6);
      const slot = u2(bytes, at + 8);
      if (start >= codeLength) reader.fail(`Invalid start_pc ${start} in ${table}`);
      if (start + range > codeLength) reader.fail(`Invalid length ${range} in ${table}`);
      if (pool.tag(name) !== Tag.Utf8) reader.fail(`Name index ${name} in ${table} has bad constant type`);
      if (pool.tag(type) !== Tag.Utf8) reader.fail(`Signature index ${type} in ${table} has bad constant type`);
      names.fieldName(name);
      const isDescriptor = entries === this.variables;
      if (isDescriptor) names.fieldDescriptor(name, type);
      const lastSlot = isDescriptor && names.isWide(type) ? slot + 1 : slot;
      if (lastSlot >= this.maxLocals) reader.fail(`Invalid index ${slot} in ${table}`);
      entries.push(at);
    }
  }
}
