// Reading
export type { ClassData } from './attributes.ts';
export { ClassFile, parseClass, type BootstrapMethod, type EnclosingMethod } from './class-file.ts';
export { CodeAttribute, type ExceptionHandler, type LineNumber, type LocalVariable } from './code-attribute.ts';
export {
  ConstantPool,
  type DynamicRef,
  type MemberRef,
  type MethodHandleRef,
  type NameAndType,
} from './constant-pool.ts';
export type { InnerClass } from './inner-classes.ts';
export { FieldInfo, MethodInfo, RecordComponent, type MethodParameter } from './members.ts';
export { type ModuleDescriptor, readModule } from './module-descriptor.ts';

// Format checking (JVMS 4.8)
export { ClassFormatError } from './errors.ts';
export { checkFormat, parseCheckedClass } from './format/check-format.ts';
export { checkVersion, type FormatOptions } from './version.ts';

// Writing. To change a class, see `@tazza/classfile/rewrite`.
export { ClassWriter, type ClassOptions, type FieldOptions, type MethodOptions } from './writer/class-writer.ts';
export { CodeWriter, type FrameType } from './writer/code-writer.ts';
export { PoolWriter, type Attributes, type Constant, type Dynamic, type Handle } from './writer/pool-writer.ts';
export { writeClass } from './writer/write-class.ts';

// Instructions
export {
  describeConstant,
  disassembleClass,
  disassembleCode,
  disassembleMethod,
  type DisassembledInstruction,
} from './disassembler.ts';
export {
  branchTargets,
  fallsThrough,
  instructionLength,
  localAccess,
  readSwitch,
  switchOperands,
  type LocalAccess,
  type Switch,
} from './instructions.ts';
export { OPCODES, type OpcodeInfo } from './opcode-table.ts';
export { Opcode, type Mnemonic } from './opcode.ts';

// The format's numbers, names and encodings
export { s2, s4, u2, u4 } from './bytes.ts';
export { Access, ARRAY_TYPES, MajorVersion, ReferenceKind, Tag } from './constants.ts';
export {
  externalName,
  parameterSlots,
  parseMethodDescriptor,
  slotSize,
  typeName,
  type MethodDescriptor,
} from './descriptors.ts';
export { decodeModifiedUtf8, encodeModifiedUtf8 } from './modified-utf8.ts';

// Where class files are found. `@tazza/classfile/node` opens them on disk.
export {
  bytesFile,
  type ClassSource,
  DamagedSourceError,
  type FoundClass,
  joinSources,
  type RandomAccessFile,
} from './sources/class-source.ts';
export { FolderSource } from './sources/folder.ts';
export { classesOf, type JarClass } from './sources/jar-classes.ts';
export { JarSource } from './sources/jar.ts';
export { JImageIndex } from './sources/jimage-index.ts';
export { JImage } from './sources/jimage.ts';

// For APIs that are built on this one
export { expectInternalName, wrongArgument } from './arguments.ts';
export { expectClassFile } from './class-file.ts';
