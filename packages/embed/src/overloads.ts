// Chooses an overload as JLS 15.12.2 does, with each JavaScript value standing for the literal that would spell it.
import { Access } from '@tazza/classfile';
import { type JavaClass, JavaError, type Method, type Task } from '@tazza/loader';
import { BOXES, UNBOXED } from '@tazza/natives';
import { type Runtime, Thrown } from '@tazza/runtime';
import { describeGiven, type Given } from './given.ts';
import { listSignatures, methodsToImplement, signatureOf } from './members.ts';

/** How well a value suits a type. `Lenient` is for what Java would want a cast or another literal for. */
export const Fit = { Strict: 0, Loose: 1, Lenient: 2, None: 3 } as const;

export const PRIMITIVES = { boolean: 'Z', int: 'I', long: 'J', double: 'D' } as const;
export const COLLECTIONS = {
  list: 'java/util/ArrayList',
  set: 'java/util/LinkedHashSet',
  map: 'java/util/LinkedHashMap',
} as const;

/** JLS 4.10.1 */
const WIDER: Readonly<Record<string, string>> = {
  Z: 'Z',
  B: 'BSIJFD',
  S: 'SIJFD',
  C: 'CIJFD',
  I: 'IJFD',
  J: 'JFD',
  F: 'FD',
  D: 'D',
};

const PHASES = [
  { worst: Fit.Strict, isSpread: false },
  { worst: Fit.Loose, isSpread: false },
  { worst: Fit.Loose, isSpread: true },
  { worst: Fit.Lenient, isSpread: false },
  { worst: Fit.Lenient, isSpread: true },
];

export interface Choice {
  readonly method: Method;
  readonly parameters: readonly JavaClass[];
  /** The last arguments are the elements of the last parameter. */
  readonly isSpread: boolean;
  readonly isStrict: boolean;
}

function typeAt({ parameters, isSpread }: Choice, index: number): JavaClass {
  const last = parameters.length - 1;
  return isSpread && index >= last ? (parameters[last].component as JavaClass) : parameters[index];
}

function primitiveFit(given: Given, type: string): number {
  if (given.kind === 'string') return type === 'C' && given.value.length === 1 ? Fit.Lenient : Fit.None;
  if (given.kind !== 'boolean' && given.kind !== 'int' && given.kind !== 'long' && given.kind !== 'double')
    return Fit.None;
  if (WIDER[PRIMITIVES[given.kind]].includes(type)) return Fit.Strict;
  const { value } = given;
  if (typeof value !== 'number') return Fit.None;
  const limit = { B: 2 ** 7, S: 2 ** 15, I: 2 ** 31, J: 2 ** 53 }[type] ?? 0;
  return type === 'F' || (Number.isInteger(value) && value >= -limit && value < limit) ? Fit.Lenient : Fit.None;
}

export class Overloads {
  private readonly vm: Runtime;
  private readonly parameters = new WeakMap<Method, JavaClass[]>();
  private readonly interfaces = new WeakMap<JavaClass, ReturnType<typeof methodsToImplement>>();

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  methodsOf(type: JavaClass): ReturnType<typeof methodsToImplement> {
    let methods = this.interfaces.get(type);
    if (!methods) this.interfaces.set(type, (methods = methodsToImplement(type)));
    return methods;
  }

  fit(given: Given, type: JavaClass): number {
    if (type.isPrimitive) return primitiveFit(given, type.descriptor);
    const instanceOf = (name: string, fit: number): number =>
      this.vm.classes.boot(name).isSubtypeOf(type) ? fit : Fit.None;
    const unboxed = UNBOXED.get(type.name);
    const asBox = unboxed && primitiveFit(given, unboxed) !== Fit.None ? Fit.Lenient : Fit.None;
    switch (given.kind) {
      case 'null':
        return Fit.Strict;
      case 'java':
        return given.type.isSubtypeOf(type) ? Fit.Strict : Fit.None;
      case 'string':
        return Math.min(instanceOf('java/lang/String', Fit.Strict), asBox);
      case 'typed':
        return instanceOf(`[${given.element}`, Fit.Strict);
      case 'list':
      case 'set':
      case 'map': {
        const { component } = type;
        const worstOf = (element: JavaClass, least: number): number =>
          given.items.reduce((worst, item) => Math.max(worst, this.fit(item, element)), least);
        if (component && given.kind !== 'map') return worstOf(component, given.kind === 'set' ? Fit.Lenient : 0);
        const fit = instanceOf(COLLECTIONS[given.kind], Fit.Loose);
        if (fit === Fit.None) return fit;
        return worstOf(this.vm.classes.boot('java/lang/Object'), 0) === Fit.None ? Fit.None : fit;
      }
      case 'function':
        return this.functionOf(type) ? Fit.Strict : Fit.None;
      case 'object': {
        if (!type.isInterface) return Fit.None;
        const has = ({ name }: Method): boolean => typeof given.target[name] === 'function';
        const { required, optional } = this.methodsOf(type);
        return required.every(has) && (required.length > 0 || optional.some(has)) ? Fit.Strict : Fit.None;
      }
      case 'other':
        return Fit.None;
      default:
        return Math.min(instanceOf(BOXES[PRIMITIVES[given.kind]], Fit.Loose), asBox);
    }
  }

  /** @param label names the candidates in errors */
  *choose(label: string, candidates: readonly Method[], args: readonly Given[]): Task<Choice> {
    const loaded: [Method, JavaClass[]][] = [];
    for (const method of candidates) {
      const count = method.parameters.length;
      if (count !== args.length && !(method.is(Access.Varargs) && count <= args.length + 1)) continue;
      const parameters = this.parameters.get(method) ?? (yield* this.load(method, candidates.length > 1));
      if (parameters) loaded.push([method, parameters]);
    }
    const described = (): string => `(${args.map(describeGiven).join(', ')})`;
    for (const { worst, isSpread } of PHASES) {
      const applicable = loaded
        .filter(([method, { length }]) => (isSpread ? method.is(Access.Varargs) : length === args.length))
        .map(([method, parameters]): Choice => ({ method, parameters, isSpread, isStrict: worst === Fit.Strict }))
        .filter((choice) => args.every((given, i) => this.fit(given, typeAt(choice, i)) <= worst));
      if (applicable.length === 0) continue;
      const best = applicable.filter((a) => applicable.every((b) => a === b || this.isAsSpecific(a, b, args)));
      if (best.length === 1) return best[0];
      const methods = (best.length > 0 ? best : applicable).map(({ method }) => method);
      const advice = `Name one, as in ['${signatureOf(methods[0])}'](...)`;
      throw new TypeError(`${label} is ambiguous for ${described()}. ${advice}:${listSignatures(methods)}`);
    }
    throw new TypeError(`${label} cannot take ${described()}. It takes:${listSignatures(candidates)}`);
  }

  /** An overload that names a class of a library which is absent must not spoil the others. */
  private *load(method: Method, hasOthers: boolean): Task<JavaClass[] | undefined> {
    const parameters = [];
    try {
      for (const type of method.parameters)
        parameters.push(yield* this.vm.classes.loadType(method.holder.loader, type));
    } catch (error) {
      const isJava = error instanceof JavaError || error instanceof Thrown;
      if (hasOthers && isJava && this.vm.throwables.is(error, 'java/lang/NoClassDefFoundError')) return undefined;
      throw error;
    }
    this.parameters.set(method, parameters);
    return parameters;
  }

  /** JLS 9.8: the one abstract method of a functional interface. */
  private functionOf(type: JavaClass): Method | undefined {
    if (!type.isInterface) return undefined;
    const [first, ...others] = this.methodsOf(type).required;
    const isSame = ({ name, parameters }: Method): boolean =>
      name === first.name && parameters.length === first.parameters.length;
    return others.every(isSame) ? first : undefined;
  }

  /** JLS 15.12.2.5 */
  private isAsSpecific(a: Choice, b: Choice, args: readonly Given[]): boolean {
    const count = a.isSpread ? Math.max(args.length, a.parameters.length, b.parameters.length) : args.length;
    for (let i = 0; i < count; i++) if (!this.isNarrower(typeAt(a, i), typeAt(b, i), args[i])) return false;
    return true;
  }

  private isNarrower(a: JavaClass, b: JavaClass, given: Given | undefined): boolean {
    if (a.isPrimitive) return b.isPrimitive ? WIDER[a.descriptor].includes(b.descriptor) : given?.kind !== 'null';
    if (a.isSubtypeOf(b)) return true;
    if (given?.kind === 'list' && a.component) {
      return b.component ? this.isNarrower(a.component, b.component, given.items[0]) : true;
    }
    if (given?.kind !== 'function' || b.isSubtypeOf(a)) return false;
    // As for a lambda: the one with as many parameters, and then the one that has a use for the result.
    const rank = (type: JavaClass): number => {
      const { parameters, returnType } = this.functionOf(type) as Method;
      return (parameters.length === given.target.length ? 2 : 0) + (returnType === 'V' ? 0 : 1);
    };
    return rank(a) > rank(b);
  }
}
