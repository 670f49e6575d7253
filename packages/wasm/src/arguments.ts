/** The error for a wrong argument, from a caller in plain JavaScript. */
export function wrongArgument(subject: string, expected: string, value: unknown): TypeError {
  const shown = typeof value === 'number' || value == null ? String(value) : `a value of type ${typeof value}`;
  return new TypeError(`${subject} must be ${expected}, not ${shown}`);
}

export function expectName(name: string): void {
  if (typeof name !== 'string') throw wrongArgument('A name', 'a string', name);
}
