// The InnerClasses attribute (JVMS 4.7.6).

import { readTable, u2 } from './bytes.ts';
import type { ConstantPool } from './constant-pool.ts';
import { Access, effectiveClassFlags } from './constants.ts';

/** An entry of the InnerClasses attribute. All but the flags are constant-pool indexes; `outer` and `name` may be 0. */
export interface InnerClass {
  inner: number;
  outer: number;
  name: number;
  accessFlags: number;
}

export function readInnerClasses(bytes: Uint8Array, offset: number): InnerClass[] {
  return readTable(bytes, offset, 8, (at) => ({
    inner: u2(bytes, at),
    outer: u2(bytes, at + 2),
    name: u2(bytes, at + 4),
    accessFlags: effectiveClassFlags(
      u2(bytes, at + 6),
      u2(bytes, 6),
      Access.Private | Access.Protected | Access.Static,
    ),
  }));
}

/**
 * The first thing wrong with the table, if any: an entry that is there twice, or else a contradiction, which is a
 * class that has two different entries or that encloses itself.
 */
export function findNestingFault(
  entries: readonly InnerClass[],
  pool: ConstantPool,
): 'duplicate' | 'contradiction' | undefined {
  const byName = new Map<string, InnerClass>();
  const byIndex = new Map<number, InnerClass>();
  const repeats = new Map<InnerClass, InnerClass>();
  for (const entry of entries.toReversed()) {
    const later = byIndex.get(entry.inner);
    if (later) repeats.set(entry, later);
    byIndex.set(entry.inner, entry);
    byName.set(pool.className(entry.inner), entry);
  }
  // Each entry is walked through once: it remembers the entry whose walk reached it.
  const reachedFrom = new Map<InnerClass, InnerClass>();
  for (const entry of entries) {
    let step: InnerClass | undefined = entry;
    for (; step && !reachedFrom.has(step); step = step.outer ? byName.get(pool.className(step.outer)) : undefined) {
      reachedFrom.set(step, entry);
    }
    if (step && reachedFrom.get(step) === entry) return 'contradiction';
    const repeat = repeats.get(entry);
    if (!repeat) continue;
    const isSame = repeat.outer === entry.outer && repeat.name === entry.name;
    return isSame && repeat.accessFlags === entry.accessFlags ? 'duplicate' : 'contradiction';
  }
  return undefined;
}
