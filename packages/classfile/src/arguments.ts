// Checks at the doors of the API, for callers in plain JavaScript.

function describe(value: unknown): string {
  if (typeof value === 'string') return `the string ${JSON.stringify(value.slice(0, 80))}`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const kind = value.constructor?.name;
  return kind && kind !== 'Object' ? `an instance of ${kind}` : 'a plain object';
}

/** The error for a wrong argument: "`subject` must be `expected`, not ...". */
export function wrongArgument(subject: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${subject} must be ${expected}, not ${describe(value)}`);
}

export function expectBytes(value: unknown, subject: string): void {
  // Unlike `instanceof`, this admits an array of another realm.
  if (!ArrayBuffer.isView(value) || (value as Uint8Array).BYTES_PER_ELEMENT !== 1) {
    throw wrongArgument(subject, 'a Uint8Array', value);
  }
}

export function expectString(value: unknown, subject: string): void {
  if (typeof value !== 'string') throw wrongArgument(subject, 'a string', value);
}

export function expectFunction(value: unknown, subject: string): void {
  if (typeof value !== 'function') throw wrongArgument(subject, 'a function', value);
}

export function expectOptions(value: unknown): void {
  if (typeof value !== 'object' || value === null) throw wrongArgument('The options', 'an object', value);
}

/** The first three arguments of whatever declares a field or a method. */
export function expectMember(accessFlags: unknown, name: unknown, descriptor: unknown): void {
  if (typeof accessFlags !== 'number') throw wrongArgument('The access flags', 'a number, from `Access`', accessFlags);
  expectString(name, 'The name of a member');
  expectString(descriptor, 'The descriptor of a member');
}

/** Throws a `TypeError` unless `value` is a class's name with slashes (JVMS 4.2.1). */
export function expectInternalName(value: unknown, subject: string): void {
  if (typeof value !== 'string' || value.includes('.')) {
    throw wrongArgument(subject, 'an internal name such as "java/lang/String"', value);
  }
}
