import { type FlagDeclaration, type FlagSet, heapFlagSets } from '@tazza/heap-gc';
import { jitFlags } from '@tazza/jit';
import * as management from '@tazza/management/flags';
import { codeCacheFlags, containerFlags, libraryFlags, type ListedFlag } from '@tazza/natives';
import * as machine from './machine-flags.ts';
import * as process from './process-flags.ts';

/** The flags of every package of the VM. */
export function flagSets(): FlagSet[] {
  const modules = [machine, process, management].flatMap((module): FlagSet[] => Object.values(module));
  return [...heapFlagSets(), libraryFlags, containerFlags, codeCacheFlags, jitFlags, ...modules];
}

const CPP_TYPES: Readonly<Record<FlagDeclaration['type'], string>> = {
  boolean: 'bool',
  size: 'size_t',
  count: 'uintx',
  integer: 'intx',
  real: 'double',
  text: 'ccstr',
  lines: 'ccstrlist',
};

/** Declared flags by name, as HotSpot would list them. */
export function listFlags(sets: readonly FlagSet[] = flagSets()): Map<string, ListedFlag> {
  return new Map(
    sets
      .flatMap((set) => Object.entries(set.declarations()))
      .map(([name, declaration]) => [
        name,
        { type: CPP_TYPES[declaration.type], kind: 'product', initial: declaration.default?.toString(), declaration },
      ]),
  );
}
