import type { Files } from '../run/protocol.ts';
import type { SourceLine } from '../seams.ts';

/** Between edits that lie farther apart than this many pairs of lines, each line is matched with the next like it. */
const MOST_PAIRS = 4_000_000;

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/).map((line) => line.trim());

/** The indexes of a longest common subsequence. */
function commonLines(a: readonly string[], b: readonly string[]): [number, number][] {
  const pairs: [number, number][] = [];
  if (a.length * b.length > MOST_PAIRS) {
    let next = 0;
    a.forEach((line, i) => {
      const j = line.length > 1 ? b.indexOf(line, next) : b[next] === line ? next : -1;
      if (j >= 0) next = pairs[pairs.push([i, j]) - 1][1] + 1;
    });
    return pairs;
  }
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      lengths[i][j] = a[i] === b[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) pairs.push([i++, j++]);
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return pairs;
}

/** How many characters two lines share at their ends. */
function likeness(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return head + tail;
}

/** For each line of `a`, the index of what has become of it in `b`, or -1. */
function matchLines(a: readonly string[], b: readonly string[]): number[] {
  let [head, tail] = [0, 0];
  while (head < a.length && a[head] === b[head]) head++;
  while (head + tail < Math.min(a.length, b.length) && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const [endA, endB] = [a.length - tail, b.length - tail];
  const matches = a.map((_, i) => (i < head ? i : i >= endA ? i - endA + endB : -1));
  const common = commonLines(a.slice(head, endA), b.slice(head, endB)).map(([i, j]) => [head + i, head + j]);
  let [i, j] = [head, head];
  for (const [nextA, nextB] of [...common, [endA, endB]]) {
    // A line that has been changed is the likest of those that stand in its place.
    for (; i < nextA && j < nextB; i++) {
      const scores = b.slice(j, Math.min(nextB, j + 100)).map((line) => likeness(a[i], line));
      const best = Math.max(...scores);
      if (nextA - i === nextB - j) matches[i] = j++;
      else if (best > a[i].length / 2) j = (matches[i] = j + scores.indexOf(best)) + 1;
    }
    if (nextA < endA) matches[nextA] = nextB;
    [i, j] = [nextA + 1, nextB + 1];
  }
  return matches;
}

/** Takes lines between the sources that a run was compiled from, and those sources as they are now. */
export class Edits {
  /** Of the sources that have changed. */
  readonly paths: readonly string[];
  private readonly texts = new Map<string, [before: string, after: string]>();
  private readonly matches = new Map<string, number[]>();

  constructor(compiled: Files, textOf: (path: string) => string | undefined) {
    for (const [path, before] of Object.entries(compiled)) {
      const after = path.endsWith('.java') ? textOf(path) : before;
      if (typeof before === 'string' && after !== before)
        this.texts.set(path, [before, (after as string | undefined) ?? '']);
    }
    this.paths = [...this.texts.keys()];
  }

  /** Undefined if the line has been deleted. */
  inEditor({ path, line }: SourceLine): SourceLine | undefined {
    const index = this.matchesOf(path)?.[line - 1] ?? line - 1;
    return index < 0 ? undefined : { path, line: index + 1 };
  }

  /** Undefined if the line is new. */
  inRun({ path, line }: SourceLine): SourceLine | undefined {
    const index = this.matchesOf(path)?.indexOf(line - 1) ?? line - 1;
    return index < 0 ? undefined : { path, line: index + 1 };
  }

  private matchesOf(path: string): number[] | undefined {
    const texts = this.texts.get(path);
    if (texts && !this.matches.has(path)) this.matches.set(path, matchLines(linesOf(texts[0]), linesOf(texts[1])));
    return this.matches.get(path);
  }
}
