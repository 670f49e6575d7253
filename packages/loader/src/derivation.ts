import { Access, type ClassFile, externalName } from '@tazza/classfile';
import { type Accessor, checkClassAccess } from './access.ts';
import { langError } from './errors.ts';
import type { JavaClass } from './java-class.ts';
import type { LoaderHost } from './loader-host.ts';

function incompatible(message: string): never {
  throw langError('IncompatibleClassChangeError', message);
}

function checkPermitted(file: ClassFile, derived: Accessor, supertype: JavaClass, verb: string): void {
  const { permittedSubclasses, pool } = supertype.file;
  if (!permittedSubclasses) return;
  const isInSamePackage = derived.loader === supertype.loader && derived.packageName === supertype.packageName;
  const isPermitted =
    derived.module === supertype.module &&
    ((file.accessFlags & Access.Public) !== 0 || isInSamePackage) &&
    permittedSubclasses.some((index) => pool.className(index) === file.name);
  if (!isPermitted) incompatible(`class ${derived.externalName} cannot ${verb} ${supertype}`);
}

function checkAccessible(host: LoaderHost, derived: Accessor, supertype: JavaClass, role: string): void {
  const access = checkClassAccess(host, derived, supertype);
  if (access === true || host.bypassesAccessControl(supertype)) return;
  const abstract = supertype.is(Access.Abstract) && !supertype.isInterface ? 'abstract ' : '';
  const message =
    access === false
      ? `class ${derived.externalName} cannot access its ${abstract}${role} ${supertype}`
      : `${role} access check failed: ${access}`;
  throw langError('IllegalAccessError', message);
}

function checkFinalMethods(file: ClassFile, derived: Accessor, superclass: JavaClass): void {
  for (const { accessFlags, name, descriptor } of file.methods) {
    if ((accessFlags & (Access.Private | Access.Static)) !== 0 || name[0] === '<') continue;
    for (let type: JavaClass | undefined = superclass; type; type = type.superclass) {
      const inherited = type.declaredMethod(name, descriptor);
      if (!inherited?.is(Access.Final) || inherited.is(Access.Private | Access.Static)) continue;
      const isInSamePackage = derived.loader === type.loader && derived.packageName === type.packageName;
      if (inherited.is(Access.Public | Access.Protected) || isInSamePackage) {
        incompatible(`class ${derived.externalName} overrides final method ${type}.${name}${descriptor}`);
      }
    }
  }
}

/** The checks of JVMS 5.3.5, steps 3 and 4, on a class that is about to be defined. */
export function checkSupertypes(
  host: LoaderHost,
  file: ClassFile,
  derived: Accessor,
  superclass: JavaClass,
  interfaces: readonly JavaClass[],
): void {
  const name = externalName(file.name);
  for (const type of interfaces) {
    if (!type.isInterface) incompatible(`class ${name} can not implement ${type}, because it is not an interface`);
  }
  if (superclass.isInterface) incompatible(`class ${name} has interface ${superclass} as super class`);
  if (superclass.is(Access.Final)) incompatible(`class ${name} cannot inherit from final class ${superclass}`);
  checkPermitted(file, derived, superclass, 'inherit from sealed class');
  checkAccessible(host, derived, superclass, 'superclass');
  const verb = (file.accessFlags & Access.Interface) === 0 ? 'implement' : 'extend';
  for (const type of interfaces) {
    checkPermitted(file, derived, type, `${verb} sealed interface`);
    checkAccessible(host, derived, type, 'superinterface');
  }
  checkFinalMethods(file, derived, superclass);
}
