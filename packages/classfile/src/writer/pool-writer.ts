import { expectString, wrongArgument } from '../arguments.ts';
import { ReferenceKind, Tag } from '../constants.ts';
import { encodeModifiedUtf8 } from '../modified-utf8.ts';
import { ByteSink } from './byte-sink.ts';

export interface Handle {
  /** A `ReferenceKind`. */
  kind: number;
  owner: string;
  name: string;
  descriptor: string;
  /** Whether `owner` is an interface. `InvokeInterface` implies it. */
  isInterface?: boolean;
}

/** A dynamically computed constant or call site. */
export interface Dynamic {
  name: string;
  descriptor: string;
  bootstrap: Handle;
  args?: readonly Constant[];
}

/** A loadable constant (JVMS 4.4). A number is an `int`, a bigint a `long` and a string a `String`. */
export type Constant =
  | number
  | bigint
  | string
  | { float: number }
  | { double: number }
  | { class: string }
  | { methodType: string }
  | { methodHandle: Handle }
  | { dynamic: Dynamic };

/** The contents of attributes, by name. */
export type Attributes = Record<string, ArrayLike<number>>;

/** Builds a constant pool and its bootstrap methods. Each method returns an index, and equal entries share one. */
export class PoolWriter {
  protected count = 1;
  protected readonly entries = new ByteSink();
  private readonly indexes = new Map<string, number>();
  protected readonly bootstrapEntries = new ByteSink();
  protected readonly bootstrapIndexes = new Map<string, number>();

  utf8(text: string): number {
    expectString(text, 'A name or descriptor');
    const bytes = encodeModifiedUtf8(text);
    return this.add(entry(Tag.Utf8).u2(bytes.length).append(bytes));
  }

  class(name: string): number {
    return this.add(entry(Tag.Class).u2(this.utf8(name)));
  }

  nameAndType(name: string, descriptor: string): number {
    return this.add(entry(Tag.NameAndType).u2(this.utf8(name)).u2(this.utf8(descriptor)));
  }

  fieldRef(owner: string, name: string, descriptor: string): number {
    return this.memberRef(Tag.Fieldref, owner, name, descriptor);
  }

  methodRef(owner: string, name: string, descriptor: string, isInterface = false): number {
    return this.memberRef(isInterface ? Tag.InterfaceMethodref : Tag.Methodref, owner, name, descriptor);
  }

  methodHandle({ kind, owner, name, descriptor, isInterface }: Handle): number {
    const reference =
      kind <= ReferenceKind.PutStatic
        ? this.fieldRef(owner, name, descriptor)
        : this.methodRef(owner, name, descriptor, isInterface ?? kind === ReferenceKind.InvokeInterface);
    return this.add(entry(Tag.MethodHandle).u1(kind).u2(reference));
  }

  invokeDynamic(site: Dynamic): number {
    return this.dynamic(Tag.InvokeDynamic, site);
  }

  constant(value: Constant): number {
    if (Number.isInteger(value)) return this.add(entry(Tag.Integer).s4(value as number));
    if (typeof value === 'bigint') return this.numeric(Tag.Long, 8, (view) => view.setBigInt64(0, value));
    if (typeof value === 'string') return this.add(entry(Tag.String).u2(this.utf8(value)));
    if (typeof value !== 'object' || value === null) throw wrongConstant(value);
    if ('float' in value) return this.numeric(Tag.Float, 4, (view) => view.setFloat32(0, value.float));
    if ('double' in value) return this.numeric(Tag.Double, 8, (view) => view.setFloat64(0, value.double));
    if ('class' in value) return this.class(value.class);
    if ('methodType' in value) return this.add(entry(Tag.MethodType).u2(this.utf8(value.methodType)));
    if ('methodHandle' in value) return this.methodHandle(value.methodHandle);
    if ('dynamic' in value) return this.dynamic(Tag.Dynamic, value.dynamic);
    throw wrongConstant(value);
  }

  /** The BootstrapMethods attribute, if any entry needs it. */
  bootstrapAttribute(): Attributes {
    const { size } = this.bootstrapIndexes;
    return size ? { BootstrapMethods: new ByteSink().u2(size).append(this.bootstrapEntries.bytes).bytes } : {};
  }

  /** Writes a table of attributes, adding their names to the pool. */
  writeAttributes(out: ByteSink, attributes: Attributes): void {
    out.table(Object.entries(attributes), ([name, contents]) =>
      out.u2(this.utf8(name)).s4(contents.length).append(contents),
    );
  }

  writeTo(out: ByteSink): void {
    out.u2(this.count).append(this.entries.bytes);
  }

  private memberRef(tag: number, owner: string, name: string, descriptor: string): number {
    return this.add(entry(tag).u2(this.class(owner)).u2(this.nameAndType(name, descriptor)));
  }

  private dynamic(tag: number, { name, descriptor, bootstrap, args = [] }: Dynamic): number {
    const { bytes } = new ByteSink().u2(this.methodHandle(bootstrap)).indexes(args.map((arg) => this.constant(arg)));
    let index = this.bootstrapIndexes.get(bytes.join());
    if (index === undefined) {
      index = this.bootstrapIndexes.size;
      this.bootstrapIndexes.set(bytes.join(), index);
      this.bootstrapEntries.append(bytes);
    }
    return this.add(entry(tag).u2(index).u2(this.nameAndType(name, descriptor)));
  }

  private numeric(tag: number, size: 4 | 8, write: (view: DataView) => void): number {
    const bytes = new Uint8Array(size);
    write(new DataView(bytes.buffer));
    return this.add(entry(tag).append(bytes), size / 4);
  }

  protected add({ bytes }: ByteSink, slots = 1): number {
    const key = bytes.join();
    let index = this.indexes.get(key);
    if (index === undefined) {
      index = this.count;
      this.count += slots;
      this.indexes.set(key, index);
      this.entries.append(bytes);
    }
    return index;
  }
}

function wrongConstant(value: unknown): TypeError {
  return wrongArgument('A constant', 'an integer, a bigint, a string, or an object such as { double: 0.5 }', value);
}

function entry(tag: number): ByteSink {
  return new ByteSink().u1(tag);
}
