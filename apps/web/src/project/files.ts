// What a file of a project is, and whether it may be added.
import { Access, type ClassFile, parseClass } from '@tazza/classfile';
import { strFromU8, unzipSync } from 'fflate';
import { contentsOf, formatSize } from './contents.ts';
import type { Contents, Project } from './project.ts';

export const LARGEST_FILE = 128 * 2 ** 20;
const LONGEST_PATH = 255;
const MANIFEST = 'META-INF/MANIFEST.MF';

/** Something that the user gave cannot be used. The message says why. */
export class Refusal extends Error {}

export function isValidPath(path: string): boolean {
  const isName = (name: string): boolean => !['', '.', '..', '__proto__'].includes(name) && !/[:\\\p{Cc}]/u.test(name);
  return path.length <= LONGEST_PATH && path.split('/').every(isName);
}

/** Throws unless there can be a file at `path` beside the `others`, or in the place of one. */
export function checkPath(path: string, others: readonly string[]): void {
  if (!isValidPath(path)) {
    throw new Refusal(`“${path}” cannot name a file. Use a name such as Cart.java or shop/Cart.java, with no colon.`);
  }
  const clash = others.find((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
  if (clash) throw new Refusal(`${path} and ${clash} would make one name both a file and a folder.`);
}

/** JLS 12.1.4 */
export function hasMain({ methods }: ClassFile): boolean {
  return methods.some(
    ({ name, descriptor, accessFlags }) =>
      name === 'main' && ['([Ljava/lang/String;)V', '()V'].includes(descriptor) && !(accessFlags & Access.Private),
  );
}

function manifestOf(jar: Uint8Array): string {
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean =>
    name === MANIFEST && originalSize < LARGEST_FILE;
  return strFromU8(unzipSync(jar, { filter })[MANIFEST] ?? new Uint8Array());
}

const runnable = new WeakMap<Uint8Array, boolean>();

/** Whether Run can start from this file. */
export function isRunnable(path: string, contents: Contents | undefined): boolean {
  if (typeof contents !== 'object') return path.endsWith('.java') && /\bvoid\s+main\s*\(/.test(contents ?? '');
  if (!/\.(jar|class)$/.test(path)) return false;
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

export function runnableFiles({ files }: Project): string[] {
  return Object.keys(files).filter((path) => isRunnable(path, files[path]));
}

/** The file that Run starts from. A source without a `main` still gets compiled, so that its errors show. */
export function mainFileOf(project: Project): string | undefined {
  const paths = runnableFiles(project);
  const sources = [project.main ?? '', ...Object.keys(project.files)].filter(
    (path) => path.endsWith('.java') && Object.hasOwn(project.files, path),
  );
  return paths.find((path) => path === project.main) ?? paths[0] ?? sources[0];
}

/** Reads a file that the user gave. A class goes where a class loader will look for it. */
export async function readGivenFile(file: File): Promise<[path: string, contents: Contents]> {
  const { name } = file;
  if (file.size > LARGEST_FILE) throw new Refusal(`${name} is larger than ${formatSize(LARGEST_FILE)}.`);
  const bytes = new Uint8Array(
    await file.arrayBuffer().catch(() => {
      throw new Refusal(`${name} cannot be read. If it is a folder, drop its files or a jar of it.`);
    }),
  );
  const [, stem, kind = ''] = /^(.*?)(?:\.(jar|class))?$/is.exec(name) as RegExpExecArray;
  try {
    if (kind.toLowerCase() === 'class') return [`${parseClass(bytes).name}.class`, bytes];
    if (kind) return (manifestOf(bytes), [`${stem}.jar`, bytes]);
  } catch (error) {
    const what = kind.toLowerCase() === 'jar' ? 'a jar' : 'a class file';
    throw new Refusal(`${name} is not ${what} (${(error as Error).message}), so it was not added.`);
  }
  const contents = contentsOf(bytes);
  if (!name.endsWith('.java')) return [name, contents];
  if (typeof contents !== 'string') throw new Refusal(`${name} is not UTF-8 text of up to 1 MiB, so it was not added.`);
  // javac takes a byte order mark for an illegal character.
  return [name, contents.replace(/^\ufeff/, '')];
}
