import { type Zippable, zipSync } from 'fflate';
import { expectBytes, expectFunction, expectOptions, wrongArgument } from '../arguments.ts';
import { parseClass } from '../class-file.ts';
import { ClassFormatError } from '../errors.ts';
import { joinSources } from '../sources/class-source.ts';
import { classesOf } from '../sources/jar-classes.ts';
import type { JarSource } from '../sources/jar.ts';
import { type ClassEditor, rewriteClass, type RewriteOptions } from './class-editor.ts';

const SIGNATURE = /^META-INF\/([^/]+\.(SF|RSA|DSA|EC)|SIG-[^/]+)$/i;

/**
 * Lets `edit` change each class of a jar, and gives all the entries by name, for `writeJar`. The jar is on the class
 * path. If a class changes, the jar's signatures are left out: a JVM would refuse it with them.
 */
export function rewriteJar(
  jar: JarSource,
  edit: (editor: ClassEditor, entry: string) => unknown,
  options: RewriteOptions = {},
): Map<string, Uint8Array> {
  const classes = classesOf(jar);
  expectFunction(edit, 'The edit');
  expectOptions(options);
  const others = joinSources(options.classPath ?? []);
  const entries = new Map(jar.names().map((name) => [name, jar.entry(name) as Uint8Array]));
  let isChanged = false;
  for (const { entry, siblings } of classes) {
    const before = entries.get(entry) as Uint8Array;
    try {
      const file = parseClass(before);
      const after = rewriteClass(file, (editor) => edit(editor, entry), { classPath: [siblings(file.name), others] });
      isChanged ||= after.length !== before.length || after.some((byte, at) => byte !== before[at]);
      entries.set(entry, after);
    } catch (error) {
      throw error instanceof ClassFormatError ? new ClassFormatError(`${entry}: ${error.message}`) : error;
    }
  }
  if (isChanged) for (const name of entries.keys()) if (SIGNATURE.test(name)) entries.delete(name);
  return entries;
}

/** A jar of these entries. The same entries always give the same bytes. */
export function writeJar(entries: ReadonlyMap<string, Uint8Array>): Uint8Array {
  if (!(entries instanceof Map))
    throw wrongArgument('The entries', 'a Map of names to bytes, as `rewriteJar` gives', entries);
  const files: Zippable = {};
  for (const [name, bytes] of entries) {
    expectBytes(bytes, `The entry ${name}`);
    // Launchers read a nested jar in place, so it must be stored.
    files[name] = [bytes, { level: bytes.length === 0 || name.endsWith('.jar') ? 0 : 6 }];
  }
  return zipSync(files, { mtime: new Date(1980, 1, 1) });
}
