import { Access, type ClassFile, type ClassSource, expectClassFile, joinSources, parseClass } from '@tazza/classfile';
import type { ClassHierarchy, ClassInfo } from './hierarchy.ts';

/** Verification needs a class that the class path cannot give. As on HotSpot, the message is that class's name. */
export class UnloadableClassError extends Error {
  /** The internal name of the Java error that HotSpot throws, whose simple name is this error's `name`. */
  readonly javaClass: string;

  constructor(name: 'NoClassDefFoundError' | 'ClassCircularityError', className: string) {
    super(className);
    this.name = name;
    this.javaClass = `java/lang/${name}`;
  }
}

/** Gives the parsed class of a name, if there is one. */
export type ClassReader = (name: string) => ClassFile | undefined;

/** The hierarchy for verifying `file`, with other classes from a class path, such as `[openJdk(), openJar(path)]`. */
export function hierarchyOf(file: ClassFile, classPath: readonly ClassSource[]): ClassHierarchy {
  expectClassFile(file);
  return hierarchyFrom(file, readerOf(joinSources(classPath)));
}

/** Parses each class once. */
export function readerOf(source: ClassSource): ClassReader {
  const files = new Map<string, ClassFile | undefined>();
  return (name) => {
    if (!files.has(name)) {
      const found = source.find(name);
      files.set(name, found && parseClass(found.bytes));
    }
    return files.get(name);
  };
}

export function hierarchyFrom(current: ClassFile, read: ClassReader): ClassHierarchy {
  const infos = new Map<string, ClassInfo>();
  const currentPackage = packageOf(current.name);
  return {
    // As loading does, it needs every superclass. A loop, since a hierarchy may be deeper than the host's stack.
    lookup(wanted) {
      const chain = new Map<string, ClassFile>();
      for (let name: string | undefined = wanted; name !== undefined && !infos.has(name);) {
        const file: ClassFile | undefined = name === current.name ? current : read(name);
        if (file?.name !== name) throw new UnloadableClassError('NoClassDefFoundError', name);
        if (chain.has(name)) throw new UnloadableClassError('ClassCircularityError', name);
        chain.set(name, file);
        name = file.superName;
      }
      for (const [name, { accessFlags, superName, fields, methods }] of [...chain].reverse()) {
        infos.set(name, {
          name,
          isInterface: (accessFlags & Access.Interface) !== 0,
          superclass: superName === undefined ? undefined : infos.get(superName),
          samePackageAsCurrent: packageOf(name) === currentPackage,
          declaredMemberFlags: (member, descriptor) =>
            (descriptor[0] === '(' ? methods : fields).find(
              (each) => each.name === member && each.descriptor === descriptor,
            )?.accessFlags,
        });
      }
      return infos.get(wanted) as ClassInfo;
    },
  };
}

function packageOf(name: string): string {
  return name.slice(0, name.lastIndexOf('/') + 1);
}
