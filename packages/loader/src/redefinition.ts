// Replacing the code and constants of a loaded class, as `java.lang.instrument` allows.
//
// A method keeps its record, so every linked call and method handle reaches the new code. Frames that are running the
// old code move to copies of the old records, whose holder is a view of the class as it was.

import { Access, type ClassFile, type FieldInfo, type MethodInfo, parseClass } from '@tazza/classfile';
import type { RecordAddress } from '@tazza/heap-gc';
import { langError } from './errors.ts';
import { JavaClass, type Method } from './java-class.ts';
import { poolSlot } from './pool-cache.ts';
import { ClassRecord, MethodRecord } from './records.ts';

/** The words of a class's record that belong to one class file. */
const VERSIONED = [ClassRecord.bytes, ClassRecord.byteLength, ClassRecord.methods, ClassRecord.pool];

/** A class with one class file and constant pool, whatever redefinitions come. */
export class ClassVersion extends JavaClass {
  private readonly own: Map<number, number> | undefined;

  constructor(javaClass: JavaClass, file = javaClass.file) {
    super(javaClass.area, javaClass.address, file);
    poolSlot(javaClass, 0);
    this.own = new Map(VERSIONED.map((offset) => [offset, javaClass.word(offset)]));
  }

  /** Gives it method records of its own, which start as copies. */
  withOwnMethods(): this {
    const size = this.file.methods.length * MethodRecord.SIZE;
    const [from, to] = [this.word(ClassRecord.methods), this.data.arena.allocate(size)];
    this.memory.u8.copyWithin(to, from, from + size);
    this.own?.set(ClassRecord.methods, to);
    return this;
  }

  override get current(): JavaClass {
    return this.area.classAt(this.address);
  }

  override word(offset: number): number {
    return this.own?.get(offset) ?? super.word(offset);
  }
}

function refuse(change: string): never {
  throw langError('UnsupportedOperationException', `class redefinition failed: attempted to ${change}`);
}

function keyOf({ name, descriptor }: FieldInfo | MethodInfo): string {
  return `${name}.${descriptor}`;
}

function relations(file: ClassFile): unknown {
  const names = (indexes: number[] | undefined): string[] | undefined =>
    indexes?.map((index) => file.pool.className(index)).sort();
  const host = file.nestHost && file.pool.className(file.nestHost);
  return [
    host,
    names(file.nestMembers),
    names(file.permittedSubclasses),
    file.recordComponents?.map(({ name, descriptor }) => [name, descriptor]),
  ];
}

/** Checks that `file` declares what `old` does, and returns it with its methods in the same order. */
export function alignWith(old: ClassFile, file: ClassFile): ClassFile {
  const differ = (aspect: (version: ClassFile) => unknown): boolean =>
    JSON.stringify(aspect(old)) !== JSON.stringify(aspect(file));
  if (old.name !== file.name) throw langError('NoClassDefFoundError', "class names don't match");
  if (differ(({ superName, interfaces }) => [superName, interfaces])) refuse('change superclass or interfaces');
  if (old.accessFlags !== file.accessFlags) refuse('change the class modifiers');
  if (differ(relations)) refuse('change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute');
  if (differ(({ fields }) => fields.map((field) => [keyOf(field), field.accessFlags])))
    refuse('change the schema (add/remove fields)');

  const byKey = new Map(file.methods.map((method) => [keyOf(method), method]));
  const methods = old.methods.map((method) => byKey.get(keyOf(method)));
  if (methods.includes(undefined)) refuse('delete a method');
  if (methods.length < byKey.size) refuse('add a method');
  const bytes = file.bytes.slice();
  let at = file.methods.length > 0 ? startOf(file.methods[0]) : 0;
  (methods as MethodInfo[]).forEach((method, index) => {
    if ((method.accessFlags ^ old.methods[index].accessFlags) & ~Access.Native) refuse('change method modifiers');
    const size = method.attributes.reduce((sum, { contents }) => sum + 6 + contents.length, 8);
    bytes.set(file.bytes.subarray(startOf(method), startOf(method) + size), at);
    at += size;
  });
  return parseClass(bytes);
}

/** JVMS 4.6: the flags, the name and the descriptor come before the attributes. */
function startOf(method: MethodInfo): number {
  return method.attributesOffset - 6;
}

/**
 * Gives the class a file that {@link alignWith} returned. No compiled frames may exist.
 * Returns the stand-ins for frames, by the address of each method whose code is replaced.
 */
export function redefine(
  javaClass: JavaClass,
  file: ClassFile,
  keeps: (method: Method) => boolean,
): Map<RecordAddress, Method> {
  const { area, data, memory } = javaClass;
  const replaced = javaClass.methods.filter((method) => !keeps(method));
  const former = new ClassVersion(javaClass).withOwnMethods();
  const bytes = data.arena.allocate(file.bytes.length);
  memory.u8.set(file.bytes, bytes);
  javaClass.setWord(ClassRecord.bytes, bytes);
  javaClass.setWord(ClassRecord.byteLength, file.bytes.length);
  javaClass.setWord(ClassRecord.pool, 0);
  const standIns = new Map(replaced.map(({ address, index }) => [address, former.methodAt(index)]));
  for (const method of replaced) {
    // All but its place in the method tables is filled in again.
    const vtableOffset = method.word(MethodRecord.vtableOffset);
    memory.u8.fill(0, method.address, method.address + MethodRecord.SIZE);
    method.setWord(MethodRecord.vtableOffset, vtableOffset);
  }
  javaClass.adoptFile(file);
  area.adoptMethods([...javaClass.methods, ...standIns.values()]);
  return standIns;
}
