// The memory pools and their managers, as plain data.
import type { MemoryPool } from '@tazza/heap-gc';
import { codeCacheLimit, Settings } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';

/** Enough of a `Runtime` to measure its memory. */
export type PoolAccess = Pick<Runtime, 'area' | 'heap' | 'options' | 'compiler' | 'provided'>;

export type Extent = 'partial' | 'full';

export interface Manager {
  readonly name: string;
  /** The pauses that it counts, if it is a collector. */
  readonly extent?: Extent;
  readonly pools: readonly string[];
}

const METASPACE = 'Metaspace';
const CODE_CACHE = 'CodeCache';

/** The arenas of the class loaders, and the Wasm that the JIT has in use. */
export function nonHeapPools(vm: PoolAccess): MemoryPool[] {
  const { area, options, compiler } = vm;
  const pool = (name: string, used: number, max: number): MemoryPool => ({ name, used, committed: used, max });
  const metaspace = pool(
    METASPACE,
    area.committed,
    Number.isFinite(options.maxMetaspaceSize) ? options.maxMetaspaceSize : -1,
  );
  return compiler
    ? [metaspace, pool(CODE_CACHE, compiler.totals.codeBytes, codeCacheLimit(vm.provided(Settings).flags))]
    : [metaspace];
}

export function allPools(vm: PoolAccess): MemoryPool[] {
  return [...nonHeapPools(vm), ...vm.heap.pools()];
}

export function poolNamed(vm: PoolAccess, name: string): MemoryPool {
  return allPools(vm).find((pool) => pool.name === name) as MemoryPool;
}

export function isHeapPool(name: string): boolean {
  return name !== METASPACE && name !== CODE_CACHE;
}

/** A heap lists its pools from the youngest to the oldest. */
export function isYoungPool(vm: PoolAccess, name: string): boolean {
  return isHeapPool(name) && name !== vm.heap.pools().at(-1)?.name;
}

export function managers(vm: PoolAccess): Manager[] {
  const { partial, full } = vm.heap.hotSpotNames;
  const pools = vm.heap.pools().map(({ name }) => name);
  const all: (Manager | false)[] = [
    { name: 'Metaspace Manager', pools: [METASPACE] },
    vm.compiler !== undefined && { name: 'CodeCacheManager', pools: [CODE_CACHE] },
    partial !== undefined && { name: partial, extent: 'partial', pools },
    { name: full, extent: 'full', pools },
  ];
  return all.filter((manager) => manager !== false);
}
