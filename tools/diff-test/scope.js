/** The primitive types that variables have, each with the type that its values compute in. */
export const PRIMITIVES = {
  int: 'int',
  long: 'long',
  float: 'float',
  double: 'double',
  boolean: 'boolean',
  byte: 'int',
  short: 'int',
  char: 'int',
};

/** Features cost more than plain statements, so they stay out of the deepest loops. */
const MOST_FEATURE_REPEATS = 56;

/** What code at one place in a program can use. */
export class Scope {
  /** Each is `{ name, type, isReadOnly }`. */
  variables = [];
  /** Expressions that count through a loop from about 0, each with the array that bounds it, if one does. */
  counters = [];
  /** Statements that leave or repeat an enclosing statement. */
  jumps = [];
  /** The static methods that may be called, each `{ name, cost }`. */
  callees = [];
  /** The methods of shapes call none, so that they end. */
  mayCallShapes = false;
  /** Whether it is in a `try`. */
  isProtected = false;
  /** How often this place may run in one call of the method. */
  repeats = 1;
  /** How deep statements are nested here. */
  depth = 0;
  /** The features that code here may use. */
  features = [];
  /** Shared by all scopes. */
  program = { members: 0 };
  /** Shared by the scopes of one method: about how many statements a call runs, how many it has, and its names. */
  method = { cost: 0, statements: 0, names: 0 };

  /** `style` is what this program favours: its `types`, a `weight` for each kind of construct, and its `release`. */
  constructor(random, style) {
    this.random = random;
    this.style = style;
  }

  with(changes) {
    return Object.assign(new Scope(), this, changes);
  }

  newMethod(changes) {
    return this.with({ method: { cost: 0, statements: 0, names: 0 }, ...changes });
  }

  /** The scope of a nested statement. */
  inner(changes) {
    return this.with({ depth: this.depth + 1, ...changes });
  }

  freshName(prefix) {
    return `${prefix}${this.method.names++}`;
  }

  memberName(prefix) {
    return `${prefix}${this.program.members++}`;
  }

  /** A value or a statement of one of the features, if the dice and the place allow one. */
  feature(kind, odds) {
    if (this.features.length === 0 || this.repeats > MOST_FEATURE_REPEATS || !this.random.oneIn(odds)) return undefined;
    const rules = this.random.pick(this.features)[kind];
    // What it nests is mostly plain, or it would never end.
    const inner = this.random.oneIn(4) ? this : this.with({ features: [] });
    return inner.choose({ ...rules, none: [1, () => null] }) ?? undefined;
  }

  pick(...items) {
    return this.random.pick(items);
  }

  /** A primitive type of this program's. With `computesIn`, one whose values have that type, if there is one. */
  primitive(computesIn) {
    const types = this.style.types.filter((type) => !computesIn || PRIMITIVES[type] === computesIn);
    return this.random.pick(types) ?? computesIn;
  }

  /** The name of a variable of that type, if there is one. */
  variable(type, isAssigned = false) {
    return this.random.pick(this.variables.filter((v) => v.type === type && !(isAssigned && v.isReadOnly)))?.name;
  }

  /** Runs one of the rules, each `[usual weight, make]`. A rule gives undefined where it does not apply. */
  choose(rules, ...args) {
    const weighted = Object.entries(rules).map(([name, [weight, make]]) => [weight * this.style.weight(name), make]);
    const total = weighted.reduce((sum, [weight]) => sum + weight, 0);
    for (;;) {
      let left = this.random.below(total);
      const made = weighted.find(([weight]) => (left -= weight) < 0)[1](this, ...args);
      if (made !== undefined) return made;
    }
  }
}
