// What Run can start, and what it does start.
import { Access, type ClassFile, parseClass } from '@tazza/classfile';
import { strFromU8, unzipSync } from 'fflate';
import { LARGEST_FILE } from './contents.ts';
import { isOnClassPath } from './layout.ts';
import { baseName } from './paths.ts';
import type { Contents, Project } from './project.ts';
import { type Source, sourcesOf } from './sources.ts';

/** In the place of a path, which it cannot be. */
export const ALL_TESTS = '/tests';
const MANIFEST = 'META-INF/MANIFEST.MF';

/** JLS 12.1.4 */
export function hasMain({ methods }: ClassFile): boolean {
  return methods.some(
    ({ name, descriptor, accessFlags }) =>
      name === 'main' && ['([Ljava/lang/String;)V', '()V'].includes(descriptor) && !(accessFlags & Access.Private),
  );
}

export function manifestOf(jar: Uint8Array): string {
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean =>
    name === MANIFEST && originalSize < LARGEST_FILE;
  return strFromU8(unzipSync(jar, { filter })[MANIFEST] ?? new Uint8Array());
}

const runnable = new WeakMap<Uint8Array, boolean>();

/** Of a jar or a class file. */
function isRunnable(path: string, contents: Contents): boolean {
  if (typeof contents === 'string') return false;
  if (!runnable.has(contents)) {
    try {
      const isJar = path.endsWith('.jar');
      runnable.set(contents, isJar ? /^Main-Class:/im.test(manifestOf(contents)) : hasMain(parseClass(contents)));
    } catch {
      runnable.set(contents, false);
    }
  }
  return runnable.get(contents) === true;
}

/** The likeliest first. */
export function startsOf(project: Project): string[] {
  const sources = (isWanted: (source: Source) => boolean): string[] =>
    sourcesOf(project).flatMap((source) => (isWanted(source) ? source.path : []));
  const binaries = (isWanted: (path: string) => boolean): string[] =>
    Object.keys(project.files).filter((path) => isWanted(path) && isRunnable(path, project.files[path]));
  const tests = sources(({ hasTests }) => hasTests);
  return [
    ...sources((source) => source.hasMain && !source.hasTests),
    ...(tests.length > 1 ? [ALL_TESTS] : []),
    ...tests,
    ...binaries((path) => path.endsWith('.class')),
    ...binaries(isOnClassPath),
  ];
}

/** A source without a `main` still gets compiled, so that its errors show. Beside sources, a jar is a library. */
export function startOf(project: Project): string | undefined {
  const starts = startsOf(project);
  const sources = sourcesOf(project);
  return (
    starts.find((path) => path === project.main) ??
    starts.find((path) => sources.length === 0 || !path.endsWith('.jar')) ??
    (sources.find(({ path }) => path === project.main) ?? sources.at(0))?.path
  );
}

/** A path only where its name would not tell it from the `others`. */
export function labelOf(start: string, others: readonly string[] = []): string {
  if (start === ALL_TESTS) return 'All tests';
  return others.some((other) => other !== start && baseName(other) === baseName(start)) ? start : baseName(start);
}
