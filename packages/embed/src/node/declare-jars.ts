import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type ClassFile, ClassFormatError, parseCheckedClass, parseClass } from '@tazza/classfile';
import { type Jdk, maxMajorVersionOf } from '@tazza/jdk-shim';
import { DamagedSourceError, JarSource, JImage, VmError } from '@tazza/loader';
import { openFile } from '@tazza/loader/node';
import { declareClasses } from '../declarations.ts';

function readJar(path: string, jdk: Jdk): ClassFile[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new VmError(`${path} is not a file`);
  const jar = new JarSource(openFile(path), path);
  const read = (name: string): ClassFile => {
    try {
      const options = { maxMajorVersion: maxMajorVersionOf(jdk), enablePreview: true };
      return parseCheckedClass(jar.entry(name) as Uint8Array, options);
    } catch (error) {
      throw error instanceof ClassFormatError ? new VmError(`cannot read ${name} in ${path}: ${error.message}`) : error;
    }
  };
  try {
    // A hyphen marks `module-info`, `package-info`, and all that is under `META-INF`.
    return jar.names().flatMap((name) => (/^[^-]+\.class$/.test(name) ? read(name) : []));
  } catch (error) {
    throw error instanceof DamagedSourceError ? new VmError(error.message) : error;
  } finally {
    jar.close();
  }
}

/**
 * TypeScript declarations for the public classes of some jars.
 * @throws VmError if one cannot be read
 */
export function declareJars(paths: readonly string[], jdk: Jdk): string {
  if (!Array.isArray(paths) || paths.some((path) => typeof path !== 'string'))
    throw new TypeError('the jars must be an array of paths');
  if (typeof jdk?.home !== 'string' || !jdk.feature) throw new TypeError('the JDK must be one that findJdk returned');
  const known = new Map<string, ClassFile | undefined>();
  for (const file of paths.flatMap((path) => readJar(path, jdk))) if (!known.has(file.name)) known.set(file.name, file);
  const image = new JImage(openFile(join(jdk.home, 'lib/modules')));
  try {
    return declareClasses([...known.values()] as ClassFile[], (name) => {
      const found = known.has(name) ? undefined : image.find(name);
      if (found) known.set(name, parseClass(found.bytes));
      return known.get(name);
    });
  } finally {
    image.close();
  }
}
