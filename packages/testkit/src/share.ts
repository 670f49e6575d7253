import { spawnSync } from 'node:child_process';
import { digest, root } from './workspace.ts';

let seed: string | undefined;

/**
 * Some of the items: the same for one commit and one `name`, and others for the next commit. `TEST_SEED` stands in for
 * the commit, and `ALL_MODES` takes them all.
 */
export function share<T>(name: string, items: readonly T[], count = 1): T[] {
  if (process.env.ALL_MODES) return [...items];
  seed ??= process.env.TEST_SEED ?? String(spawnSync('git', ['rev-parse', 'HEAD^{tree}'], { cwd: root }).stdout).trim();
  const ranks = items.map((_, index) => digest([seed as string, name, String(index)]));
  const chosen = new Set(ranks.toSorted().slice(0, count));
  return items.filter((_, index) => chosen.has(ranks[index]));
}
