import { readIndexes, readTable, u2 } from './bytes.ts';
import { type ClassFile, expectClassFile } from './class-file.ts';

/** What a `module-info.class` says about linking (JVMS 4.7.25, 4.7.26). Packages have internal names. */
export interface ModuleDescriptor {
  name: string;
  requires: { name: string; isTransitive: boolean }[];
  /** With no modules in `to`, the package is exported to all. */
  exports: { packageName: string; to: string[] }[];
  /** Empty unless the descriptor lists them, as those of a JDK do. */
  packages: string[];
}

const TRANSITIVE = 0x20;

/** Undefined unless the file describes a module. */
export function readModule(file: ClassFile): ModuleDescriptor | undefined {
  expectClassFile(file);
  const bytes = file.attribute('Module');
  if (!bytes) return undefined;
  const nameOf = (index: number): string => file.pool.moduleOrPackageName(index);
  const requires = readTable(bytes, 6, 6, (at) => ({
    name: nameOf(u2(bytes, at)),
    isTransitive: (u2(bytes, at + 2) & TRANSITIVE) !== 0,
  }));
  const exports = [];
  let at = 8 + 6 * requires.length;
  for (let left = u2(bytes, at); left > 0; left--) {
    const to = readIndexes(bytes, at + 6).map(nameOf);
    exports.push({ packageName: nameOf(u2(bytes, at + 2)), to });
    at += 6 + 2 * to.length;
  }
  const packages = file.attribute('ModulePackages');
  return {
    name: nameOf(u2(bytes, 0)),
    requires,
    exports,
    packages: packages ? readIndexes(packages, 0).map(nameOf) : [],
  };
}
