import {
  classesOf,
  ClassFormatError,
  type ClassSource,
  type FormatOptions,
  type JarSource,
  joinSources,
  parseCheckedClass,
  wrongArgument,
} from '@tazza/classfile';
import { type ClassReader, hierarchyFrom, readerOf, UnloadableClassError } from './class-path-hierarchy.ts';
import { verifyClass } from './class-verifier.ts';
import { VerifyError } from './verify-error.ts';

export interface JarOptions extends FormatOptions {
  /** The JDK, and whatever else the jar's classes use: `[openJdk(), openJar('library.jar')]`. */
  classPath: readonly ClassSource[];
}

/** Each class of a jar is in one of these lists, by the name of its entry. */
export interface JarReport {
  verified: string[];
  /** A JVM would refuse these. */
  rejected: { entry: string; error: VerifyError | ClassFormatError }[];
  /** These need a class that the class path lacks, such as one of an optional dependency. */
  undecided: { entry: string; error: UnloadableClassError }[];
}

/** Checks the format of every class of a jar, and verifies it. */
export function verifyJar(jar: JarSource, options: JarOptions): JarReport {
  const classes = classesOf(jar);
  if (options?.classPath === undefined) throw wrongArgument('The options', '{ classPath: [openJdk(), ...] }', options);
  const others = joinSources(options.classPath);
  const report: JarReport = { verified: [], rejected: [], undecided: [] };
  /** By the folder that holds a class's package, since that decides which classes it sees. */
  const readers = new Map<string, ClassReader>();
  for (const { entry, siblings } of classes) {
    try {
      const file = parseCheckedClass(jar.entry(entry) as Uint8Array, options, entry.slice(0, -'.class'.length));
      const root = entry.replace(`${file.name}.class`, '');
      const read = readers.get(root) ?? readerOf(jdkFirst(siblings(file.name), others));
      readers.set(root, read);
      verifyClass(file, hierarchyFrom(file, read));
      report.verified.push(entry);
    } catch (error) {
      if (error instanceof UnloadableClassError) report.undecided.push({ entry, error });
      else if (error instanceof VerifyError || error instanceof ClassFormatError)
        report.rejected.push({ entry, error });
      else throw error;
    }
  }
  return report;
}

/** The order of `java -cp JAR:OTHERS`. */
function jdkFirst(jar: ClassSource, others: ClassSource): ClassSource {
  return {
    find(name) {
      const found = others.find(name);
      return found?.module ? found : (jar.find(name) ?? found);
    },
  };
}
