import { Access } from '@tazza/classfile';
import type { JavaClass } from './java-class.ts';
import type { LoaderHost } from './loader-host.ts';

/** A class, or one that is about to be defined. */
export type Accessor = Pick<JavaClass, 'externalName' | 'packageName' | 'loader' | 'module'>;

function whereIs(host: LoaderHost, { module, loader }: Accessor, withParent: boolean): string {
  // HotSpot leaves out the version of the JDK's own modules.
  const version = module.version === undefined || module.location?.startsWith('jrt:/') ? '' : `@${module.version}`;
  const moduleName = module.name === undefined ? 'unnamed module' : `module ${module.name}${version}`;
  const parent = withParent && !loader.isPermanent ? `, parent loader ${host.nameOfLoader(host.parentOf(loader))}` : '';
  return `${moduleName} of loader ${host.nameOfLoader(loader)}${parent}`;
}

/** The end of HotSpot's messages about a class: its module and loader. */
export function describeOrigin(host: LoaderHost, type: Accessor, withParent = false): string {
  return `${type.externalName} is in ${whereIs(host, type, withParent)}`;
}

/** The modules and loaders of two classes, as HotSpot's messages give them. */
export function describeOrigins(host: LoaderHost, first: Accessor, second: Accessor, withParents = false): string {
  if (first.module !== second.module) {
    return `${describeOrigin(host, first, withParents)}; ${describeOrigin(host, second, withParents)}`;
  }
  return `${first.externalName} and ${second.externalName} are in ${whereIs(host, first, withParents)}`;
}

export function kindOf(javaClass: JavaClass): string {
  return javaClass.isInterface ? 'interface' : 'class';
}

/** As {@link kindOf}, for the messages that set abstract classes apart. */
export function exactKindOf(javaClass: JavaClass): string {
  return javaClass.is(Access.Abstract) && !javaClass.isInterface ? 'abstract class' : kindOf(javaClass);
}
