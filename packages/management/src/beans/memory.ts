import type { MemoryPool, ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { newArrayFrom } from '@tazza/natives';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { allPools, isHeapPool, isYoungPool, type Manager, managers, nonHeapPools, poolNamed } from '../pools.ts';

const HELPER = 'sun/management/ManagementFactoryHelper';
export const COLLECTOR = 'com/sun/management/internal/GarbageCollectorExtImpl';
/** As a pool's first threshold, each says whether it can have one. */
const Threshold = { Unsupported: -1n, Off: 0n } as const;

export function nameOf(vm: Runtime, bean: ObjectReference): string {
  return vm.strings.read(vm.objects.getReference(bean, 'name'));
}

export function managerOf(vm: Runtime, bean: ObjectReference): Manager {
  return managers(vm).find(({ name }) => name === nameOf(vm, bean)) as Manager;
}

export function newUsage(
  vm: Runtime,
  { used, committed, max }: Omit<MemoryPool, 'name'>,
  init = -1,
): Task<ObjectReference> {
  const size = Math.max(committed, used);
  const type = vm.classes.boot('java/lang/management/MemoryUsage');
  return vm.construct(type, '(JJJJ)V', init, used, size, max < 0 ? -1 : Math.max(max, size));
}

/** There is one bean for each name, however it is reached. */
function* bean(
  vm: Runtime,
  key: string,
  name: string,
  create: (name: ObjectReference) => Task<ObjectReference>,
): Task<ObjectReference> {
  const root = vm.namedRoot(`${key} ${name}`);
  if (root.object === 0) {
    const created = yield* create(vm.strings.create(name));
    root.object ||= created;
  }
  return root.object;
}

/** As on HotSpot, a young pool has no usage threshold, which is how many programs find the old one. */
function poolBeans(vm: Runtime, names: readonly string[]): Task<ObjectReference> {
  return newArrayFrom(vm, 'java/lang/management/MemoryPoolMXBean', names, (name) => {
    const usage = isYoungPool(vm, name) ? Threshold.Unsupported : Threshold.Off;
    const collection = isHeapPool(name) ? Threshold.Off : Threshold.Unsupported;
    return bean(vm, 'memory pool', name, (text) =>
      vm.call<ObjectReference>(vm.method(HELPER, 'createMemoryPool'), text, isHeapPool(name), usage, collection),
    );
  });
}

export function managerBean(vm: Runtime, { name, extent }: Manager): Task<ObjectReference> {
  const isExtended = vm.area.bootLoader.find('com/sun/management/internal/PlatformMBeanProviderImpl') !== undefined;
  return bean(vm, 'memory manager', name, (text) =>
    extent
      ? vm.call<ObjectReference>(vm.method(isExtended ? COLLECTOR : HELPER, 'createGarbageCollector'), text, 0)
      : vm.call<ObjectReference>(vm.method(HELPER, 'createMemoryManager'), text),
  );
}

function managerBeans(vm: Runtime, chosen: readonly Manager[]): Task<ObjectReference> {
  return newArrayFrom(vm, 'java/lang/management/MemoryManagerMXBean', chosen, (manager) => managerBean(vm, manager));
}

function totalUsage(vm: Runtime, _: ObjectReference, isHeap: number): Task<ObjectReference> {
  const { heap, options } = vm;
  const used = isHeap ? heap.used : nonHeapPools(vm).reduce((sum, pool) => sum + pool.used, 0);
  return isHeap
    ? newUsage(vm, { used, committed: heap.committed, max: heap.maxSize }, options.heap.initialSize)
    : newUsage(vm, { used, committed: used, max: -1 });
}

/** The collector notes each pool of the heap before each pause, and this notes a pool whenever it is asked for. */
function observe(vm: Runtime, poolBean: ObjectReference): MemoryPool {
  const pool = poolNamed(vm, nameOf(vm, poolBean));
  vm.collector.pauses.notePeak(pool);
  return pool;
}

/** Null for a pool that no collector manages. */
function usageAfterCollection(vm: Runtime, poolBean: ObjectReference): Task<ObjectReference> | 0 {
  const pool = observe(vm, poolBean);
  if (!isHeapPool(pool.name)) return 0;
  return newUsage(vm, vm.collector.pauses.afterCollection.get(pool.name) ?? { ...pool, used: 0, committed: 0 });
}

export const memoryBeanMethods = [
  libraryClass('sun/management/MemoryImpl', {
    'static getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;': {
      callsJava: (vm) =>
        poolBeans(
          vm,
          allPools(vm).map(({ name }) => name),
        ),
    },
    'static getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;': {
      callsJava: (vm) => managerBeans(vm, managers(vm)),
    },
    'getMemoryUsage0(Z)Ljava/lang/management/MemoryUsage;': { callsJava: totalUsage },
  }),
  libraryClass('sun/management/MemoryManagerImpl', {
    'getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;': {
      callsJava: (vm, manager) => poolBeans(vm, managerOf(vm, manager).pools),
    },
  }),
  libraryClass('sun/management/MemoryPoolImpl', {
    'getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;': {
      callsJava: (vm, pool) =>
        managerBeans(
          vm,
          managers(vm).filter(({ pools }) => pools.includes(nameOf(vm, pool))),
        ),
    },
    'getUsage0()Ljava/lang/management/MemoryUsage;': { callsJava: (vm, pool) => newUsage(vm, observe(vm, pool)) },
    'getPeakUsage0()Ljava/lang/management/MemoryUsage;': {
      callsJava: (vm, pool) => newUsage(vm, vm.collector.pauses.peaks.get(observe(vm, pool).name) as MemoryPool),
    },
    'resetPeakUsage0()V': {
      writes: (vm, pool) => void vm.collector.pauses.peaks.set(nameOf(vm, pool), observe(vm, pool)),
    },
    'getCollectionUsage0()Ljava/lang/management/MemoryUsage;': { callsJava: usageAfterCollection },
  }),
];
