// Fields and methods (JVMS 4.5, 4.6).

import { u2 } from '../bytes.ts';
import { Access, MajorVersion, Tag } from '../constants.ts';
import { externalName } from '../descriptors.ts';
import { ClassFormatError } from '../errors.ts';
import { FIELD_FLAGS } from '../members.ts';
import { ANNOTATED, checkAttributes, checkClassList, type AttributePlace } from './check-attributes.ts';
import { CodeChecker } from './check-code.ts';
import { checkFieldFlags, checkMethodFlags } from './check-flags.ts';
import type { FormatReader } from './format-reader.ts';
import type { NameChecker } from './name-checker.ts';

const FIELD: AttributePlace = {
  badName: 'Invalid field attribute index %',
  single: ANNOTATED,
  suffix: ' for field',
  markerPlace: 'field',
  badSignatureLength: "Wrong size % for field's Signature attribute",
};

const METHOD: AttributePlace = {
  badName: 'Invalid method attribute name index %',
  single: [
    'Code',
    'Exceptions',
    'MethodParameters',
    ...ANNOTATED,
    'RuntimeVisibleParameterAnnotations',
    'RuntimeInvisibleParameterAnnotations',
    'AnnotationDefault',
  ],
  suffix: ' for method',
  markerPlace: 'method',
  badSignatureLength: 'Invalid Signature attribute length %',
};

const WIDE_AND_FLOATING: Readonly<Record<string, number>> = { J: Tag.Long, F: Tag.Float, D: Tag.Double };
const MAX_ARGUMENT_SLOTS = 255;

export function checkFields(reader: FormatReader, names: NameChecker, inInterface: boolean): void {
  checkMembers(reader, names, 'field', () => {
    const flags = reader.u2() & FIELD_FLAGS;
    checkFieldFlags(reader, flags, inInterface);
    const name = reader.index(Tag.Utf8, 'Invalid constant pool index % for field name');
    names.fieldName(name);
    const descriptor = reader.index(Tag.Utf8, 'Invalid constant pool index % for field signature');
    names.fieldDescriptor(name, descriptor);
    let hasValue = false;
    checkAttributes(reader, FIELD, (attribute, length) => {
      if (attribute !== 'ConstantValue' || !(flags & Access.Static)) return false;
      if (hasValue) reader.fail('Duplicate ConstantValue attribute');
      if (length !== 2) reader.fail(`Invalid ConstantValue field attribute length ${length}`);
      checkConstantValue(reader, reader.pool.utf8(descriptor), reader.u2());
      return (hasValue = true);
    });
  });
}

/** JVMS 4.7.2. */
function checkConstantValue(reader: FormatReader, descriptor: string, index: number): void {
  const { pool } = reader;
  if (index === 0 || index >= pool.count) reader.fail(`Bad initial value index ${index} in ConstantValue attribute`);
  if (descriptor[0] === '[') reader.fail(`Unable to set initial value ${index}`);
  if (descriptor[0] !== 'L') {
    reader.expect(index, WIDE_AND_FLOATING[descriptor] ?? Tag.Integer, 'Inconsistent constant value type');
  } else if (descriptor !== 'Ljava/lang/String;' || pool.tag(index) !== Tag.String) {
    reader.fail('Bad string initial value');
  }
}

export function checkMethods(reader: FormatReader, names: NameChecker, inInterface: boolean): void {
  const code = new CodeChecker(reader, names);
  checkMembers(reader, names, 'method', () => {
    let flags = reader.u2();
    const nameIndex = reader.index(Tag.Utf8, 'Illegal constant pool index % for method name');
    names.methodName(nameIndex);
    const descriptor = reader.index(Tag.Utf8, 'Illegal constant pool index % for method signature');
    const name = reader.pool.utf8(nameIndex);
    if (name !== '<clinit>') checkMethodFlags(reader, flags, inInterface, name);
    else if (reader.version < MajorVersion.Java7 || flags & Access.Static) flags = Access.Static;
    else reader.fail('Method <clinit> is not static');
    if (name[0] === '<') checkInitializer(reader, names, nameIndex, descriptor, inInterface);
    const slots = names.methodDescriptor(nameIndex, descriptor) + (flags & Access.Static ? 0 : 1);
    if (slots > MAX_ARGUMENT_SLOTS) reader.fail('Too many arguments in method signature');
    checkMethodAttributes(reader, code, !(flags & (Access.Native | Access.Abstract)), slots);
    code.matchVariables();
  });
}

/** JVMS 2.9. */
function checkInitializer(
  reader: FormatReader,
  names: NameChecker,
  name: number,
  descriptor: number,
  inInterface: boolean,
): void {
  const { pool, version } = reader;
  const isConstructor = pool.utf8(name) === '<init>';
  if (isConstructor && inInterface) {
    throw new ClassFormatError(`Interface cannot have a method named <init>, class file ${reader.name}`);
  }
  const mayHaveParameters = isConstructor || version < MajorVersion.Java7;
  if (mayHaveParameters ? !names.returnsVoid(descriptor) : pool.utf8(descriptor) !== '()V') {
    names.illegalDescriptor('Method', name, descriptor);
  }
}

function checkMethodAttributes(reader: FormatReader, code: CodeChecker, needsCode: boolean, slots: number): void {
  let hasCode = false;
  checkAttributes(reader, METHOD, (name, length) => {
    if (name === 'Code') {
      if (!needsCode) reader.fail('Code attribute in native or abstract methods');
      code.check(length, slots);
      return (hasCode = true);
    }
    if (name === 'Exceptions') {
      const size = checkClassList(reader, 'Exception name has bad type at constant pool %');
      if (size !== length) reader.fail('Exceptions attribute has wrong length');
      return true;
    }
    // The names of parameters are checked when reflection asks for them (JVMS 4.7.24).
    if (name === 'MethodParameters') {
      reader.need(1);
      if (length !== 1 + 4 * reader.bytes[reader.at]) {
        throw new ClassFormatError(`Invalid MethodParameters method attribute length ${length} in class file`);
      }
    }
    return false;
  });
  if (needsCode && !hasCode) reader.fail('Absent Code attribute in method that is not native or abstract');
}

/** Reads a table of members with `checkOne`. No two may have the same name and descriptor. */
function checkMembers(reader: FormatReader, names: NameChecker, kind: string, checkOne: () => void): void {
  const { bytes, pool } = reader;
  const seen = new Set<number>();
  let duplicate = 0;
  for (let left = reader.u2(); left > 0; left--) {
    reader.need(8);
    const { at } = reader;
    checkOne();
    const key = (names.identity(u2(bytes, at + 2)) << 16) | names.identity(u2(bytes, at + 4));
    if (seen.has(key)) duplicate ||= at;
    seen.add(key);
  }
  if (!duplicate) return;
  const descriptor = externalName(pool.utf8(u2(bytes, duplicate + 4)));
  reader.fail(`Duplicate ${kind} name "${pool.utf8(u2(bytes, duplicate + 2))}" with signature "${descriptor}"`);
}
