/** Constant-pool tags (JVMS 4.4). */
export const Tag = {
  Utf8: 1,
  Integer: 3,
  Float: 4,
  Long: 5,
  Double: 6,
  Class: 7,
  String: 8,
  Fieldref: 9,
  Methodref: 10,
  InterfaceMethodref: 11,
  NameAndType: 12,
  MethodHandle: 15,
  MethodType: 16,
  Dynamic: 17,
  InvokeDynamic: 18,
  Module: 19,
  Package: 20,
} as const;

/** Access flags of classes, fields and methods (JVMS 4.1, 4.5, 4.6). */
export const Access = {
  Public: 0x0001,
  Private: 0x0002,
  Protected: 0x0004,
  Static: 0x0008,
  Final: 0x0010,
  Super: 0x0020,
  Synchronized: 0x0020,
  Volatile: 0x0040,
  Bridge: 0x0040,
  Transient: 0x0080,
  Varargs: 0x0080,
  Native: 0x0100,
  Interface: 0x0200,
  Abstract: 0x0400,
  Strict: 0x0800,
  Synthetic: 0x1000,
  Annotation: 0x2000,
  Enum: 0x4000,
  Module: 0x8000,
} as const;

/** Kinds of method handle (JVMS 5.4.3.5). */
export const ReferenceKind = {
  GetField: 1,
  GetStatic: 2,
  PutField: 3,
  PutStatic: 4,
  InvokeVirtual: 5,
  InvokeStatic: 6,
  InvokeSpecial: 7,
  NewInvokeSpecial: 8,
  InvokeInterface: 9,
} as const;

/** The major version of each Java release that changed the rules of the format (JVMS 4.1), and of the newest known. */
export const MajorVersion = {
  Java1: 45,
  Java1_4: 48,
  Java5: 49,
  Java6: 50,
  Java7: 51,
  Java8: 52,
  Java9: 53,
  Java11: 55,
  Java12: 56,
  Java16: 60,
  Java17: 61,
  Java25: 69,
} as const;

const CLASS_FLAGS = 0x7631;

/** The class flags that the JVM heeds: no unassigned bits, and an old interface is abstract even if it omits that. */
export function effectiveClassFlags(flags: number, majorVersion: number, alsoKnown = 0): number {
  const known = CLASS_FLAGS | alsoKnown | (majorVersion >= MajorVersion.Java9 ? Access.Module : 0);
  const implied = flags & Access.Interface && majorVersion < MajorVersion.Java6 ? Access.Abstract : 0;
  return (flags & known) | implied;
}

/** The element type that `newarray` makes, by its operand (JVMS 6.5). */
export const ARRAY_TYPES: readonly (string | undefined)[] = [
  undefined,
  undefined,
  undefined,
  undefined,
  'Z',
  'C',
  'F',
  'D',
  'B',
  'S',
  'I',
  'J',
];

/** The verification types that are a bare tag, by that tag (JVMS 4.7.4). Object and Uninitialized follow them. */
export const FRAME_ITEMS: readonly string[] = ['top', 'int', 'float', 'double', 'long', 'null', 'uninitializedThis'];
