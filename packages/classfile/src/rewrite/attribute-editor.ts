import { expectString, wrongArgument } from '../arguments.ts';
import type { Attributed } from '../attributes.ts';
import type { PoolWriter } from '../writer/pool-writer.ts';
import type { RawAttribute } from '../writer/write-class.ts';

/** What the editors of a class and of its members share. */
export abstract class AttributeEditor {
  /** The class's constant pool, for the indexes in an attribute. */
  readonly pool: PoolWriter;
  /** The flags as the class file has them. They may be changed. */
  accessFlags: number;
  protected attributes: (RawAttribute & { name: string })[];

  protected constructor(
    pool: PoolWriter,
    raw: { accessFlags: number; attributes: RawAttribute[] },
    parsed?: Attributed,
  ) {
    this.pool = pool;
    this.accessFlags = raw.accessFlags;
    this.attributes = parsed?.attributes.map(({ name }, index) => ({ ...raw.attributes[index], name })) ?? [];
  }

  /** Adds an attribute, or replaces those of that name. */
  setAttribute(name: string, contents: ArrayLike<number>): this {
    if (!Array.isArray(contents) && !ArrayBuffer.isView(contents)) {
      throw wrongArgument('The contents of an attribute', 'an array of bytes', contents);
    }
    const first = this.attributes.findIndex((attribute) => attribute.name === name);
    const { attributes, pool } = this.removeAttribute(name);
    attributes.splice(first < 0 ? attributes.length : first, 0, { name, nameIndex: pool.utf8(name), contents });
    return this;
  }

  /** Removes the attributes of that name, if there are any. */
  removeAttribute(name: string): this {
    expectString(name, 'The name of an attribute');
    this.attributes = this.attributes.filter((attribute) => attribute.name !== name);
    return this;
  }
}
