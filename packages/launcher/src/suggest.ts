import { distance } from 'fastest-levenshtein';

/** The known name nearest to a misspelt one, if any is near. */
export function suggest(misspelt: string, names: readonly string[]): string | undefined {
  let best: string | undefined;
  let limit = misspelt.length / 3;
  for (const name of names) {
    const edits = distance(misspelt.toLowerCase(), name.toLowerCase());
    if (edits < limit) [best, limit] = [name, edits];
  }
  return best;
}
