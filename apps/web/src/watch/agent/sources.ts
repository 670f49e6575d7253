import { type ClassFile, ClassFormatError, parseCheckedClass } from '@tazza/classfile';
import type { RunSpec } from '../../run/protocol.ts';

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The project's file for a source such as `shop/Cart.java`. javac does not insist that folders match packages. */
export function findSource(paths: readonly string[], sourcePath: string | undefined): string | undefined {
  if (sourcePath === undefined) return undefined;
  return (
    paths.find((path) => path === sourcePath) ??
    paths.find((path) => path.endsWith(`/${sourcePath}`)) ??
    paths.find((path) => baseName(path) === baseName(sourcePath))
  );
}

/** The VM reports a damaged one, if the program ever loads it. */
function parseIfWhole(bytes: Uint8Array): ClassFile[] {
  try {
    return [parseCheckedClass(bytes, { maxMajorVersion: Infinity, enablePreview: true })];
  } catch (error) {
    if (error instanceof ClassFormatError) return [];
    throw error;
  }
}

/** The lines of each of the project's files that have code. */
export function linesWithCode({ sources, classes }: RunSpec): Map<string, number[]> {
  const lines = new Map<string, number[]>();
  for (const { name, sourceFile, methods } of Object.values(classes).flatMap(parseIfWhole)) {
    const path = sourceFile && findSource(sources, name.slice(0, name.lastIndexOf('/') + 1) + sourceFile);
    const own = methods.flatMap(({ code }) => code?.lineNumbers ?? []).map(({ line }) => line);
    if (path) lines.set(path, own.concat(lines.get(path) ?? []));
  }
  for (const list of lines.values()) list.sort((a, b) => a - b);
  return lines;
}
