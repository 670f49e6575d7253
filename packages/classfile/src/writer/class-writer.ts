import { expectFunction, expectMember, expectOptions, wrongArgument } from '../arguments.ts';
import { MAGIC } from '../class-file.ts';
import { Access, MajorVersion } from '../constants.ts';
import { parameterSlots } from '../descriptors.ts';
import { ByteSink } from './byte-sink.ts';
import { CodeWriter } from './code-writer.ts';
import { PoolWriter, type Attributes, type Constant } from './pool-writer.ts';

export interface ClassOptions {
  /** The major version; 52 by default. From 51 on, code that branches needs `frame`s, or `computeFrames`. */
  version?: number;
  minorVersion?: number;
  /** Public by default. */
  accessFlags?: number;
  /** `java/lang/Object` by default; null for none. */
  superName?: string | null;
  interfaces?: readonly string[];
  sourceFile?: string;
  nestHost?: string;
  nestMembers?: readonly string[];
  permittedSubclasses?: readonly string[];
}

export interface MemberOptions {
  /** Further attributes. Use the writer's `pool` for the indexes in them. */
  attributes?: Attributes;
}

export interface FieldOptions extends MemberOptions {
  constantValue?: Constant;
}

export interface MethodOptions extends MemberOptions {
  /** The classes in the `throws` clause. */
  exceptions?: readonly string[];
}

/** Assembles a class file. It writes what it is told, so it can also make classes that a JVM must reject. */
export class ClassWriter {
  readonly name: string;
  readonly pool = new PoolWriter();
  private readonly options: ClassOptions;
  private readonly superName: string | null;
  private readonly fields: ByteSink[] = [];
  private readonly methods: ByteSink[] = [];
  private readonly attributes: Attributes = {};

  constructor(name: string, options: ClassOptions = {}) {
    if (typeof name !== 'string') {
      throw wrongArgument('The name of a new class', 'a string (`rewriteClass` changes a class that exists)', name);
    }
    expectOptions(options);
    this.name = name;
    this.options = options;
    this.superName = options.superName === undefined ? 'java/lang/Object' : options.superName;
    const { sourceFile, nestHost, nestMembers, permittedSubclasses } = options;
    if (sourceFile !== undefined) this.attribute('SourceFile', index(this.pool.utf8(sourceFile)));
    if (nestHost !== undefined) this.attribute('NestHost', index(this.pool.class(nestHost)));
    if (nestMembers) this.attribute('NestMembers', this.classList(nestMembers));
    if (permittedSubclasses) this.attribute('PermittedSubclasses', this.classList(permittedSubclasses));
  }

  /** Adds a field. */
  field(accessFlags: number, name: string, descriptor: string, options: FieldOptions = {}): this {
    expectMember(accessFlags, name, descriptor);
    const attributes = { ...options.attributes };
    if (options.constantValue !== undefined)
      attributes.ConstantValue = index(this.pool.constant(options.constantValue));
    this.fields.push(this.member(accessFlags, name, descriptor, attributes));
    return this;
  }

  /** Adds a method. `body` writes its code; leave it out for an abstract or native method. */
  method(
    accessFlags: number,
    name: string,
    descriptor: string,
    body?: (code: CodeWriter) => unknown,
    options: MethodOptions = {},
  ): this {
    expectMember(accessFlags, name, descriptor);
    const attributes = { ...options.attributes };
    if (body) {
      expectFunction(body, 'The body of a method');
      const code = new CodeWriter(this.pool, parameterSlots(descriptor) + (accessFlags & Access.Static ? 0 : 1));
      body(code);
      attributes.Code = code.toAttribute();
    }
    if (options.exceptions) attributes.Exceptions = this.classList(options.exceptions);
    this.methods.push(this.member(accessFlags, name, descriptor, attributes));
    return this;
  }

  /** Adds a public constructor that only calls the superclass's. */
  defaultConstructor(): this {
    return this.method(Access.Public, '<init>', '()V', (code) => {
      if (this.superName !== null) code.op('aload_0').invoke('invokespecial', this.superName, '<init>', '()V');
      code.op('return');
    });
  }

  /** Adds an attribute of the class. Use `pool` for the indexes in it. */
  attribute(name: string, contents: ArrayLike<number>): this {
    this.attributes[name] = contents;
    return this;
  }

  /** The class file. */
  toBytes(): Uint8Array {
    const { pool } = this;
    const { version = MajorVersion.Java8, minorVersion = 0, interfaces = [] } = this.options;
    const body = new ByteSink()
      .u2(this.options.accessFlags ?? Access.Public | Access.Super)
      .u2(pool.class(this.name))
      .u2(this.superName === null ? 0 : pool.class(this.superName))
      .append(this.classList(interfaces));
    for (const members of [this.fields, this.methods]) body.table(members, ({ bytes }) => body.append(bytes));
    pool.writeAttributes(body, { ...pool.bootstrapAttribute(), ...this.attributes });
    const out = new ByteSink()
      .s4(MAGIC | 0)
      .u2(minorVersion)
      .u2(version);
    pool.writeTo(out);
    return new Uint8Array(out.append(body.bytes).bytes);
  }

  private member(accessFlags: number, name: string, descriptor: string, attributes: Attributes): ByteSink {
    const out = new ByteSink().u2(accessFlags).u2(this.pool.utf8(name)).u2(this.pool.utf8(descriptor));
    this.pool.writeAttributes(out, attributes);
    return out;
  }

  private classList(names: readonly string[]): number[] {
    return new ByteSink().indexes(names.map((name) => this.pool.class(name))).bytes;
  }
}

function index(value: number): number[] {
  return new ByteSink().u2(value).bytes;
}
