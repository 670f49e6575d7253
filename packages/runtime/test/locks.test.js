import { Access, ClassWriter } from '@tazza/classfile';
import { expect, test } from 'vitest';
import { LockGraph } from '../src/index.ts';
import { blocking, fakeVm, newObject, spawn } from './fake-vm.js';

const SYNCHRONIZER = 'java/util/concurrent/locks/AbstractOwnableSynchronizer';

function vmWithSynchronizers() {
  return fakeVm(new ClassWriter(SYNCHRONIZER).field(Access.Private, 'exclusiveOwnerThread', 'Ljava/lang/Thread;'));
}

/** Lets every thread run until none can, and no timer is left. */
async function settle(vm) {
  await spawn(vm, () => blocking(() => vm.threads.sleep(100))).done;
}

function* enterInTurn(vm, ...locks) {
  for (const lock of locks) {
    yield* vm.enterMonitor(lock.object);
    yield* blocking(() => vm.threads.sleep(1));
  }
}

const addresses = (threads) => threads.map(({ address }) => address);

test('a deadlock has the threads of its cycle, and none that only waits behind them', async () => {
  const vm = await fakeVm();
  const [a, b, c, d] = Array.from({ length: 4 }, () => newObject(vm));
  const orders = [
    [d, a],
    [a, b],
    [b, b, c],
    [c, a],
  ];
  const [behind, ...cycle] = orders.map((locks) => spawn(vm, () => enterInTurn(vm, ...locks)).thread);
  await settle(vm);
  const graph = new LockGraph(vm);
  expect(graph.deadlocks(false).map(addresses)).toEqual([addresses(cycle)]);
  expect([graph.awaitedBy(behind), graph.holderOfAwaited(behind).address]).toEqual([a.object, cycle[0].address]);
  expect(graph.monitorsOf(cycle[1])).toEqual(Array(2).fill({ object: b.object, depth: -1 }));
});

test('a thread in wait() does not hold its monitor', async () => {
  const vm = await fakeVm();
  const lock = newObject(vm);
  const { thread } = spawn(vm, function* () {
    yield* vm.enterMonitor(lock.object);
    yield* blocking(() => vm.monitors.wait(lock.object, Infinity));
  });
  await settle(vm);
  const graph = new LockGraph(vm);
  expect([graph.awaitedBy(thread), graph.holderOfAwaited(thread), graph.deadlocks(true)]).toEqual([
    lock.object,
    undefined,
    [],
  ]);
});

test('a cycle through a lock of java.util.concurrent counts only if those are asked for', async () => {
  const vm = await vmWithSynchronizers();
  const monitor = newObject(vm);
  const lock = vm.handles.global(vm.objects.newInstance(vm.classes.boot(SYNCHRONIZER)));
  const parked = spawn(vm, function* () {
    yield* vm.enterMonitor(monitor.object);
    vm.objects.set(vm.thread.object, 'parkBlocker', lock.object);
    yield* blocking(() => vm.threads.park(Infinity));
  }).thread;
  const owner = spawn(vm, function* () {
    vm.objects.set(lock.object, 'exclusiveOwnerThread', vm.thread.object);
    yield* vm.enterMonitor(monitor.object);
  }).thread;
  await settle(vm);
  const graph = new LockGraph(vm);
  expect(graph.deadlocks(false)).toEqual([]);
  expect(graph.deadlocks(true).map(addresses)).toEqual([addresses([parked, owner])]);
  expect([graph.synchronizersOf(owner), graph.synchronizersOf(parked)]).toEqual([[lock.object], []]);
});
