import { describeConstant, externalName, Tag } from '@tazza/classfile';
import { offsetBy, type RecordAddress } from '@tazza/heap-gc';
import { ClassRecord, type Field, type JavaClass, JavaError, outcomeIn } from '@tazza/loader';
import { methodLabel, sourceName, withoutPackage } from './names.ts';

/** An entry of a run-time constant pool (JVMS 5.1). */
export interface PoolEntry {
  readonly index: number;
  /** Such as `Methodref`. */
  readonly tag: string;
  readonly text: string;
  /** A `constant` needs no resolution. */
  readonly state: 'constant' | 'symbolic' | 'resolved' | 'failed';
  /** What it has been resolved to, or the error. */
  readonly outcome?: string;
}

const TAG_NAMES = new Map<number, string>(Object.entries(Tag).map(([name, tag]) => [tag, name]));
const RESOLVABLE: ReadonlySet<number> = new Set([
  Tag.Class,
  Tag.String,
  Tag.Fieldref,
  Tag.Methodref,
  Tag.InterfaceMethodref,
  Tag.MethodHandle,
  Tag.MethodType,
  Tag.Dynamic,
  Tag.InvokeDynamic,
]);

/** `word` is what `poolSlot` holds. */
function describeTarget({ area, file: { pool }, memory }: JavaClass, index: number, word: RecordAddress): string {
  switch (pool.tag(index)) {
    case Tag.Class:
      return `class ${sourceName(area.classAt(word))}`;
    case Tag.Fieldref: {
      const { name, descriptor } = pool.memberRef(index);
      const { holder, offset, isStatic } = area.classAt(word).declaredField(name, descriptor) as Field;
      return `${isStatic ? 'static field' : `offset ${offset}`} of ${withoutPackage(sourceName(holder))}`;
    }
    case Tag.Methodref:
    case Tag.InterfaceMethodref:
    case Tag.InvokeDynamic:
      return methodLabel(area.methodAt(word));
    default: {
      const object = memory.u32[word >>> 2];
      if (object === 0) return 'null';
      return `${withoutPackage(sourceName(area.classAt(memory.u32[object >>> 2] as RecordAddress)))} at 0x${object.toString(16)}`;
    }
  }
}

export function viewPoolEntry(type: JavaClass, index: number): PoolEntry {
  const { pool, thisClass } = type.file;
  const entry = { index, tag: TAG_NAMES.get(pool.tag(index)) as string, text: describeConstant(pool, index) };
  if (!RESOLVABLE.has(pool.tag(index))) return { ...entry, state: 'constant' };
  // `poolSlot` would allocate the words of a pool in which nothing is resolved.
  const words = type.addressIn(ClassRecord.pool);
  try {
    const word = index === thisClass ? type.address : words && outcomeIn(type, offsetBy(words, index * 4));
    if (word === 0) return { ...entry, state: 'symbolic' };
    return { ...entry, state: 'resolved', outcome: describeTarget(type, index, word) };
  } catch (error) {
    if (!(error instanceof JavaError)) throw error;
    return { ...entry, state: 'failed', outcome: `${externalName(error.className)}: ${error.message}` };
  }
}

export function viewPool(type: JavaClass): PoolEntry[] {
  const { pool } = type.file;
  const indices = Array.from({ length: pool.count }, (_, index) => index);
  return indices.filter((index) => pool.tag(index) !== 0).map((index) => viewPoolEntry(type, index));
}
