import type { MemoryPool } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { NATIVE_START, type NativeTable, type Runtime } from '@tazza/runtime';
import { newArrayFrom } from '../arrays.ts';

const METASPACE = 'Metaspace';
const METASPACE_MANAGER = 'Metaspace Manager';
const HELPER = 'sun/management/ManagementFactoryHelper';
export const COLLECTOR = 'com/sun/management/internal/GarbageCollectorExtImpl';
/** As a threshold, this says that the pool has none. */
const UNSUPPORTED = -1n;

/** All that lies outside the heap counts as one pool: metadata, stacks and direct buffers. */
export function metaspace(vm: Runtime): MemoryPool {
  const used = vm.area.native.top - NATIVE_START;
  return { name: METASPACE, used, committed: used, max: -1 };
}

function pools(vm: Runtime): MemoryPool[] {
  return [metaspace(vm), ...vm.heap.pools()];
}

/** One bean counts the full collections, and another all other pauses. */
function collectorNames(vm: Runtime): string[] {
  return ['partial', 'full'].map((extent) => `${vm.heap.collectorName} ${extent}`);
}

/** A pool's peak is the most that it has been seen to hold. */
class Peaks {
  readonly byName = new Map<string, MemoryPool>();
}

function observe(vm: Runtime, name: string): MemoryPool {
  const pool = pools(vm).find((candidate) => candidate.name === name) as MemoryPool;
  const { byName } = vm.state(Peaks);
  if (pool.used >= (byName.get(name)?.used ?? 0)) byName.set(name, pool);
  return pool;
}

function nameOf(vm: Runtime, bean: number): string {
  return vm.strings.read(vm.objects.get(bean, 'name'));
}

export function newUsage(vm: Runtime, { used, committed, max }: Omit<MemoryPool, 'name'>): Task<number> {
  const size = Math.max(committed, used);
  return vm.construct(
    vm.classes.boot('java/lang/management/MemoryUsage'),
    '(JJJJ)V',
    -1,
    used,
    size,
    max < 0 ? -1 : Math.max(max, size),
  );
}

/** There is one bean for each name, however it is reached. */
function* bean(vm: Runtime, name: string, create: (name: number) => Task<number>): Task<number> {
  const root = vm.namedRoot(`management bean ${name}`);
  if (root.object === 0) {
    const created = yield* create(vm.strings.create(name));
    root.object ||= created;
  }
  return root.object;
}

function poolBeans(vm: Runtime, chosen: readonly MemoryPool[]): Task<number> {
  return newArrayFrom(vm, 'java/lang/management/MemoryPoolMXBean', chosen, ({ name }) =>
    bean(vm, name, (text) =>
      vm.call(vm.method(HELPER, 'createMemoryPool'), text, name !== METASPACE, UNSUPPORTED, UNSUPPORTED),
    ),
  );
}

function managerBeans(vm: Runtime, names: readonly string[]): Task<number> {
  const isExtended = vm.area.bootLoader.find('com/sun/management/internal/PlatformMBeanProviderImpl') !== undefined;
  return newArrayFrom(vm, 'java/lang/management/MemoryManagerMXBean', names, (name) =>
    bean(vm, name, (text) =>
      name === METASPACE_MANAGER
        ? vm.call(vm.method(HELPER, 'createMemoryManager'), text)
        : vm.call(vm.method(isExtended ? COLLECTOR : HELPER, 'createGarbageCollector'), text, 0),
    ),
  );
}

export function* collectorBean(vm: Runtime, isFull: boolean): Task<number> {
  return vm.objects.element(yield* managerBeans(vm, [collectorNames(vm)[Number(isFull)]]), 0);
}

export function isFullCollector(vm: Runtime, collector: number): boolean {
  return nameOf(vm, collector) === collectorNames(vm)[1];
}

/** Null for a pool that no collector manages. */
function usageAfterCollection(vm: Runtime, pool: number): Task<number> | number {
  const name = nameOf(vm, pool);
  if (name === METASPACE) return 0;
  const [full, partial] = [vm.collector.pauses.full.last, vm.collector.pauses.partial.last];
  const last = (full?.event.id ?? -1) > (partial?.event.id ?? -1) ? full : partial;
  return newUsage(vm, last?.after.find((candidate) => candidate.name === name) ?? { used: 0, committed: 0, max: -1 });
}

export const memoryBeanNatives: NativeTable = {
  'sun/management/MemoryImpl': {
    getMemoryPools0: (vm) => poolBeans(vm, pools(vm)),
    getMemoryManagers0: (vm) => managerBeans(vm, [METASPACE_MANAGER, ...collectorNames(vm)]),
    getMemoryUsage0: (vm, _: number, isHeap: number) =>
      newUsage(vm, isHeap ? { used: vm.heap.used, committed: vm.heap.committed, max: vm.heap.maxSize } : metaspace(vm)),
  },
  'sun/management/MemoryManagerImpl': {
    getMemoryPools0: (vm, manager: number) =>
      poolBeans(vm, nameOf(vm, manager) === METASPACE_MANAGER ? [metaspace(vm)] : vm.heap.pools()),
  },
  'sun/management/MemoryPoolImpl': {
    getMemoryManagers0: (vm, pool: number) =>
      managerBeans(vm, nameOf(vm, pool) === METASPACE ? [METASPACE_MANAGER] : collectorNames(vm)),
    getUsage0: (vm, pool: number) => newUsage(vm, observe(vm, nameOf(vm, pool))),
    getPeakUsage0: (vm, pool: number) =>
      newUsage(vm, vm.state(Peaks).byName.get(observe(vm, nameOf(vm, pool)).name) as MemoryPool),
    resetPeakUsage0: (vm, pool: number) => void vm.state(Peaks).byName.delete(nameOf(vm, pool)),
    getCollectionUsage0: usageAfterCollection,
  },
};
