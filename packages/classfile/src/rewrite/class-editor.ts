import { expectFunction, expectMember, expectOptions } from '../arguments.ts';
import { ClassFile, parseClass } from '../class-file.ts';
import type { ConstantPool } from '../constant-pool.ts';
import type { FieldInfo, MethodInfo } from '../members.ts';
import { type ClassSource, joinSources } from '../sources/class-source.ts';
import { ByteSink } from '../writer/byte-sink.ts';
import type { Constant } from '../writer/pool-writer.ts';
import { type RawClass, type RawMember, readRawClass, writeRawClass } from '../writer/write-class.ts';
import { AttributeEditor } from './attribute-editor.ts';
import type { CodeBody } from './code/fragment.ts';
import { RewriteError } from './errors.ts';
import { ExtendedPool } from './extended-pool.ts';
import { Hierarchy } from './frames/hierarchy.ts';
import { MemberEditor, type MemberOrigin } from './member-editor.ts';
import { MethodEditor } from './method-editor.ts';

export interface RewriteOptions {
  /**
   * Where to find the supertypes of other classes, such as `[openJdk()]`. It is needed only where an edit makes values
   * of two different classes meet, or changes the types that meet in the code that was there.
   */
  classPath?: readonly ClassSource[];
}

/** Parses a class, lets `edit` change it, and writes it. */
export function rewriteClass(
  input: Uint8Array | ClassFile,
  edit: (editor: ClassEditor) => unknown,
  options?: RewriteOptions,
): Uint8Array {
  expectFunction(edit, 'The edit');
  const editor = new ClassEditor(input, options);
  edit(editor);
  return editor.toBytes();
}

/** Gives each method stack map frames and `max_stack` that are computed from its code, such as a `ClassWriter` wrote. */
export function computeFrames(input: Uint8Array | ClassFile, options?: RewriteOptions): Uint8Array {
  const editor = new ClassEditor(input, options);
  for (const method of editor.methods) if (method.hasCode) method.discardFrames();
  return editor.toBytes();
}

/** Changes to a class. Whatever they do not touch is written as it was, unknown attributes included. */
export class ClassEditor extends AttributeEditor {
  /** The class as it was parsed. */
  readonly original: ClassFile;
  readonly name: string;
  /** It may be changed. The constructors' calls of `super` do not follow. */
  superName: string | undefined;
  /** It may be changed. */
  interfaces: string[];
  private readonly extendedPool: ExtendedPool;
  private readonly raw: RawClass;
  private readonly classPath: readonly ClassSource[];
  private readonly fieldEditors: MemberEditor[];
  private readonly methodEditors: MethodEditor[];

  constructor(input: Uint8Array | ClassFile, options: RewriteOptions = {}) {
    expectOptions(options);
    const file = input instanceof ClassFile ? input : parseClass(input);
    const raw = readRawClass(file);
    const pool = new ExtendedPool(file);
    super(pool, raw, file);
    this.original = file;
    this.name = file.name;
    this.superName = file.superName;
    this.interfaces = file.interfaces;
    this.extendedPool = pool;
    this.raw = raw;
    this.classPath = options.classPath ?? [];
    // A wrong class path is reported now, though few edits need one.
    joinSources(this.classPath);
    this.fieldEditors = file.fields.map((field, i) => new MemberEditor(pool, parsedMember(field, raw.fields[i])));
    this.methodEditors = file.methods.map((method, i) => new MethodEditor(pool, parsedMember(method, raw.methods[i])));
  }

  /** The fields that the class has now. */
  get fields(): readonly MemberEditor[] {
    return this.fieldEditors.filter(({ isRemoved }) => !isRemoved);
  }

  /** The methods that the class has now. */
  get methods(): readonly MethodEditor[] {
    return this.methodEditors.filter(({ isRemoved }) => !isRemoved);
  }

  /** Adds a field. A static one may start with a constant. */
  addField(accessFlags: number, name: string, descriptor: string, constantValue?: Constant): MemberEditor {
    const field = new MemberEditor<FieldInfo>(this.pool, this.newMember(this.fields, accessFlags, name, descriptor));
    if (constantValue !== undefined) {
      field.setAttribute('ConstantValue', new ByteSink().u2(this.pool.constant(constantValue)).bytes);
    }
    this.fieldEditors.push(field);
    return field;
  }

  /** Adds a method. `body` writes its code; leave it out for an abstract or native method. */
  addMethod(accessFlags: number, name: string, descriptor: string, body?: CodeBody): MethodEditor {
    const method = new MethodEditor(this.pool, this.newMember(this.methods, accessFlags, name, descriptor));
    if (body !== undefined) method.replaceCode(body);
    this.methodEditors.push(method);
    return method;
  }

  /** The class file. Throws `RewriteError` if the edited code cannot be given frames, or does not fit. */
  toBytes(): Uint8Array {
    const { extendedPool: pool, raw, original, name, methods } = this;
    const hierarchy = new Hierarchy(this, this.classPath);
    let constants: ConstantPool | undefined;
    const readPool = (): ConstantPool => (constants ??= pool.toReader());
    for (const method of methods) method.assemble({ name, version: raw.majorVersion, pool, hierarchy, readPool });
    if (pool.hasNewBootstrapMethods) this.setAttribute('BootstrapMethods', pool.bootstrapAttribute().BootstrapMethods);
    // A pool may name a class twice, so a name that stays keeps its index.
    const indexOf = (className: string, known: readonly number[]): number =>
      known.find((index) => index && original.pool.className(index) === className) ?? pool.class(className);
    return writeRawClass({
      ...raw,
      accessFlags: this.accessFlags,
      superClass: this.superName === undefined ? 0 : indexOf(this.superName, [raw.superClass]),
      interfaces: this.interfaces.map((each) => indexOf(each, raw.interfaces)),
      fields: this.fields.map((field) => field.toRaw()),
      methods: methods.map((method) => method.toRaw()),
      attributes: this.attributes,
      pool: pool.toBytes(),
    });
  }

  private newMember(
    others: readonly { name: string; descriptor: string }[],
    accessFlags: number,
    name: string,
    descriptor: string,
  ): MemberOrigin<never> {
    expectMember(accessFlags, name, descriptor);
    if (others.some((other) => other.name === name && other.descriptor === descriptor)) {
      throw new RewriteError(`${this.name} already has a member ${name} ${descriptor}`);
    }
    const [nameIndex, descriptorIndex] = [this.pool.utf8(name), this.pool.utf8(descriptor)];
    return { name, descriptor, raw: { accessFlags, nameIndex, descriptorIndex, attributes: [] } };
  }
}

function parsedMember<Info extends FieldInfo | MethodInfo>(parsed: Info, raw: RawMember): MemberOrigin<Info> {
  return { name: parsed.name, descriptor: parsed.descriptor, raw, parsed };
}
