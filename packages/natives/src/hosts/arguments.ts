// The checks of what users pass to a host.

/** What a value must be, in words, and the test of that. */
export type Expectation = readonly [what: string, holds: (value: unknown) => boolean];

export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

export const hasMethod = (value: unknown, name: string): boolean =>
  isObject(value) && typeof Reflect.get(value, name) === 'function';

export const BOOLEAN: Expectation = ['a boolean', (value) => typeof value === 'boolean'];
export const FUNCTION: Expectation = ['a function', (value) => typeof value === 'function'];
export const STRING: Expectation = ['a string', (value) => typeof value === 'string'];
export const VARIABLES: Expectation = [
  'an object whose values are strings',
  (value) => isObject(value) && Object.values(value).every((text) => typeof text === 'string'),
];

export function refuse(name: string, what: string, value: unknown): never {
  const kind = isObject(value) ? (value.constructor?.name ?? 'object') : typeof value;
  const given = typeof value === 'string' ? JSON.stringify(value) : Object(value) === value ? kind : String(value);
  throw new TypeError(`expected ${name} to be ${what}, not ${given}`);
}

/** @throws TypeError that says what `name` was expected to be */
export function check(name: string, value: unknown, [what, holds]: Expectation): void {
  if (!holds(value)) refuse(name, what, value);
}

/** Every option may be left out, and a subclass may pass on others of its own. */
export function checkOptions<Options>(options: Options, known: Record<keyof Options, Expectation>): void {
  if (!isObject(options)) refuse('the options', 'an object', options);
  for (const name in known) if (options[name] !== undefined) check(name, options[name], known[name]);
}
