import { Access, type ClassFile, externalName } from '@tazza/classfile';
import { checkClassAccess } from './access.ts';
import { type Accessor, describeOrigin, describeOrigins } from './describe.ts';
import { langError } from './errors.ts';
import type { JavaClass } from './java-class.ts';
import type { LoaderHost } from './loader-host.ts';

function incompatible(message: string): never {
  throw langError('IncompatibleClassChangeError', message);
}

function checkPermitted(host: LoaderHost, file: ClassFile, derived: Accessor, sealed: JavaClass): void {
  const { permittedSubclasses, pool } = sealed.file;
  if (!permittedSubclasses) return;
  const name = derived.externalName;
  if (derived.module !== sealed.module) {
    const where = ({ module, loader }: Accessor): string =>
      `is in module '${module.name ?? 'unnamed module'}' with loader ${host.nameOfLoader(loader)}`;
    incompatible(
      `Failed same module check: subclass ${name} ${where(derived)}, and sealed class ${sealed} ${where(sealed)}`,
    );
  }
  if ((file.accessFlags & Access.Public) === 0 && derived.packageName !== sealed.packageName) {
    const where = ({ packageName, loader }: Accessor): string =>
      `is in package '${externalName(packageName) || 'unnamed'}' with classloader ${host.nameOfLoader(loader)}`;
    const places = `subclass ${name} ${where(derived)}, and sealed class ${sealed} ${where(sealed)}`;
    incompatible(`Failed same package check: non-public ${places}`);
  }
  if (!permittedSubclasses.some((index) => pool.className(index) === name.replaceAll('.', '/'))) {
    incompatible(`Failed listed permitted subclass check: class ${name} is not a permitted subclass of ${sealed}`);
  }
}

function checkAccessible(host: LoaderHost, derived: Accessor, supertype: JavaClass, role: string): void {
  const access = checkClassAccess(host, derived, supertype);
  if (access === true || host.bypassesAccessControl(supertype)) return;
  const abstract = supertype.is(Access.Abstract) && !supertype.isInterface ? 'abstract ' : '';
  const message =
    access === false
      ? `class ${derived.externalName} cannot access its ${abstract}${role} ${supertype} (${describeOrigins(host, derived, supertype)})`
      : `${role}${supertype.isInterface ? '' : ' access'} check failed: ${access}`;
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

/** JVMS 5.3.5, step 4 */
export function checkIsInterface(host: LoaderHost, file: ClassFile, type: JavaClass): JavaClass {
  if (type.isInterface) return type;
  const problem = `can not implement ${type}, because it is not an interface`;
  incompatible(`class ${externalName(file.name)} ${problem} (${describeOrigin(host, type)})`);
}

/** The other checks of JVMS 5.3.5, steps 3 and 4, on a class that is about to be defined. */
export function checkSupertypes(
  host: LoaderHost,
  file: ClassFile,
  derived: Accessor,
  superclass: JavaClass,
  interfaces: readonly JavaClass[],
): void {
  const name = externalName(file.name);
  if (superclass.isInterface) incompatible(`class ${name} has interface ${superclass} as super class`);
  if (superclass.is(Access.Final)) incompatible(`class ${name} cannot inherit from final class ${superclass}`);
  checkPermitted(host, file, derived, superclass);
  checkAccessible(host, derived, superclass, 'superclass');
  for (const type of interfaces) {
    checkPermitted(host, file, derived, type);
    checkAccessible(host, derived, type, 'superinterface');
  }
  checkFinalMethods(file, derived, superclass);
}
