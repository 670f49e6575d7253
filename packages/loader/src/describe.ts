import type { JavaClass } from './java-class.ts';
import type { LoaderHost } from './loader-host.ts';

function whereIs(host: LoaderHost, javaClass: JavaClass): string {
  const { module, loader } = javaClass;
  // HotSpot leaves out the version of the JDK's own modules.
  const version = module.version === undefined || module.location?.startsWith('jrt:/') ? '' : `@${module.version}`;
  const moduleName = module.name === undefined ? 'unnamed module' : `module ${module.name}${version}`;
  return `${moduleName} of loader ${host.nameOfLoader(loader)}`;
}

/** The end of HotSpot's messages about two classes: their modules and loaders. */
export function describeOrigins(host: LoaderHost, first: JavaClass, second: JavaClass): string {
  if (first.module === second.module) return `${first} and ${second} are in ${whereIs(host, first)}`;
  return `${first} is in ${whereIs(host, first)}; ${second} is in ${whereIs(host, second)}`;
}

export function kindOf(javaClass: JavaClass): string {
  return javaClass.isInterface ? 'interface' : 'class';
}
