// The constant pool (JVMS 4.4), in HotSpot's three passes: each entry alone, the tags that it refers to, the names.

import { u2 } from '../bytes.ts';
import { ENTRY_SIZES } from '../constant-pool.ts';
import { MajorVersion, ReferenceKind, Tag } from '../constants.ts';
import { ClassFormatError, truncated } from '../errors.ts';
import { isModifiedUtf8 } from '../modified-utf8.ts';
import type { FormatReader } from './format-reader.ts';
import { LEFT_PARENTHESIS, LESS_THAN, type NameChecker } from './name-checker.ts';

const BAD_INDEX = 'Invalid constant pool index %';

/** Returns the tag of the first Module or Package entry, or 0. Only a `module-info` may have them. */
export function checkEntries(bytes: Uint8Array, name: string): number {
  const fail = (fault: string): never => {
    throw new ClassFormatError(`${fault} in class file ${name}`);
  };
  const version = u2(bytes, 6);
  const count = u2(bytes, 8);
  const allowOverlong = version < MajorVersion.Java1_4;
  let moduleTag = 0;
  let at = 10;
  if (at >= bytes.length) throw truncated();
  if (count === 0) fail('Illegal constant pool size 0');
  for (let index = 1; index < count; index++) {
    const tag = bytes[at++];
    const size = tag === Tag.Utf8 ? 2 + u2(bytes, at) : ENTRY_SIZES[tag];
    if (!size || (tag >= Tag.Module && version < MajorVersion.Java9)) fail(`Unknown constant tag ${tag}`);
    if (tag >= Tag.Module) moduleTag ||= tag;
    else if (tag >= Tag.MethodHandle && version < (tag === Tag.Dynamic ? MajorVersion.Java11 : MajorVersion.Java7)) {
      fail(`Class file version does not support constant tag ${tag}`);
    } else if ((tag === Tag.Long || tag === Tag.Double) && ++index === count) {
      fail(`Invalid constant pool entry ${index - 1}`);
    }
    if (at + size >= bytes.length) throw truncated();
    if (tag === Tag.Utf8 && !isModifiedUtf8(bytes, at + 2, at + size, allowOverlong)) {
      fail('Illegal UTF8 string in constant pool');
    }
    at += size;
  }
  return moduleTag;
}

/** Returns how many bootstrap methods the pool needs. */
export function checkReferences(reader: FormatReader): number {
  const { bytes, pool } = reader;
  let bootstrapMethods = 0;
  for (let index = 1; index < pool.count; index++) {
    const at = pool.offset(index);
    switch (pool.tag(index)) {
      case Tag.Class:
      case Tag.String:
      case Tag.MethodType:
        reader.expect(u2(bytes, at), Tag.Utf8, BAD_INDEX);
        break;
      case Tag.Fieldref:
      case Tag.Methodref:
      case Tag.InterfaceMethodref:
        reader.expect(u2(bytes, at), Tag.Class, BAD_INDEX);
        reader.expect(u2(bytes, at + 2), Tag.NameAndType, BAD_INDEX);
        break;
      case Tag.NameAndType:
        reader.expect(u2(bytes, at), Tag.Utf8, BAD_INDEX);
        reader.expect(u2(bytes, at + 2), Tag.Utf8, BAD_INDEX);
        break;
      case Tag.MethodHandle:
        checkHandleKind(reader, index);
        break;
      case Tag.Dynamic:
      case Tag.InvokeDynamic:
        bootstrapMethods = Math.max(bootstrapMethods, u2(bytes, at) + 1);
        reader.expect(u2(bytes, at + 2), Tag.NameAndType, BAD_INDEX);
    }
  }
  return bootstrapMethods;
}

function checkHandleKind(reader: FormatReader, index: number): void {
  const { pool } = reader;
  const { kind, reference } = pool.methodHandle(index);
  const tag = pool.tag(reference);
  const fault = `Invalid constant pool index ${reference}`;
  if (reference === 0 || reference >= pool.count) reader.fail(fault);
  if (kind < ReferenceKind.GetField || kind > ReferenceKind.InvokeInterface) {
    reader.fail(`Bad method handle kind at constant pool index ${index}`);
  }
  let wanted: string | undefined;
  if (kind <= ReferenceKind.PutStatic) {
    if (tag !== Tag.Fieldref) wanted = 'a field';
  } else if (kind === ReferenceKind.InvokeInterface) {
    if (tag !== Tag.InterfaceMethodref) wanted = 'an interface method';
  } else if (tag !== Tag.Methodref) {
    const isDirect = kind === ReferenceKind.InvokeStatic || kind === ReferenceKind.InvokeSpecial;
    if (!isDirect || tag !== Tag.InterfaceMethodref || reader.version < MajorVersion.Java8) wanted = 'a method';
  }
  if (wanted) throw new ClassFormatError(`${fault} in class file ${reader.name} (not ${wanted})`);
}

export function checkPoolNames(reader: FormatReader, names: NameChecker): void {
  const { bytes, pool } = reader;
  for (let index = 1; index < pool.count; index++) {
    const at = pool.offset(index);
    const tag = pool.tag(index);
    switch (tag) {
      case Tag.Class:
        names.className(u2(bytes, at));
        break;
      case Tag.NameAndType:
        checkNameAndType(reader, names, u2(bytes, at), u2(bytes, at + 2));
        break;
      case Tag.Fieldref:
      case Tag.Methodref:
      case Tag.InterfaceMethodref:
      case Tag.Dynamic:
      case Tag.InvokeDynamic:
        checkMember(reader, names, tag, pool.offset(u2(bytes, at + 2)));
        break;
      case Tag.MethodHandle:
        checkHandleName(reader, index);
        break;
      case Tag.MethodType:
        names.methodDescriptor(0, u2(bytes, at));
    }
  }
}

function checkNameAndType(reader: FormatReader, names: NameChecker, name: number, descriptor: number): void {
  const first = reader.firstByte(descriptor);
  const empty = first === 0 ? descriptor : reader.firstByte(name) === 0 ? name : 0;
  if (empty) throw new ClassFormatError(`Illegal zero length constant pool entry at ${empty} in class ${reader.name}`);
  if (first === LEFT_PARENTHESIS) {
    names.methodName(name);
    names.methodDescriptor(name, descriptor);
  } else {
    names.fieldName(name);
    names.fieldDescriptor(name, descriptor);
  }
}

function checkMember(reader: FormatReader, names: NameChecker, tag: number, nameAndTypeOffset: number): void {
  const name = u2(reader.bytes, nameAndTypeOffset);
  const descriptor = u2(reader.bytes, nameAndTypeOffset + 2);
  const isMethod = reader.firstByte(descriptor) === LEFT_PARENTHESIS;
  if (tag === Tag.Fieldref || tag === Tag.Dynamic) {
    if (isMethod) names.illegalDescriptor(tag === Tag.Dynamic ? 'CONSTANT_Dynamic' : 'Field', name, descriptor);
  } else if (!isMethod) {
    names.illegalDescriptor('Method', name, descriptor);
  } else if (tag === Tag.Methodref && reader.firstByte(name) === LESS_THAN) {
    if (reader.pool.utf8(name) !== '<init>') reader.fail(`Bad method name at constant pool index ${name}`);
    if (!names.returnsVoid(descriptor)) names.illegalDescriptor('Method', name, descriptor);
  }
}

function checkHandleName(reader: FormatReader, index: number): void {
  const { bytes, pool } = reader;
  const { kind, reference } = pool.methodHandle(index);
  if (kind <= ReferenceKind.PutStatic || kind === ReferenceKind.InvokeInterface) return;
  const name = u2(bytes, pool.offset(u2(bytes, pool.offset(reference) + 2)));
  const constructs = kind === ReferenceKind.NewInvokeSpecial;
  if (constructs !== (reader.firstByte(name) === LESS_THAN && pool.utf8(name) === '<init>')) {
    reader.fail(`Bad ${constructs ? 'constructor' : 'method'} name at constant pool index ${name}`);
  }
}
