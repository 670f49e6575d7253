import { expectBytes, wrongArgument } from './arguments.ts';
import { Attributed, skipAttributes } from './attributes.ts';
import { readIndexes, u2, u4 } from './bytes.ts';
import { ConstantPool } from './constant-pool.ts';
import { effectiveClassFlags } from './constants.ts';
import { ClassFormatError, truncated } from './errors.ts';
import { findNestingFault, readInnerClasses, type InnerClass } from './inner-classes.ts';
import { FieldInfo, MethodInfo, RecordComponent } from './members.ts';

export const MAGIC = 0xcafebabe;

export interface EnclosingMethod {
  classIndex: number;
  /** 0 if the class is not inside a method. */
  nameAndType: number;
}

export interface BootstrapMethod {
  methodHandle: number;
  args: number[];
}

/**
 * Reads the outline of a class file. This finds a wrong magic number, unknown constants and a wrong length, and
 * no more: pass the result to `checkFormat` unless the bytes are trusted. The bytes are not copied.
 */
export function parseClass(bytes: Uint8Array): ClassFile {
  return new ClassFile(bytes);
}

/** Throws a `TypeError` unless `file` is a parsed class. */
export function expectClassFile(file: ClassFile): void {
  if (!(file instanceof ClassFile)) throw wrongArgument('The class', 'a ClassFile, as `parseClass` gives', file);
}

export function checkMagic(bytes: Uint8Array, name = ''): void {
  expectBytes(bytes, 'A class file');
  if (bytes.length < 8) throw truncated();
  const magic = u4(bytes, 0);
  if (magic !== MAGIC) throw new ClassFormatError(`Incompatible magic value ${magic} in class file ${name}`.trimEnd());
}

/** A class file (JVMS 4.1). Names and attributes are decoded when asked for. */
export class ClassFile extends Attributed {
  readonly file: ClassFile = this;
  readonly attributesOffset: number;
  readonly bytes: Uint8Array;
  readonly minorVersion: number;
  readonly majorVersion: number;
  readonly pool: ConstantPool;
  readonly accessFlags: number;
  /** The constant-pool index of this class. */
  readonly thisClass: number;
  /** The constant-pool index of the superclass, or 0. */
  readonly superClass: number;
  readonly fields: FieldInfo[] = [];
  readonly methods: MethodInfo[] = [];
  private parsedBootstrapMethods: BootstrapMethod[] | undefined;

  constructor(bytes: Uint8Array, pool?: ConstantPool) {
    super();
    checkMagic(bytes);
    this.bytes = bytes;
    this.minorVersion = u2(bytes, 4);
    this.majorVersion = u2(bytes, 6);
    this.pool = pool ?? new ConstantPool(bytes);
    let at = this.pool.end;
    this.accessFlags = effectiveClassFlags(u2(bytes, at), this.majorVersion);
    this.thisClass = u2(bytes, at + 2);
    this.superClass = u2(bytes, at + 4);
    at += 8 + 2 * u2(bytes, at + 6);
    at = this.readDeclarations(at, 6, FieldInfo, this.fields);
    at = this.readDeclarations(at, 6, MethodInfo, this.methods);
    this.attributesOffset = at;
    if (skipAttributes(bytes, at) < bytes.length) {
      throw new ClassFormatError(`Extra bytes at the end of class file ${this.name}`);
    }
  }

  /** The internal name, such as `java/lang/String`. */
  get name(): string {
    return this.pool.className(this.thisClass);
  }

  get superName(): string | undefined {
    return this.superClass ? this.pool.className(this.superClass) : undefined;
  }

  get interfaceIndexes(): number[] {
    return readIndexes(this.bytes, this.pool.end + 6);
  }

  get interfaces(): string[] {
    return this.interfaceIndexes.map((index) => this.pool.className(index));
  }

  get sourceFile(): string | undefined {
    return this.textAttribute('SourceFile');
  }

  /** The index of the nest host, or 0. */
  get nestHost(): number {
    return this.indexAttribute('NestHost');
  }

  get nestMembers(): number[] {
    const at = this.attributeOffset('NestMembers');
    return at ? readIndexes(this.bytes, at) : [];
  }

  /** Undefined unless the class is sealed. */
  get permittedSubclasses(): number[] | undefined {
    const at = this.attributeOffset('PermittedSubclasses');
    return at ? readIndexes(this.bytes, at) : undefined;
  }

  /** As HotSpot does, this ignores a table that contradicts itself: following it could go round for ever. */
  get innerClasses(): InnerClass[] {
    const offset = this.attributeOffset('InnerClasses');
    const entries = offset ? readInnerClasses(this.bytes, offset) : [];
    return findNestingFault(entries, this.pool) ? [] : entries;
  }

  get enclosingMethod(): EnclosingMethod | undefined {
    const at = this.attributeOffset('EnclosingMethod');
    return at ? { classIndex: u2(this.bytes, at), nameAndType: u2(this.bytes, at + 2) } : undefined;
  }

  /** Undefined unless the class has a Record attribute. */
  get recordComponents(): RecordComponent[] | undefined {
    const at = this.attributeOffset('Record');
    if (!at) return undefined;
    const components: RecordComponent[] = [];
    this.readDeclarations(at, 4, RecordComponent, components);
    return components;
  }

  get bootstrapMethods(): BootstrapMethod[] {
    if (this.parsedBootstrapMethods) return this.parsedBootstrapMethods;
    const { bytes } = this;
    const methods: BootstrapMethod[] = [];
    const offset = this.attributeOffset('BootstrapMethods');
    for (let left = offset && u2(bytes, offset), at = offset + 2; left > 0; left--) {
      const args = readIndexes(bytes, at + 2);
      methods.push({ methodHandle: u2(bytes, at), args });
      at += 4 + 2 * args.length;
    }
    return (this.parsedBootstrapMethods = methods);
  }

  /** Reads a counted table whose entries have `headerSize` bytes before their attributes. Returns where it ends. */
  private readDeclarations<T>(
    offset: number,
    headerSize: number,
    Entry: new (file: ClassFile, attributesOffset: number) => T,
    entries: T[],
  ): number {
    let at = offset + 2;
    for (let left = u2(this.bytes, offset); left > 0; left--) {
      entries.push(new Entry(this, at + headerSize));
      at = skipAttributes(this.bytes, at + headerSize);
    }
    return at;
  }
}
