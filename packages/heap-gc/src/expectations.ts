function describe(value: unknown): string {
  if (value instanceof Promise) return 'a promise';
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'an array' : 'an object';
  return typeof value === 'string' ? `'${value}'` : String(value);
}

/** The error for a wrong argument to a public function. */
export function wrongArgument(what: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${what}: expected ${expected}, not ${describe(value)}`);
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** @throws TypeError unless `value` is a number of bytes */
export function expectBytes(what: string, value: number): void {
  if (!Number.isFinite(value) || value < 0) throw wrongArgument(what, 'a number of bytes', value);
}

/** @throws TypeError unless `value` is a collector's definition */
export function expectCollector(value: unknown): void {
  if (typeof (value as { create?: unknown } | undefined)?.create !== 'function')
    throw wrongArgument('collector', 'a definition, such as what `await builtInCollectors.serial()` gives', value);
}
