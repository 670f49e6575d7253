// Flight Recorder rewrites an event class when a recording enables it. That cannot add members, so, as on HotSpot, they
// are added as it is loaded. The methods do nothing until then, and compile away.
import { Access, type ClassFile, type FieldInfo, type MethodInfo, parseClass } from '@tazza/classfile';
import type { JavaClass } from '@tazza/loader';

const u2 = (value: number): number[] => [value >>> 8, value & 0xff];
const startOf = ({ attributesOffset }: FieldInfo | MethodInfo): number => attributesOffset - 6;
const RETURN = { '()V': [0xb1], '()Z': [0x03, 0xac] };
const METHODS = { begin: '()V', end: '()V', commit: '()V', isEnabled: '()Z', shouldCommit: '()Z' } as const;

export function isEvent(type: JavaClass | undefined): boolean {
  return type !== undefined && (type.name === 'jdk/internal/event/Event' || isEvent(type.superclass));
}

/** For a subclass of an event class. One that is abstract, or that has any of the members, is left as it is. */
export function withEventMembers(file: ClassFile, hasHandlers: boolean): ClassFile {
  const bytes = Array.from(file.bytes);
  if (file.name === 'jdk/jfr/Event') {
    for (const method of file.methods) bytes[startOf(method) + 1] &= ~Access.Final;
    return parseClass(Uint8Array.from(bytes));
  }
  const [own, type] = hasHandlers
    ? ['eventHandler', 'handlers/EventHandler']
    : ['eventConfiguration', 'event/EventConfiguration'];
  const fields = { [own]: `Ljdk/jfr/internal/${type};`, startTime: 'J', duration: 'J' };
  const added: Record<string, string> = { ...fields, ...METHODS };
  const clashes = [...file.fields, ...file.methods].some(({ name, descriptor }) => added[name] === descriptor);
  const texts = ['Code', ...Object.entries(added).flat()];
  if (clashes || file.accessFlags & Access.Abstract || file.pool.count + texts.length > 0xffff) return file;

  const index = (text: string): number[] => u2(file.pool.count + texts.indexOf(text));
  const member = (flags: number, name: string): number[] => [
    ...u2(flags | Access.Synthetic),
    ...index(name),
    ...index(added[name]),
  ];
  /** From the end, so that earlier offsets hold. */
  const insert = (countAt: number, at: number, entries: number[][]): void => {
    bytes.splice(at, 0, ...entries.flat());
    bytes.splice(countAt, 2, ...u2(((bytes[countAt] << 8) | bytes[countAt + 1]) + entries.length));
  };
  const methodsAt = (file.methods[0] ? startOf(file.methods[0]) : file.attributesOffset) - 2;
  const methods = Object.entries(METHODS).map(([name, descriptor]) => {
    const code = RETURN[descriptor];
    const attribute = [0, 1, 0, 1, 0, 0, 0, code.length, ...code, 0, 0, 0, 0];
    return [...member(Access.Public, name), 0, 1, ...index('Code'), 0, 0, 0, attribute.length, ...attribute];
  });
  insert(methodsAt, file.attributesOffset, methods);
  const field = (name: string): number[] => [
    ...member(Access.Private | (name === own ? Access.Static : Access.Transient), name),
    0,
    0,
  ];
  insert(file.pool.end + 8 + 2 * file.interfaceIndexes.length, methodsAt, Object.keys(fields).map(field));
  insert(
    8,
    file.pool.end,
    texts.map((text) => [1, ...u2(text.length), ...new TextEncoder().encode(text)]),
  );
  return parseClass(Uint8Array.from(bytes));
}
