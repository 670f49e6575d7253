import { existsSync, opendirSync } from 'node:fs';
import { delimiter, sep } from 'node:path';
import { demand } from '../check-arguments.ts';

/** The jars that `folder/*` stands for. Undefined for an entry that is no wildcard. */
export function expandWildcard(entry: string): string[] | undefined {
  if (!(entry === '*' || entry.endsWith('/*') || entry.endsWith(`${sep}*`)) || existsSync(entry)) return undefined;
  const folder = entry.slice(0, -1);
  return list(folder || '.').flatMap((name) =>
    /\.(jar|JAR)$/.test(name) && !name.includes(delimiter) ? folder + name : [],
  );
}

/** Replaces each `folder/*` of a class path by the jars in that folder. One that matches nothing stays. */
export function expandWildcards(classPath: string): string {
  demand(typeof classPath === 'string', 'a class path', 'a string, with colons between its entries');
  return classPath
    .split(delimiter)
    .map((entry) => expandWildcard(entry)?.join(delimiter) || entry)
    .join(delimiter);
}

/** In the file system's order, as `java` has it: where two jars hold one class, the same one must win. */
function list(folder: string): string[] {
  const names: string[] = [];
  try {
    const directory = opendirSync(folder);
    for (let entry; (entry = directory.readSync());) names.push(entry.name);
    directory.closeSync();
  } catch {
    // A class path may name what is not there.
  }
  return names;
}
