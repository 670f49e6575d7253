import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const SMALL = fileURLToPath(new URL('Small.java', import.meta.url));

/** The number of the line that ends in that comment. */
export function lineOf(name) {
  const lines = readFileSync(SMALL, 'utf8').split(/\r?\n/);
  return lines.findIndex((line) => line.endsWith(`// ${name}`)) + 1;
}
