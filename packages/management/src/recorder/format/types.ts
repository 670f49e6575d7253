// The types that a release expects of its VM. jdk.jfr describes them in each chunk from the same file, so a value is
// written by the names of its fields, and suits every release.
import type { RecorderTraits } from '@tazza/natives';
import type { Bytes } from './bytes.ts';

interface Field {
  readonly name: string;
  readonly typeName: string;
  /** The value is a key of that type's constant pool. */
  readonly isPooled: boolean;
  readonly isArray: boolean;
}

export interface Type {
  readonly name: string;
  readonly id: number;
  readonly isEvent: boolean;
  /** With those that an event has implicitly. */
  readonly fields: readonly Field[];
}

/** For a pooled field: its key, or the text of a constant that has only a text. What is missing is zero or null. */
export type Value = number | bigint | boolean | string | undefined | Values | readonly Value[];
export interface Values {
  readonly [field: string]: Value;
}

/** Gives the key of a constant that has only a text. */
export type Intern = (typeName: string, text: string) => number;

const implicit = (name: string): Field => ({ name, typeName: 'long', isPooled: false, isArray: false });

/** Reads `jdk/jfr/internal/types/metadata.bin`, which `DataOutputStream` wrote. */
function readTypes(bytes: Uint8Array, { hasLevels, hasInternalTypes }: RecorderTraits): Type[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const decoder = new TextDecoder();
  let at = 0;
  const pass = (count: number): number => (at += count) - count;
  const flag = (): boolean => view.getUint8(pass(1)) !== 0;
  const text = (): string => {
    const length = view.getUint16(pass(2));
    return decoder.decode(bytes.subarray(pass(length), at));
  };
  const passTexts = (count: number): void => {
    for (let i = 0; i < count; i++) pass(view.getUint16(pass(2)));
  };
  const list = <T>(read: () => T): T[] => Array.from({ length: view.getInt32(pass(4)) }, read);

  const field = (): Field => {
    const [name, typeName] = [text(), text()];
    passTexts(2); // label, description
    const [isPooled, isArray] = [flag(), flag()];
    pass(1); // unsigned
    passTexts(3); // annotations, transition, relation
    pass(1); // experimental
    return { name, typeName, isPooled, isArray };
  };
  return list(() => {
    const declared = list(field);
    const name = text();
    passTexts(3); // label, description, category
    const [hasThread, hasStack, hasDuration, isPeriodic, hasCutoff] = [flag(), flag(), flag(), text() !== '', flag()];
    pass(1); // throttle
    if (hasLevels) passTexts(1);
    pass(hasInternalTypes ? 2 : 1); // experimental, internal
    const [id, isEvent] = [Number(view.getBigInt64(pass(8))), flag()];
    pass(1); // relation
    const leading = [
      'startTime',
      ((hasDuration && !isPeriodic) || hasCutoff) && 'duration',
      hasThread && 'eventThread',
      hasStack && !isPeriodic && 'stackTrace',
    ].filter((each) => each !== false);
    return { name, id, isEvent, fields: isEvent ? [...leading.map(implicit), ...declared] : declared };
  });
}

export class Types {
  readonly byName: ReadonlyMap<string, Type>;

  constructor(description: Uint8Array, traits: RecorderTraits) {
    this.byName = new Map(readTypes(description, traits).map((type) => [type.name, type]));
  }

  /** One that every release has. */
  named(name: string): Type {
    const type = this.byName.get(name);
    if (!type) throw new Error(`jdk.jfr has no type ${name}`);
    return type;
  }

  write(out: Bytes, type: Type, values: Values, intern: Intern): void {
    for (const field of type.fields) {
      const value = values[field.name];
      if (field.isArray) {
        const elements = (value ?? []) as readonly Value[];
        out.varint(elements.length);
        for (const element of elements) this.writeField(out, field, element, intern);
      } else {
        this.writeField(out, field, value, intern);
      }
    }
  }

  private writeField(out: Bytes, { typeName, isPooled }: Field, value: Value, intern: Intern): unknown {
    if (isPooled) return out.varint(typeof value === 'string' ? intern(typeName, value) : Number(value ?? 0));
    switch (typeName) {
      case 'long':
        return out.varint((value ?? 0) as number | bigint);
      case 'int':
        return out.varint(Number(value ?? 0) >>> 0);
      case 'short':
      case 'char':
        return out.varint(Number(value ?? 0) & 0xffff);
      case 'boolean':
      case 'byte':
        return out.u1(Number(value ?? 0));
      case 'float':
        return out.float(Number(value ?? 0));
      case 'double':
        return out.double(Number(value ?? 0));
      case 'java.lang.String':
        return out.string(value as string | undefined);
      default:
        return this.write(out, this.named(typeName), (value ?? {}) as Values, intern);
    }
  }
}
