// How a `-XX` flag is declared and read. It is here since the heap is the lowest package that has flags.
import { wrongArgument } from './expectations.ts';

interface FlagTypes {
  boolean: boolean;
  /** Bytes. */
  size: number;
  /** A whole number that is not negative. */
  count: number;
  integer: number;
  real: number;
  text: string;
  /** Text, to which each use on a command line adds a line. */
  lines: string;
}

/** All that is known of one flag. */
export type FlagDeclaration = {
  [Type in keyof FlagTypes]: {
    readonly type: Type;
    /** Without one, a switch is off and any other flag is undefined. */
    readonly default?: FlagTypes[Type];
    /** One line for `--help-extra`, as a plain string: builds for browsers leave it out. */
    readonly help: string;
    /** What the help calls the value, such as `PATH`. */
    readonly label?: string;
    readonly min?: number;
    readonly max?: number;
    readonly choices?: readonly string[];
    /** Whether the management beans may change it. Read it each time that it is needed. */
    readonly isManageable?: true;
  };
}[keyof FlagTypes];

/** The text of each flag that was given, by name. A switch is `true` or `false`, and a size may have a unit: `64m`. */
export type GivenFlags = ReadonlyMap<string, string> | Readonly<Record<string, string>>;

type Declarations = Readonly<Record<string, FlagDeclaration>>;

type ValueOf<D extends FlagDeclaration> = D extends { choices: readonly (infer Choice)[] }
  ? Choice
  : FlagTypes[D['type']];

/** The values of some flags, each of its declared type. */
export type FlagValues<T extends Declarations> = {
  readonly [Name in keyof T]:
    ValueOf<T[Name]> | (T[Name] extends { default: unknown } | { type: 'boolean' } ? never : undefined);
};

/** Flags that are read together. */
export interface FlagSet<T extends Declarations = Declarations> {
  /** The heading under which the help lists them. */
  readonly topic: string;
  declarations(): T;
  /**
   * The value of each: what was given, or else its default.
   * @throws RangeError if a text does not suit its flag
   */
  read(given: GivenFlags | undefined): FlagValues<T>;
  /** The same without the defaults. */
  given(given: GivenFlags | undefined): Partial<FlagValues<T>>;
}

/** What was given for a flag, if anything. */
export function flagText(given: GivenFlags | undefined, name: string): string | undefined {
  return given instanceof Map ? given.get(name) : (given as Record<string, string> | undefined)?.[name];
}

function numberIn(text: string, hasUnits: boolean): number {
  const [, digits, unit] = (hasUnits && /^(\d+)([kmgt])$/i.exec(text)) || [];
  if (unit) return Number(digits) * 1024 ** ' kmgt'.indexOf(unit.toLowerCase());
  return text.trim() === '' ? NaN : Number(text);
}

/**
 * The value that a text stands for.
 * @throws RangeError if the text does not suit the flag
 */
export function flagValue(
  name: string,
  declaration: Omit<FlagDeclaration, 'help'>,
  given: string,
): FlagTypes[keyof FlagTypes] {
  const { type, choices, min = type === 'size' || type === 'count' ? 0 : -Infinity, max = Infinity } = declaration;
  const text = String(given);
  const refusal = (expected: string): RangeError => new RangeError(`-XX:${name} must be ${expected}, not '${text}'`);
  if (type === 'boolean') {
    if (text !== 'true' && text !== 'false') throw refusal('true or false');
    return text === 'true';
  }
  if (type === 'text' || type === 'lines') {
    if (choices && !choices.includes(text)) throw refusal(`one of ${choices.join(', ')}`);
    return text;
  }
  const value = numberIn(text, type === 'size');
  if (type === 'real' ? !Number.isFinite(value) : !Number.isInteger(value))
    throw refusal(type === 'real' ? 'a number' : 'a whole number');
  if (value < min || value > max) throw refusal(max === Infinity ? `at least ${min}` : `from ${min} to ${max}`);
  return value;
}

/** Declares flags. The table is a function, so that flags that a run does not read cost it nothing. */
export function declareFlags<const T extends Declarations>(topic: string, declarations: () => T): FlagSet<T> {
  if (typeof topic !== 'string') throw wrongArgument('topic', 'a heading for the help', topic);
  if (typeof declarations !== 'function')
    throw wrongArgument('declarations', 'a function that returns the flags by name', declarations);
  const valuesOf = (given: GivenFlags | undefined, hasDefaults: boolean): FlagValues<T> => {
    const table = declarations();
    const values: Record<string, unknown> = {};
    for (const name in table) {
      const declaration = table[name];
      const text = flagText(given, name);
      if (text !== undefined) values[name] = flagValue(name, declaration, text);
      else if (hasDefaults)
        values[name] = declaration.type === 'boolean' ? declaration.default === true : declaration.default;
    }
    return values as FlagValues<T>;
  };
  return { topic, declarations, read: (given) => valuesOf(given, true), given: (given) => valuesOf(given, false) };
}
