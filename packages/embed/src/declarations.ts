// TypeScript declarations for the classes of a jar. Type arguments are erased, as they are at run time.
import { Access, type ClassFile, externalName, parseMethodDescriptor, typeName } from '@tazza/classfile';
import { UNBOXED } from '@tazza/natives';
import { NEW, signatureOf } from './members.ts';

export type FindClass = (name: string) => ClassFile | undefined;

interface Member {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly returnType: string;
  readonly accessFlags: number;
  readonly names: readonly string[];
}

const PRIMITIVES: Readonly<Record<string, string>> = { V: 'void', Z: 'boolean', C: 'string', J: 'bigint' };
const ARRAYS: Readonly<Record<string, string>> = {
  B: 'Int8Array',
  C: 'Uint16Array',
  S: 'Int16Array',
  I: 'Int32Array',
  J: 'BigInt64Array',
  F: 'Float32Array',
  D: 'Float64Array',
};
const quote = JSON.stringify;

const PREAMBLE = `// Written by \`tazza types\`.
import type { JavaHandle, JavaObject, Mode, Returned, Untyped } from 'tazza';

/** An instance of a class. \`$types\` exists only for the type checker. */
export type Is<Name extends string> = { readonly $types: Record<Name, true> };
`;

function identifierOf(className: string): string {
  // The escapes are those of JNI, which keep different names apart.
  const escape = (unit: string): string => `_0${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const name = className.replaceAll('_', '_1').replace(/^\d|[^\w$/]/g, escape);
  return name.includes('/') ? name.replaceAll('/', '_') : `_${name}`;
}

function classNameOf(descriptor: string): string {
  return descriptor.slice(1, -1);
}

/** TypeScript takes the first overload that fits, so those that Java would take last go last. */
function rankOf({ parameters, accessFlags }: Member): number {
  const ranks = parameters.map((type) => (type === 'Ljava/lang/Object;' ? 3 : 'CJ'.includes(type) ? 1 : 0));
  return ranks.reduce((a: number, b) => a + b, accessFlags & Access.Varargs ? 1000 : 0);
}

class Declarations {
  private readonly declared: ReadonlySet<string>;
  private readonly find: FindClass;

  constructor(declared: ReadonlySet<string>, find: FindClass) {
    this.declared = declared;
    this.find = find;
  }

  instanceOf(file: ClassFile): string {
    const own = identifierOf(file.name);
    const types = [...this.supertypesOf(file.name)];
    const lines = [
      `readonly $types: Record<${types.map((name) => quote(externalName(name))).join(' | ')}, true>;`,
      `readonly $sync: ${own}<'sync'>;`,
      `readonly $async: ${own}<'async'>;`,
      ...this.membersOf(file, false),
    ];
    if (types.includes('java/lang/Iterable') || types.includes('java/util/Iterator')) {
      lines.push(
        `[Symbol.iterator]: M extends 'sync' ? () => Iterator<Untyped> : never;`,
        `[Symbol.asyncIterator]: M extends 'sync' ? never : () => AsyncIterator<Untyped>;`,
      );
    }
    return `export interface ${own}<M extends Mode = 'async'> extends JavaHandle {\n  ${lines.join('\n  ')}\n}\n`;
  }

  staticOf(file: ClassFile): string {
    const name = quote(externalName(file.name));
    const lines = [
      'readonly class: JavaObject;',
      'readonly $types: Record<"java.lang.Class" | "java.lang.reflect.Type", true>;',
      `readonly $sync: JavaClasses<'sync'>[${name}];`,
      `readonly $async: JavaClasses<'async'>[${name}];`,
      `[Symbol.hasInstance](value: unknown): boolean;`,
      ...this.membersOf(file, true),
    ];
    return `    ${name}: {\n      ${lines.join('\n      ')}\n    };`;
  }

  /** The class first. A class that cannot be found still counts, without its own supertypes. */
  private supertypesOf(name: string): Set<string> {
    const names = new Set([name]);
    for (const next of names) {
      const file = this.find(next);
      for (const other of file ? [file.superName ?? [], file.interfaces].flat() : []) names.add(other);
    }
    return names;
  }

  private methodsOf(file: ClassFile, isStatic: boolean): Member[] {
    const methods = new Map<string, Member>();
    for (const holder of [...this.supertypesOf(file.name)].flatMap((name) => this.find(name) ?? [])) {
      if (isStatic && holder !== file && holder.accessFlags & Access.Interface) continue;
      const canConstruct = isStatic && holder === file && !(file.accessFlags & Access.Abstract);
      for (const { name, descriptor, accessFlags, parameters: named } of holder.methods) {
        const isWanted =
          name[0] === '<' ? name === '<init>' && canConstruct : isStatic === !!(accessFlags & Access.Static);
        if (!isWanted || (accessFlags & (Access.Public | Access.Synthetic)) !== Access.Public) continue;
        const { parameters, returnType } = parseMethodDescriptor(descriptor);
        const names = parameters.map((_, i) => (named?.[i]?.name ? holder.pool.utf8(named[i].name) : ''));
        const result = name === '<init>' ? `L${file.name};` : returnType;
        const method = { name, parameters, returnType: result, accessFlags, names };
        if (!methods.has(signatureOf(method))) methods.set(signatureOf(method), method);
      }
    }
    return [...methods.values()].sort((a, b) => rankOf(a) - rankOf(b));
  }

  private membersOf(file: ClassFile, isStatic: boolean): string[] {
    const methods = this.methodsOf(file, isStatic);
    const counts = new Map<string, number>();
    for (const { name } of methods) counts.set(name, (counts.get(name) ?? 0) + 1);
    const lines = methods.flatMap((method) => {
      const { name } = method;
      const type = `(${this.parametersOf(method)}): Returned<M, ${this.resultOf(method.returnType)}>;`;
      const keys = name === 'then' ? [] : [name === '<init>' ? `${NEW} ` : quote(name)];
      if (name === 'then' || counts.get(name) !== 1) keys.push(quote(signatureOf(method)));
      return keys.map((key) => key + type);
    });
    for (const holder of this.supertypesOf(file.name)) {
      for (const { name, descriptor, accessFlags } of this.find(holder)?.fields ?? []) {
        if (!(accessFlags & Access.Public) || isStatic !== !!(accessFlags & Access.Static) || counts.has(name))
          continue;
        counts.set(name, 1);
        lines.push(`${accessFlags & Access.Final ? 'readonly ' : ''}${quote(name)}: ${this.resultOf(descriptor)};`);
      }
    }
    return lines;
  }

  private parametersOf({ parameters, names, accessFlags }: Member): string {
    const declare = (type: string, i: number): string => {
      // The suffix keeps clear of JavaScript's keywords.
      const name = /^[a-z]\w*$/i.test(names[i]) ? `${names[i]}_${i}` : `arg${i}`;
      if (!(accessFlags & Access.Varargs) || i < parameters.length - 1) return `${name}: ${this.argumentOf(type)}`;
      return `...${name}: (${this.argumentOf(type.slice(1))})[] | [${this.argumentOf(type)}]`;
    };
    return parameters.map(declare).join(', ');
  }

  private resultOf(type: string): string {
    if (type.length === 1) return PRIMITIVES[type] ?? 'number';
    if (type[0] === '[') return ARRAYS[type.slice(1)] ?? `${this.resultOf(type.slice(1))}[]`;
    const name = classNameOf(type);
    if (UNBOXED.has(name)) return this.resultOf(UNBOXED.get(name) as string);
    if (name === 'java/lang/String') return 'string';
    return this.declared.has(name) ? `${identifierOf(name)}<M>` : 'Untyped';
  }

  private argumentOf(type: string): string {
    if (type.length === 1) return type === 'J' ? 'bigint | number' : this.resultOf(type);
    if (type[0] === '[') {
      const element = type.slice(1);
      const typed = [ARRAYS[element] ?? [], element === 'B' ? 'Uint8Array' : []].flat();
      return [...typed, `readonly (${this.argumentOf(element)})[]`, 'null'].join(' | ');
    }
    const name = classNameOf(type);
    if (name === 'java/lang/Object') return '{} | null';
    const accepts = (other: string): boolean => this.supertypesOf(other).has(name);
    const options = [`Is<${quote(typeName(type))}>`];
    if (accepts('java/lang/String')) options.push('string');
    for (const [box, primitive] of UNBOXED) if (accepts(box)) options.push(...this.argumentOf(primitive).split(' | '));
    if (accepts('java/util/ArrayList')) options.push('readonly unknown[]');
    if (accepts('java/util/LinkedHashSet')) options.push('ReadonlySet<unknown>');
    if (accepts('java/util/LinkedHashMap')) options.push('ReadonlyMap<unknown, unknown>', 'Record<string, unknown>');
    if (options.length === 1) options.push(...this.implementationsOf(name));
    if (!this.declared.has(name)) options.push('JavaObject');
    return [...new Set(options), 'null'].join(' | ');
  }

  private implementationsOf(name: string): string[] {
    const file = this.find(name);
    if (!file || !(file.accessFlags & Access.Interface)) return [];
    const ofObject = new Set(this.find('java/lang/Object')?.methods.map((method) => method.name + method.descriptor));
    const required = this.methodsOf(file, false).filter(
      ({ name, parameters, returnType, accessFlags }) =>
        accessFlags & Access.Abstract && !ofObject.has(`${name}(${parameters.join('')})${returnType}`),
    );
    const names = [...new Set(required.map((method) => quote(method.name)))];
    if (names.length === 0) return [];
    const object = `Record<${names.join(' | ')}, (...args: Untyped[]) => unknown>`;
    const parameters = required[0].parameters.map((type, i) => `arg${i}: ${this.resultOf(type)}`);
    return required.length === 1 ? [`((${parameters.join(', ')}) => unknown)`, object] : [object];
  }
}

/** A module that declares the public ones of `classes`. `find` gives those, and the classes that they name. */
export function declareClasses(classes: readonly ClassFile[], find: FindClass): string {
  const files = classes
    .filter(({ accessFlags }) => (accessFlags & (Access.Public | Access.Synthetic)) === Access.Public)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const declarations = new Declarations(new Set(files.map(({ name }) => name)), find);
  return [
    PREAMBLE,
    ...files.map((file) => declarations.instanceOf(file)),
    `declare module 'tazza' {\n  interface JavaClasses<M extends Mode> {`,
    ...files.map((file) => declarations.staticOf(file)),
    '  }\n}',
  ].join('\n');
}
