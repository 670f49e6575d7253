import { s4, u2 } from './bytes.ts';
import { Tag } from './constants.ts';
import { ClassFormatError, truncated } from './errors.ts';
import { decodeModifiedUtf8 } from './modified-utf8.ts';

export interface NameAndType {
  name: string;
  descriptor: string;
}

export interface MemberRef extends NameAndType {
  classIndex: number;
  className: string;
}

export interface MethodHandleRef {
  /** A `ReferenceKind`. */
  kind: number;
  /** The index of the field or method reference. */
  reference: number;
}

export interface DynamicRef extends NameAndType {
  /** An index into the class's bootstrap methods. */
  bootstrap: number;
}

/** The size of an entry after its tag, by tag. Zero marks Utf8, whose size varies, and tags that do not exist. */
export const ENTRY_SIZES = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

const COUNT_OFFSET = 8;

/** The constant pool (JVMS 4.4), read in place. An accessor given the wrong kind of entry throws `ClassFormatError`. */
export class ConstantPool {
  /** One more than the highest index. */
  readonly count: number;
  /** The offset in the class file of the first byte after the pool. */
  readonly end: number;
  private readonly bytes: Uint8Array;
  /** Where each entry's contents start; 0 for index 0 and for the slot after a long or a double. */
  private readonly offsets: Int32Array;
  private readonly strings: (string | undefined)[];

  constructor(bytes: Uint8Array) {
    const count = u2(bytes, COUNT_OFFSET);
    const offsets = new Int32Array(count);
    const length = bytes.length;
    let at = COUNT_OFFSET + 2;
    for (let index = 1; index < count; index++) {
      if (at >= length) throw truncated();
      const tag = bytes[at++];
      offsets[index] = at;
      if (tag === 1) {
        at += 2 + ((bytes[at] << 8) | bytes[at + 1]);
      } else {
        const size = ENTRY_SIZES[tag];
        if (!size) throw new ClassFormatError(`Unknown constant tag ${tag} in class file`);
        at += size;
        if (size === 8 && ++index === count) {
          throw new ClassFormatError(`Invalid constant pool entry ${index - 1} in class file`);
        }
      }
    }
    if (at > length) throw truncated();
    this.bytes = bytes;
    this.count = count;
    this.end = at;
    this.offsets = offsets;
    this.strings = new Array<string | undefined>(count);
  }

  /** The entry's `Tag`, or 0 if the index names no entry. */
  tag(index: number): number {
    const offset = this.offsets[index];
    return offset ? this.bytes[offset - 1] : 0;
  }

  /** The offset in the class file of the entry's contents, which follow its tag. */
  offset(index: number): number {
    return this.offsets[index];
  }

  utf8(index: number): string {
    return this.strings[index] ?? this.decode(index);
  }

  /** The undecoded bytes of a Utf8 entry. */
  utf8Bytes(index: number): Uint8Array {
    const at = this.expect(index, Tag.Utf8);
    return this.bytes.subarray(at + 2, at + 2 + u2(this.bytes, at));
  }

  /** An internal name such as `java/lang/String`, or an array descriptor. */
  className(index: number): string {
    return this.text(index, Tag.Class);
  }

  string(index: number): string {
    return this.text(index, Tag.String);
  }

  integer(index: number): number {
    return s4(this.bytes, this.expect(index, Tag.Integer));
  }

  float(index: number): number {
    return this.view(index, Tag.Float).getFloat32(0);
  }

  long(index: number): bigint {
    return this.view(index, Tag.Long).getBigInt64(0);
  }

  double(index: number): number {
    return this.view(index, Tag.Double).getFloat64(0);
  }

  /** The first four bytes of a numeric constant, signed. Unlike `float`, this keeps a NaN's payload. */
  rawBits(index: number): number {
    return s4(this.bytes, this.expect(index, Tag.Integer, Tag.Double));
  }

  /** The eight bytes of a long or a double, signed. */
  rawLongBits(index: number): bigint {
    return this.view(index, Tag.Long, Tag.Double).getBigInt64(0);
  }

  nameAndType(index: number): NameAndType {
    const at = this.expect(index, Tag.NameAndType);
    return { name: this.utf8(u2(this.bytes, at)), descriptor: this.utf8(u2(this.bytes, at + 2)) };
  }

  /** A Fieldref, Methodref or InterfaceMethodref. */
  memberRef(index: number): MemberRef {
    const at = this.expect(index, Tag.Fieldref, Tag.InterfaceMethodref);
    const classIndex = u2(this.bytes, at);
    const { name, descriptor } = this.nameAndType(u2(this.bytes, at + 2));
    return { classIndex, className: this.className(classIndex), name, descriptor };
  }

  methodHandle(index: number): MethodHandleRef {
    const at = this.expect(index, Tag.MethodHandle);
    return { kind: this.bytes[at], reference: u2(this.bytes, at + 1) };
  }

  /** The descriptor of a MethodType. */
  methodType(index: number): string {
    return this.text(index, Tag.MethodType);
  }

  /** A Dynamic or InvokeDynamic. */
  dynamic(index: number): DynamicRef {
    const at = this.expect(index, Tag.Dynamic, Tag.InvokeDynamic);
    const { name, descriptor } = this.nameAndType(u2(this.bytes, at + 2));
    return { bootstrap: u2(this.bytes, at), name, descriptor };
  }

  /** The name in a Module or Package entry. */
  moduleOrPackageName(index: number): string {
    return this.utf8(u2(this.bytes, this.expect(index, Tag.Module, Tag.Package)));
  }

  private decode(index: number): string {
    const at = this.expect(index, Tag.Utf8);
    return (this.strings[index] = decodeModifiedUtf8(this.bytes, at + 2, at + 2 + u2(this.bytes, at)));
  }

  private text(index: number, tag: number): string {
    return this.utf8(u2(this.bytes, this.expect(index, tag)));
  }

  private view(index: number, firstTag: number, lastTag = firstTag): DataView {
    return new DataView(this.bytes.buffer, this.bytes.byteOffset + this.expect(index, firstTag, lastTag));
  }

  private expect(index: number, firstTag: number, lastTag = firstTag): number {
    const tag = this.tag(index);
    if (tag < firstTag || tag > lastTag) {
      throw new ClassFormatError(`Invalid constant pool index ${index} in class file`);
    }
    return this.offsets[index];
  }
}
