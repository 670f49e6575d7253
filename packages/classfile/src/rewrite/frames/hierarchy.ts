import { parseClass } from '../../class-file.ts';
import { type ClassSource, joinSources } from '../../sources/class-source.ts';
import { UnknownClassError } from '../errors.ts';
import { arrayOf, componentOf, OBJECT } from './types.ts';

interface Supertypes {
  readonly superName: string | undefined;
  readonly interfaces: readonly string[];
}

const ARRAY_SUPERTYPES: Supertypes = { superName: OBJECT, interfaces: ['java/lang/Cloneable', 'java/io/Serializable'] };

/** What a class path tells about subtypes. It may lack any class. */
export class Hierarchy {
  private readonly source: ClassSource;
  private readonly known = new Map<string, Supertypes | undefined>();

  constructor(current: Supertypes & { name: string }, classPath: readonly ClassSource[]) {
    this.source = joinSources(classPath);
    this.known.set(OBJECT, { superName: undefined, interfaces: [] }).set(current.name, current);
  }

  /** Undefined if a missing class would decide. */
  isSubtype(type: string, of: string): boolean | undefined {
    if (type === of || of === OBJECT) return true;
    if (of[0] === '[') {
      const [component, ofComponent] = [componentOf(type), componentOf(of)];
      return component !== undefined && ofComponent !== undefined && this.isSubtype(component, ofComponent);
    }
    let isComplete = true;
    const seen = new Set([type]);
    for (const name of seen) {
      const supertypes = this.supertypesOf(name);
      if (!supertypes) isComplete = false;
      else for (const supertype of [supertypes.superName ?? OBJECT, ...supertypes.interfaces]) seen.add(supertype);
      if (seen.has(of)) return true;
    }
    return isComplete ? false : undefined;
  }

  /** Interfaces play no part: a verifier takes any object for one (JVMS 4.10.1.2). */
  commonSuperclass(a: string, b: string): string {
    const [componentA, componentB] = [componentOf(a), componentOf(b)];
    if (componentA && componentB) return arrayOf(this.commonSuperclass(componentA, componentB));
    if (a[0] === '[' || b[0] === '[' || a === OBJECT || b === OBJECT) return OBJECT;
    const [ofA, ofB] = [this.superclassesOf(a), this.superclassesOf(b)];
    const common = ofA.find((name) => ofB.includes(name));
    if (common !== undefined) return common;
    const missing = [ofA.at(-1), ofB.at(-1)].find((name) => name !== OBJECT);
    throw new UnknownClassError(
      `${a} and ${b} meet, and their common superclass depends on ${missing}. Put that on the option \`classPath\``,
    );
  }

  /** From the class itself up to `Object`, or to the first that is missing. */
  private superclassesOf(type: string): string[] {
    const chain = new Set([type]);
    for (const name of chain) chain.add(this.supertypesOf(name)?.superName ?? name);
    return [...chain];
  }

  private supertypesOf(name: string): Supertypes | undefined {
    if (name[0] === '[') return ARRAY_SUPERTYPES;
    if (!this.known.has(name)) {
      const bytes = this.source.find(name)?.bytes;
      const file = bytes && parseClass(bytes);
      this.known.set(name, file && { superName: file.superName, interfaces: file.interfaces });
    }
    return this.known.get(name);
  }
}
