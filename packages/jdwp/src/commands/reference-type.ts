import { type Field, type JavaClass, type Method, modifiersOf, statusOf } from '@tazza/inspect';
import { JdwpError } from '../constants.ts';
import { signatureOf } from '../writer.ts';
import type { Command } from './command.ts';
import { preparedClasses, readLimit } from './common.ts';

const ACC_SYNTHETIC = 0x1000;
/** JDWP's own mark of a synthetic member. */
const SYNTHETIC_BITS = 0xf0000000;

function present<T>(information: T | undefined | false): T {
  if (information === undefined || information === false) throw new JdwpError('ABSENT_INFORMATION');
  return information;
}

function fileOf(type: JavaClass): JavaClass['file'] {
  return present(type.hasFile && type.file);
}

function prepared(type: JavaClass): JavaClass {
  if (type.hasFile && statusOf(type) === 'loaded') throw new JdwpError('CLASS_NOT_PREPARED');
  return type;
}

const members =
  (of: (type: JavaClass) => readonly (Field | Method)[], isGeneric: boolean): Command =>
  (input, out) =>
    out.list(of(prepared(input.type())), (member) => {
      const { name, descriptor, accessFlags, info } = member;
      out.member(member).string(name).string(descriptor);
      if (isGeneric) out.string(info?.signature ?? '');
      const isSynthetic = (accessFlags & ACC_SYNTHETIC) !== 0 || info?.attribute('Synthetic') !== undefined;
      out.int(accessFlags | (isSynthetic ? SYNTHETIC_BITS : 0));
    });

const fields = (type: JavaClass): Field[] => type.fields.filter(({ info }) => info);
const methods = (type: JavaClass): Method[] => type.methods;

export const referenceType: Record<number, Command> = {
  1: function Signature(input, out) {
    out.string(signatureOf(input.type()));
  },
  2: function ClassLoader(input, out, { inspector }) {
    out.object(inspector.ids.idOf(input.type().loader.object));
  },
  3: function Modifiers(input, out) {
    out.int(modifiersOf(input.type()));
  },
  4: members(fields, false),
  5: members(methods, false),
  6: function GetValues(input, out, { inspector }) {
    input.type();
    out.list(
      input.list(() => input.field()),
      (field) => out.value(inspector.objects.getField(0, field)),
    );
  },
  7: function SourceFile(input, out) {
    out.string(present(fileOf(input.type()).sourceFile));
  },
  // As on HotSpot, by name: the members and local classes, but not the anonymous ones.
  8: function NestedTypes(input, out, { inspector }) {
    const outer = input.type();
    const isNested = ({ name, loader }: JavaClass): boolean =>
      loader === outer.loader &&
      name.startsWith(outer.name) &&
      /^\$\d*[^\d$][^$]*$/.test(name.slice(outer.name.length));
    out.list(preparedClasses(inspector).filter(isNested), (type) => out.taggedType(type));
  },
  9: function Status(input, out) {
    out.classStatus(input.type());
  },
  10: function Interfaces(input, out) {
    const type = prepared(input.type());
    out.list(type.hasFile ? type.interfaces : [], (other) => out.type(other));
  },
  11: function ClassObject(input, out, { inspector }) {
    out.object(inspector.objects.mirrorOf(input.type()));
  },
  12: function SourceDebugExtension(input, out) {
    out.bytes(present(fileOf(input.type()).attribute('SourceDebugExtension')));
  },
  13: function SignatureWithGeneric(input, out) {
    const type = input.type();
    out.string(signatureOf(type)).string((type.hasFile && type.file.signature) || '');
  },
  14: members(fields, true),
  15: members(methods, true),
  16: function Instances(input, out, { inspector }) {
    out.list(inspector.objects.instancesOf(input.type(), readLimit(input)), (id) => out.taggedObject(id));
  },
  17: function ClassFileVersion(input, out) {
    const { majorVersion, minorVersion } = fileOf(input.type());
    out.int(majorVersion).int(minorVersion);
  },
  18: function ConstantPool(input, out) {
    const { pool, bytes } = fileOf(input.type());
    // JVMS 4.1: the magic number, the version and the count come first.
    out.int(pool.count).bytes(bytes.subarray(10, pool.end));
  },
  19: function Module(input, out, { inspector }) {
    out.object(inspector.ids.idOf(input.type().module.object));
  },
};
