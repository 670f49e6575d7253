import { Attributed, type ClassData } from './attributes.ts';
import { readIndexes, u2 } from './bytes.ts';
import { CodeAttribute } from './code-attribute.ts';
import { Access, MajorVersion } from './constants.ts';

export const FIELD_FLAGS = 0x50df;
const METHOD_FLAGS = 0x1dff;

/** A structure that holds a name, a descriptor and attributes, in that order. */
export abstract class Declaration extends Attributed {
  readonly file: ClassData;
  readonly attributesOffset: number;

  constructor(file: ClassData, attributesOffset: number) {
    super();
    this.file = file;
    this.attributesOffset = attributesOffset;
  }

  get nameIndex(): number {
    return u2(this.file.bytes, this.attributesOffset - 4);
  }

  get descriptorIndex(): number {
    return u2(this.file.bytes, this.attributesOffset - 2);
  }

  get name(): string {
    return this.file.pool.utf8(this.nameIndex);
  }

  get descriptor(): string {
    return this.file.pool.utf8(this.descriptorIndex);
  }
}

/** JVMS 4.7.30. */
export class RecordComponent extends Declaration {}

/** JVMS 4.5. */
export class FieldInfo extends Declaration {
  /** The flags, without the bits that the JVMS leaves unassigned. */
  get accessFlags(): number {
    return u2(this.file.bytes, this.attributesOffset - 6) & FIELD_FLAGS;
  }

  /** The index of the initial value, or 0. Only a static field has one (JVMS 4.7.2). */
  get constantValue(): number {
    return this.accessFlags & Access.Static ? this.indexAttribute('ConstantValue') : 0;
  }
}

export interface MethodParameter {
  /** The index of the name, or 0. */
  name: number;
  accessFlags: number;
}

/** JVMS 4.6. */
export class MethodInfo extends Declaration {
  private parsedCode: CodeAttribute | undefined;

  /** The flags that the JVM heeds: no unassigned bits, and for a class initializer only static and strict. */
  get accessFlags(): number {
    const flags = u2(this.file.bytes, this.attributesOffset - 6) & METHOD_FLAGS;
    if (flags === Access.Static || this.name !== '<clinit>') return flags;
    return this.file.majorVersion < MajorVersion.Java7 ? Access.Static : flags & (Access.Static | Access.Strict);
  }

  get code(): CodeAttribute | undefined {
    if (this.parsedCode) return this.parsedCode;
    const at = this.attributeOffset('Code');
    return at ? (this.parsedCode = new CodeAttribute(this.file, at)) : undefined;
  }

  /** The indexes of the classes in the `throws` clause. */
  get exceptions(): number[] {
    const at = this.attributeOffset('Exceptions');
    return at ? readIndexes(this.file.bytes, at) : [];
  }

  get parameters(): MethodParameter[] | undefined {
    const at = this.attributeOffset('MethodParameters');
    if (!at) return undefined;
    const { bytes } = this.file;
    return Array.from({ length: bytes[at] }, (_, i) => ({
      name: u2(bytes, at + 1 + 4 * i),
      accessFlags: u2(bytes, at + 3 + 4 * i),
    }));
  }
}
