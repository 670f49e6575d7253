import type { MemoryPool } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { NativeTable, Pause, Runtime } from '@tazza/runtime';
import { Host, newArrayFrom, nothingToDo, ServiceThread } from '@tazza/natives';
import { COLLECTOR, managerBean, managerOf, newUsage } from './memory.ts';
import { type Extent, type Manager, managers, nonHeapPools } from './pools.ts';

const BUILDER = 'com/sun/management/internal/GcInfoBuilder';
const USAGE = 'java/lang/management/MemoryUsage';

export class NotificationThread extends ServiceThread {
  constructor(vm: Runtime) {
    super(vm, 'Notification Thread');
  }
}

function extentOf(vm: Runtime, collector: number): Extent {
  return managerOf(vm, collector).extent as Extent;
}

/** The pools outside the heap are as they are now: no pause notes them. */
function* newInfo(vm: Runtime, builder: number, { event, number, before, after }: Pause): Task<number> {
  const held = vm.handle(builder);
  const usages = (pools: readonly MemoryPool[]): Task<number> =>
    newArrayFrom(vm, USAGE, [...nonHeapPools(vm), ...pools], (pool) => newUsage(vm, pool));
  const [first, second] = [vm.handle(yield* usages(before)), vm.handle(yield* usages(after))];
  const start = performance.timeOrigin + event.start - vm.provided(Host).usage().startTime;
  return yield* vm.construct(
    vm.classes.boot('com/sun/management/GcInfo'),
    `(L${BUILDER};JJJ[L${USAGE};[L${USAGE};[Ljava/lang/Object;)V`,
    held.object,
    number,
    Math.floor(start),
    Math.floor(start + event.duration),
    first.object,
    second.object,
    vm.objects.newArray('[Ljava/lang/Object;', 0),
  );
}

function* announce(vm: Runtime, manager: Manager, pause: Pause): Task {
  const bean = vm.handle(yield* managerBean(vm, manager));
  const builder = yield* vm.call(vm.method(COLLECTOR, 'getGcInfoBuilder'), bean.object);
  const info = yield* newInfo(vm, builder, pause);
  const action = `end of ${manager.extent === 'full' ? 'major' : 'minor'} GC`;
  const texts = [manager.name, action, pause.event.cause || 'No GC'].map((text) => vm.strings.create(text));
  const time = vm.provided(Host).currentTimeMillis();
  yield* vm.call(vm.method(COLLECTOR, 'createGCNotification'), bean.object, time, ...texts, info);
}

/** The collectors whose beans have listeners. */
class Notifications {
  readonly enabled = new Set<Extent>();

  constructor(vm: Runtime) {
    vm.collector.pauses.listeners.push((pause) => {
      const manager = managers(vm).find(({ extent }) => extent === pause.extent);
      if (manager && this.enabled.has(pause.extent))
        vm.state(NotificationThread).run(announce(vm, manager, pause), 'announcing a collection');
    });
  }
}

function getLastInfo(vm: Runtime, builder: number, collector: number): Task<number> | number {
  const { last } = vm.collector.pauses[extentOf(vm, collector)];
  return last ? newInfo(vm, builder, last) : 0;
}

export const collectionBeanNatives: NativeTable = {
  'sun/management/GarbageCollectorImpl': {
    getCollectionCount: (vm, collector: number) => vm.collector.pauses[extentOf(vm, collector)].last?.number ?? 0,
    getCollectionTime: (vm, collector: number) => Math.floor(vm.collector.pauses[extentOf(vm, collector)].time),
  },
  [BUILDER]: { getNumGcExtAttributes: () => 0, fillGcAttributeInfo: nothingToDo, getLastGcInfo0: getLastInfo },
  [COLLECTOR]: {
    setNotificationEnabled: (vm: Runtime, _: number, collector: number, isOn: number) =>
      void vm.state(Notifications).enabled[isOn ? 'add' : 'delete'](extentOf(vm, collector)),
  },
};
