// Format checking (JVMS 4.8). The order of the checks and their messages are HotSpot's.

import { ClassFile, expectClassFile } from '../class-file.ts';
import { ConstantPool } from '../constant-pool.ts';
import { Access, effectiveClassFlags, Tag } from '../constants.ts';
import { ClassFormatError } from '../errors.ts';
import { checkVersion, UNKNOWN_NAME, type FormatOptions } from '../version.ts';
import { checkClassAttributes } from './check-class-attributes.ts';
import { checkClassFlags } from './check-flags.ts';
import { checkFields, checkMethods } from './check-members.ts';
import { checkEntries, checkPoolNames, checkReferences } from './check-pool.ts';
import { FormatReader } from './format-reader.ts';
import { NameChecker } from './name-checker.ts';

const OBJECT = 'java/lang/Object';

/** Throws `ClassFormatError` unless a JVM would accept the class's format. Its code is left to the verifier. */
export function checkFormat(file: ClassFile, options: FormatOptions = {}): void {
  expectClassFile(file);
  check(file.bytes, options, nameIfReadable(file), file.pool);
}

/**
 * `parseClass` and `checkFormat` in one, for a JVM: of several faults it reports the one that HotSpot does. Until
 * the class's own name has been read, messages use `name`.
 */
export function parseCheckedClass(bytes: Uint8Array, options: FormatOptions = {}, name = UNKNOWN_NAME): ClassFile {
  return new ClassFile(bytes, check(bytes, options, name));
}

function nameIfReadable(file: ClassFile): string {
  try {
    return file.name;
  } catch {
    return UNKNOWN_NAME;
  }
}

function check(bytes: Uint8Array, options: FormatOptions, name: string, parsedPool?: ConstantPool): ConstantPool {
  checkVersion(bytes, name, options);
  const moduleTag = checkEntries(bytes, name);
  const pool = parsedPool ?? new ConstantPool(bytes);
  const reader = new FormatReader(bytes, pool, name);
  const names = new NameChecker(reader);
  // A module's pool is not looked at: it is refused for its flags.
  const bootstrapMethods = moduleTag ? 0 : checkReferences(reader);
  if (!moduleTag) checkPoolNames(reader, names);

  reader.need(8);
  const flags = effectiveClassFlags(reader.u2(), reader.version);
  checkClassFlags(reader, flags);
  if (moduleTag) reader.fail(`Unknown constant tag ${moduleTag}`);
  const thisClass = reader.index(Tag.Class, 'Invalid this class index % in constant pool');
  if (names.isArray(thisClass)) reader.fail('Bad class name');
  reader.name = pool.className(thisClass);
  const superClass = reader.optionalIndex(Tag.Class, 'Invalid superclass index %');
  if (!superClass && reader.name !== OBJECT) reader.fail('Invalid superclass index 0');
  if (superClass && names.isArray(superClass)) reader.fail('Bad superclass name');
  const interfaceCount = checkInterfaces(reader, names);

  const isInterface = (flags & Access.Interface) !== 0;
  checkFields(reader, names, isInterface);
  checkMethods(reader, names, isInterface);
  checkClassAttributes(reader, names, flags, bootstrapMethods);
  if (reader.at < bytes.length) throw new ClassFormatError(`Extra bytes at the end of class file ${reader.name}`);
  if (reader.name === OBJECT && interfaceCount > 0) reader.fail('java.lang.Object cannot implement an interface');
  if (isInterface && superClass && pool.className(superClass) !== OBJECT) {
    reader.fail('Interfaces must have java.lang.Object as superclass');
  }
  return pool;
}

/** Returns how many there are. */
function checkInterfaces(reader: FormatReader, names: NameChecker): number {
  const seen = new Set<string>();
  let duplicate: string | undefined;
  for (let left = reader.u2(); left > 0; left--) {
    const index = reader.index(Tag.Class, 'Interface name has bad constant pool index %');
    if (names.isArray(index)) reader.fail('Bad interface name');
    const name = reader.pool.className(index);
    if (seen.has(name)) duplicate ??= name;
    seen.add(name);
  }
  if (duplicate) reader.fail(`Duplicate interface name "${duplicate}"`);
  return seen.size;
}
