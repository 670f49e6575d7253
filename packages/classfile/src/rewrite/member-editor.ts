import type { FieldInfo, MethodInfo } from '../members.ts';
import type { PoolWriter } from '../writer/pool-writer.ts';
import type { RawMember } from '../writer/write-class.ts';
import { AttributeEditor } from './attribute-editor.ts';

/** A member as it was parsed, or the declaration of a new one. */
export interface MemberOrigin<Info> {
  name: string;
  descriptor: string;
  raw: RawMember;
  parsed?: Info;
}

/** A field or method of a class that is being edited. */
export class MemberEditor<Info extends FieldInfo | MethodInfo = FieldInfo> extends AttributeEditor {
  /** It may be changed. References to the member do not follow. */
  name: string;
  readonly descriptor: string;
  /** The member as it was parsed, unless it is new. */
  readonly original: Info | undefined;
  /** Whether `remove` was called. */
  isRemoved = false;
  private readonly raw: RawMember;

  constructor(pool: PoolWriter, { name, descriptor, raw, parsed }: MemberOrigin<Info>) {
    super(pool, raw, parsed);
    this.name = name;
    this.descriptor = descriptor;
    this.original = parsed;
    this.raw = raw;
  }

  /** Takes the member out of its class. */
  remove(): void {
    this.isRemoved = true;
  }

  /** For the class's editor: the member as it is to be written. */
  toRaw(): RawMember {
    const { raw, accessFlags, attributes, name } = this;
    return {
      ...raw,
      accessFlags,
      attributes,
      nameIndex: name === this.original?.name ? raw.nameIndex : this.pool.utf8(name),
    };
  }
}
