// The members of a class that JavaScript may use.
import { Access, typeName } from '@tazza/classfile';
import type { Field, JavaClass, Method } from '@tazza/loader';

/** What constructors go by. */
export const NEW = 'new';

export interface Members {
  readonly methods: Map<string, Method[]>;
  readonly fields: Map<string, Field>;
}

/** `append(char)` */
export function signatureOf({ name, parameters }: Pick<Method, 'name' | 'parameters'>): string {
  return `${name === '<init>' ? NEW : name}(${parameters.map(typeName).join(', ')})`;
}

/** Whether a user's signature names the method. Spaces and packages are optional, and `...` stands for `[]`. */
export function isNamedBy(method: Method, signature: string): boolean {
  const split = (text: string): string[] => text.replace(/\s/g, '').replace('...', '[]').split(/[(,)]/);
  const [given, own] = [split(signature), split(signatureOf(method).replaceAll('$', '.'))];
  const matches = (part: string, i: number): boolean => `.${own[i]}`.endsWith(`.${part.replaceAll('$', '.')}`);
  return given.length === own.length && given.every(matches);
}

export function listSignatures(methods: readonly Method[]): string {
  return methods.map((method) => `\n  ${signatureOf(method)}`).join('');
}

/** A class on the class path need not be public. One in a named module must be, in a package that it exports. */
function isVisible(type: JavaClass, from: JavaClass['module']): boolean {
  return type.module.name === undefined || (type.is(Access.Public) && type.module.exports(type.packageName, from));
}

function superclassesOf(type: JavaClass | undefined): JavaClass[] {
  return type ? [type, ...superclassesOf(type.superclass)] : [];
}

function parametersOf({ descriptor }: Method): string {
  return descriptor.slice(0, descriptor.indexOf(')'));
}

/** The public static members and constructors of a class, or the public members of its instances. */
export function membersOf(type: JavaClass, isStatic: boolean, from: JavaClass['module']): Members {
  const members: Members = { methods: new Map(), fields: new Map() };
  const isWanted = (member: Method | Field): boolean => member.is(Access.Public) && member.isStatic === isStatic;
  const add = (name: string, method: Method): void => {
    const overloads = members.methods.get(name) ?? [];
    if (overloads.some((other) => parametersOf(other) === parametersOf(method))) return;
    members.methods.set(name, [...overloads, method]);
  };
  for (const holder of [...superclassesOf(type), ...type.allInterfaces]) {
    if (!isVisible(holder, from)) continue;
    for (const field of holder.fields) {
      if (isWanted(field) && !members.fields.has(field.name)) members.fields.set(field.name, field);
    }
    // JLS 8.4.8: static methods of interfaces are not inherited.
    if (isStatic && holder.isInterface && holder !== type) continue;
    const bridgesLast = holder.methods.sort((a, b) => Number(a.is(Access.Synthetic)) - Number(b.is(Access.Synthetic)));
    for (const method of bridgesLast) {
      if (method.name[0] !== '<') {
        if (isWanted(method) && !method.isSignaturePolymorphic) add(method.name, method);
      } else if (isStatic && holder === type && method.name === '<init>' && !type.is(Access.Abstract)) {
        // The default constructor has the access of its class.
        if (method.is(Access.Public) || !(type.is(Access.Public) || method.is(Access.Private))) add(NEW, method);
      }
    }
  }
  return members;
}

/** The methods that an implementation of an interface must have, and those that it may override. */
export function methodsToImplement(type: JavaClass): { required: Method[]; optional: Method[] } {
  const byKey = new Map<string, Method>();
  for (const method of [type, ...type.allInterfaces].flatMap((holder) => holder.methods)) {
    if (method.isStatic || !method.is(Access.Public)) continue;
    if (type.superclass?.declaredMethod(method.name, method.descriptor)?.is(Access.Public)) continue;
    const key = method.name + method.descriptor;
    const other = byKey.get(key);
    if (!other || method.holder.isSubtypeOf(other.holder)) byKey.set(key, method);
  }
  const methods = [...byKey.values()];
  return {
    required: methods.filter((method) => method.isAbstract),
    optional: methods.filter((method) => !method.isAbstract && !method.is(Access.Synthetic)),
  };
}
