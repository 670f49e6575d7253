import { Access, parseMethodDescriptor, Tag, type ClassFile, wrongArgument } from '@tazza/classfile';
import type { ClassHierarchy, ClassInfo } from './hierarchy.ts';
import { typeOf, type Type } from './types.ts';

export interface Signature {
  /** One type for each parameter, even a wide one. */
  readonly parameters: readonly Type[];
  /** The field's type or the method's result; undefined for void. */
  readonly result: Type | undefined;
}

/** A field, method or call site that an instruction names. */
export interface Member extends Signature {
  /** The class that the reference names. Empty for a call site. */
  readonly owner: string;
  readonly name: string;
  readonly descriptor: string;
  /** Whether the protected check applies, once that is known. */
  isProtected: boolean | undefined;
}

export function signatureOf(descriptor: string): Signature {
  if (descriptor[0] !== '(') return { parameters: [], result: typeOf(descriptor) };
  const { parameters, returnType } = parseMethodDescriptor(descriptor);
  return { parameters: parameters.map(typeOf), result: returnType === 'V' ? undefined : typeOf(returnType) };
}

/** The class being verified: its constants as types, and its place in the hierarchy. */
export class ClassContext {
  readonly file: ClassFile;
  /** The type of this class. */
  readonly current: string;
  private readonly hierarchy: ClassHierarchy;
  private readonly members = new Map<number, Member>();
  private readonly aliases = new Map<string, ClassInfo>();
  private readonly aliasNames = new Map<ClassInfo, string>();
  private superclassNames: Set<string> | undefined;
  private interfaceNames: Set<string> | undefined;
  private ownFields: Set<string> | undefined;

  constructor(file: ClassFile, hierarchy: ClassHierarchy) {
    this.file = file;
    this.hierarchy = hierarchy;
    this.current = hierarchy.hiddenClass ? this.nameFor(hierarchy.hiddenClass) : file.name;
  }

  /** The type that a Class constant denotes. */
  classAt(index: number): string {
    return index === this.file.thisClass ? this.current : this.file.pool.className(index);
  }

  memberAt(index: number): Member {
    let member = this.members.get(index);
    if (!member) {
      const { pool } = this.file;
      const ref = pool.tag(index) === Tag.InvokeDynamic ? pool.dynamic(index) : pool.memberRef(index);
      const { name, descriptor } = ref;
      const { parameters, result } = signatureOf(descriptor);
      const owner = 'classIndex' in ref ? this.classAt(ref.classIndex) : '';
      member = { owner, name, descriptor, parameters, result, isProtected: undefined };
      this.members.set(index, member);
    }
    return member;
  }

  resolve(name: string): ClassInfo {
    const info = this.aliases.get(name) ?? this.hierarchy.lookup(name);
    if (!info)
      throw wrongArgument(`What \`lookup\` gives for ${name}`, 'a ClassInfo (it throws if there is none)', info);
    return info;
  }

  /**
   * A type for a class that was not found by name, such as the superclass that two classes share. Its own name will
   * not do: this class's loader may give another class for it, or none. No legal name has a dot, so these never clash.
   */
  nameFor(info: ClassInfo): string {
    let alias = this.aliasNames.get(info);
    if (alias === undefined) {
      alias = `${info.name}.${this.aliases.size}`;
      this.aliases.set(alias, info);
      this.aliasNames.set(info, alias);
    }
    return alias;
  }

  /** Whether a superclass of this class, direct or not, has this name. */
  hasSuperclassNamed(name: string): boolean {
    if (!this.superclassNames) {
      const names = new Set<string>();
      for (let info = this.resolve(this.current).superclass; info; info = info.superclass) names.add(info.name);
      this.superclassNames = names;
    }
    return this.superclassNames.has(name);
  }

  hasDirectInterface(name: string): boolean {
    return (this.interfaceNames ??= new Set(this.file.interfaces)).has(name);
  }

  /** Whether this is a protected member that a superclass in another run-time package declares (JVMS 4.10.1.8). */
  needsProtectedCheck(member: Member): boolean {
    return (member.isProtected ??= this.hasSuperclassNamed(member.owner) && this.isProtectedElsewhere(member));
  }

  /** Whether the reference names this class and a field that it declares. */
  isOwnField({ owner, name, descriptor }: Member): boolean {
    this.ownFields ??= new Set(this.file.fields.map((field) => `${field.name}.${field.descriptor}`));
    return owner === this.current && this.ownFields.has(`${name}.${descriptor}`);
  }

  private isProtectedElsewhere({ owner, name, descriptor }: Member): boolean {
    const named = this.resolve(owner);
    if (!isSubclass(this.resolve(this.current), named)) return false;
    for (let info: ClassInfo | undefined = named; info; info = info.superclass) {
      const flags = info.declaredMemberFlags(name, descriptor);
      if (flags !== undefined) return (flags & Access.Protected) !== 0 && !info.samePackageAsCurrent;
    }
    return false;
  }
}

export function isSubclass(info: ClassInfo | undefined, ancestor: ClassInfo): boolean {
  while (info && info !== ancestor) info = info.superclass;
  return info !== undefined;
}
