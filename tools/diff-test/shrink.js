import { possibleEdits, render } from './tree.js';

/** How many edits are tried together. */
const WIDTH = 40;

/**
 * Returns the text of a smaller program that fails too. `fail` takes many texts and says of each whether it fails,
 * because starting javac and a VM costs far more than one more program does.
 */
export function shrink(tree, fail) {
  let edits = new Map();
  const tried = new Map();
  const textWith = (more) => render(tree, new Map([...edits, ...more]));
  for (;;) {
    const next = [...possibleEdits(tree, edits)]
      .filter(([node, replacement]) => !tried.get(node)?.includes(replacement))
      .map((edit) => ({ edit, saving: render(edit[0], edits).length - render(edit[1], edits).length }))
      .filter(({ saving }) => saving > 0)
      .sort((a, b) => b.saving - a.saving)
      .slice(0, WIDTH)
      .map(({ edit }) => edit);
    if (next.length === 0) return textWith([]);
    const failures = fail(next.map((edit) => textWith([edit])));
    const good = next.filter((_, at) => failures[at]);
    // Edits that each keep the failure may lose it together, so take as many of them as still fail.
    const runs = good.map((_, last) => good.slice(0, last + 1).reverse());
    const last = good.length > 1 ? Math.max(fail(runs.map(textWith)).lastIndexOf(true), 0) : 0;
    edits = new Map([...edits, ...(runs[last] ?? [])]);
    for (const [node, replacement] of next.filter((_, at) => !failures[at]))
      tried.set(node, [...(tried.get(node) ?? []), replacement]);
  }
}
