import type { MemoryPool } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { NativeTable, Pause, Runtime } from '@tazza/runtime';
import { nothingToDo } from '../../core/common.ts';
import { Host } from '../../host/index.ts';
import { newArrayFrom } from '../arrays.ts';
import { ServiceThread } from '../service-thread.ts';
import { collectorBean, COLLECTOR, isFullCollector, metaspace, newUsage } from './memory.ts';

const BUILDER = 'com/sun/management/internal/GcInfoBuilder';
const USAGE = 'java/lang/management/MemoryUsage';

function extentOf(vm: Runtime, collector: number): 'full' | 'partial' {
  return isFullCollector(vm, collector) ? 'full' : 'partial';
}

function* newInfo(vm: Runtime, builder: number, { event, number, before, after }: Pause): Task<number> {
  const held = vm.handle(builder);
  const usages = (pools: readonly MemoryPool[]): Task<number> =>
    newArrayFrom(vm, USAGE, [metaspace(vm), ...pools], (pool) => newUsage(vm, pool));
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

function* announce(vm: Runtime, pause: Pause): Task {
  const isFull = pause.event.kind === 'full';
  const bean = vm.handle(yield* collectorBean(vm, isFull));
  const builder = yield* vm.call(vm.method(COLLECTOR, 'getGcInfoBuilder'), bean.object);
  const info = yield* newInfo(vm, builder, pause);
  const texts = [`end of ${isFull ? 'major' : 'minor'} GC`, pause.event.cause].map((text) => vm.strings.create(text));
  const [time, name] = [vm.provided(Host).currentTimeMillis(), vm.objects.get(bean.object, 'name')];
  yield* vm.call(vm.method(COLLECTOR, 'createGCNotification'), bean.object, time, name, ...texts, info);
}

/** The collectors whose beans have listeners. */
class Notifications {
  readonly enabled = new Set<string>();

  constructor(vm: Runtime) {
    const thread = new ServiceThread(vm, 'Notification Thread');
    vm.collector.onPause = (extent, pause) => {
      if (this.enabled.has(extent)) thread.run(announce(vm, pause), 'announcing a collection');
    };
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
