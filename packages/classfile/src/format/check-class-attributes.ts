// The attributes of a class (JVMS 4.7).

import { Access, MajorVersion, Tag } from '../constants.ts';
import { ClassFormatError } from '../errors.ts';
import { findNestingFault, readInnerClasses } from '../inner-classes.ts';
import { ANNOTATED, checkAttributes, checkClassList, type AttributePlace } from './check-attributes.ts';
import { checkClassFlags } from './check-flags.ts';
import type { FormatReader } from './format-reader.ts';
import type { NameChecker } from './name-checker.ts';

/** HotSpot looks into these once it has been through the table, in this order. */
const DEFERRED = ['InnerClasses', 'NestMembers', 'Record', 'PermittedSubclasses'];

const CLASS: AttributePlace = {
  badName: 'Attribute name has bad constant pool index %',
  single: [
    'SourceFile',
    'SourceDebugExtension',
    'EnclosingMethod',
    'BootstrapMethods',
    'NestHost',
    ...DEFERRED,
    ...ANNOTATED,
  ],
  suffix: '',
  markerPlace: 'classfile',
  badSignatureLength: 'Wrong Signature attribute length %',
  badSignatureIndex: 'Invalid constant pool index % in Signature attribute',
};

const COMPONENT: AttributePlace = {
  badName: 'Invalid Record attribute name index %',
  single: ANNOTATED,
  suffix: ' for Record component',
  badSignatureLength: 'Invalid Signature attribute length % in Record component',
};

/** `bootstrapMethods` is how many of them the constant pool needs. */
export function checkClassAttributes(
  reader: FormatReader,
  names: NameChecker,
  flags: number,
  bootstrapMethods: number,
): void {
  const found = new Map<string, { start: number; length: number }>();
  checkAttributes(reader, CLASS, (name, length) => {
    found.set(name, { start: reader.at, length });
    switch (name) {
      case 'SourceFile':
        reader.index(Tag.Utf8, 'Invalid SourceFile attribute at constant pool index %');
        return true;
      case 'EnclosingMethod':
        checkEnclosingMethod(reader, length);
        return true;
      case 'BootstrapMethods':
        checkBootstrapMethods(reader, length, bootstrapMethods);
        return true;
      case 'NestHost':
        if (found.has('NestMembers')) reader.fail('Conflicting NestMembers and NestHost attributes');
        if (length !== 2) reader.fail('Wrong NestHost attribute length');
        reader.index(Tag.Class, 'Nest-host class_info_index % has bad constant type');
        return true;
      case 'NestMembers':
        if (found.has('NestHost')) reader.fail('Conflicting NestHost and NestMembers attributes');
        return false;
      case 'PermittedSubclasses':
        if (flags & Access.Final) throw new ClassFormatError(`${name} attribute in final class file ${reader.name}`);
    }
    return false;
  });
  const end = reader.at;
  for (const name of DEFERRED) {
    const attribute = found.get(name);
    if (!attribute) continue;
    reader.at = attribute.start;
    if (name === 'InnerClasses') checkInnerClasses(reader, names);
    else if (name === 'Record') checkRecord(reader, names);
    else if (name === 'NestMembers') checkClassList(reader, 'Nest member class_info_index % has bad constant type');
    else checkClassList(reader, 'Permitted subclass class_info_index % has bad constant type');
    if (reader.at !== attribute.start + attribute.length && reader.version >= MajorVersion.Java5) {
      reader.fail(name === 'Record' ? 'Record attribute has wrong length' : `Wrong ${name} attribute length`);
    }
  }
  reader.at = end;
  if (bootstrapMethods > 0 && !found.has('BootstrapMethods')) reader.fail('Missing BootstrapMethods attribute');
}

function checkEnclosingMethod(reader: FormatReader, length: number): void {
  if (length !== 4) reader.fail(`Wrong EnclosingMethod attribute length ${length}`);
  reader.need(4);
  if (!reader.optionalIndex(Tag.Class, 'Invalid or out-of-bounds class index in EnclosingMethod attribute')) {
    reader.fail('Invalid class index in EnclosingMethod attribute');
  }
  reader.optionalIndex(Tag.NameAndType, 'Invalid or out-of-bounds method index in EnclosingMethod attribute');
}

function checkBootstrapMethods(reader: FormatReader, length: number, needed: number): void {
  if (length < 2) reader.fail(`Invalid BootstrapMethods attribute length ${length}`);
  reader.need(length);
  const end = reader.at + length;
  const count = reader.u2();
  if (count < needed) reader.fail('Short length on BootstrapMethods');
  for (let left = count; left > 0; left--) {
    reader.need(4);
    reader.index(Tag.MethodHandle, 'bootstrap_method_index % has bad constant type');
    const argumentCount = reader.u2();
    if (reader.at + 2 * argumentCount > end) {
      reader.fail('Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value');
    }
    for (let i = 0; i < argumentCount; i++) {
      const index = reader.u2();
      if (!isLoadable(reader.pool.tag(index))) reader.fail(`argument_index ${index} has bad constant type`);
    }
  }
  if (reader.at !== end) reader.fail('Bad length on BootstrapMethods');
}

/** JVMS 4.4, table C. */
function isLoadable(tag: number): boolean {
  return (tag >= Tag.Integer && tag <= Tag.String) || (tag >= Tag.MethodHandle && tag <= Tag.Dynamic);
}

function checkInnerClasses(reader: FormatReader, names: NameChecker): void {
  const start = reader.at;
  reader.take(8 * reader.u2());
  const entries = readInnerClasses(reader.bytes, start);
  for (const { inner, outer, name, accessFlags } of entries) {
    reader.expect(inner, Tag.Class, 'inner_class_info_index % has bad constant type');
    if (outer) reader.expect(outer, Tag.Class, 'outer_class_info_index % has bad constant type');
    if (outer && names.isArray(outer)) reader.fail('Outer class is an array class');
    if (name) reader.expect(name, Tag.Utf8, 'inner_name_index % has bad constant type');
    if (inner === outer) reader.fail('Class is both outer and inner class');
    checkClassFlags(reader, accessFlags);
  }
  const mayRepeat = new Set(entries.map(({ inner }) => inner)).size < entries.length;
  if (mayRepeat && reader.version >= MajorVersion.Java5 && findNestingFault(entries, reader.pool) === 'duplicate') {
    reader.fail('Duplicate entry in InnerClasses attribute');
  }
}

function checkRecord(reader: FormatReader, names: NameChecker): void {
  for (let left = reader.u2(); left > 0; left--) {
    reader.need(6);
    const name = reader.index(Tag.Utf8, 'Invalid constant pool index % for name in Record attribute');
    names.fieldName(name);
    const descriptor = reader.index(Tag.Utf8, 'Invalid constant pool index % for descriptor in Record attribute');
    names.fieldDescriptor(name, descriptor);
    checkAttributes(reader, COMPONENT);
  }
}
