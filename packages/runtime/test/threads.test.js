import { expect, test } from 'vitest';
import { ThreadStatus } from '../src/index.ts';
import { blocking, fakeVm, newObject, spawn } from './fake-vm.js';

function interrupt(vm, { thread }) {
  vm.objects.set(thread.object, 'interrupted', 1);
  vm.threads.interrupt(thread);
}

test('sleepers wake in the order of their deadlines, and none early', async () => {
  const vm = await fakeVm();
  const times = Array.from({ length: 200 }, (_, i) => 1 + ((i * 7919) % 200));
  const woken = [];
  const sleepers = times.map((time) =>
    spawn(vm, function* () {
      yield* blocking(() => vm.threads.sleep(time));
      woken.push([time, Math.floor(vm.scheduler.now())]);
    }),
  );
  await Promise.all(sleepers.map(({ done }) => done));
  expect(woken).toEqual(times.toSorted((a, b) => a - b).map((time) => [time, time]));
});

test('a monitor is reentrant, and passes to one waiting thread at a time, wherever its object moves', async () => {
  const vm = await fakeVm();
  const lock = newObject(vm);
  const events = [];
  const threads = ['a', 'b', 'c'].map((name) =>
    spawn(vm, function* () {
      yield* vm.enterMonitor(lock.object);
      yield* vm.enterMonitor(lock.object);
      events.push(`${name} in`);
      vm.monitors.exit(lock.object);
      yield* blocking(() => vm.threads.sleep(5));
      yield* vm.collector.collectFully('test');
      events.push(`${name} out, ${threads.filter(({ status }) => status() === ThreadStatus.Blocked).length} blocked`);
      vm.monitors.exit(lock.object);
    }),
  );
  await Promise.all(threads.map(({ done }) => done));
  expect(events).toEqual(['a in', 'a out, 2 blocked', 'b in', 'b out, 1 blocked', 'c in', 'c out, 0 blocked']);
  expect(vm.monitors.isLocked(lock.object)).toBe(false);
});

test('only the owner may exit, wait or notify', async () => {
  const vm = await fakeVm();
  const lock = newObject(vm);
  await spawn(vm, () => vm.enterMonitor(lock.object)).done;
  for (const operation of ['exit', 'wait', 'notify']) {
    const { done } = spawn(vm, () => blocking(() => vm.monitors[operation](lock.object, 1)));
    await expect(done).rejects.toMatchObject({ className: 'java/lang/IllegalMonitorStateException' });
  }
});

test('an interrupt ends a wait, but does not swallow a notification (JLS 17.2.4)', async () => {
  const vm = await fakeVm();
  const lock = newObject(vm);
  const [notified, interrupted] = [0, 1].map(() =>
    spawn(vm, function* () {
      yield* vm.enterMonitor(lock.object);
      try {
        yield* blocking(() => vm.monitors.wait(lock.object, Infinity));
        return vm.threads.takeInterrupt();
      } finally {
        vm.monitors.exit(lock.object);
      }
    }),
  );
  await vm.scheduler.idle();
  expect(notified.status()).toBe(ThreadStatus.Waiting);
  spawn(vm, function* () {
    yield* vm.enterMonitor(lock.object);
    vm.monitors.notify(lock.object, false);
    for (const waiter of [notified, interrupted]) interrupt(vm, waiter);
    vm.monitors.exit(lock.object);
  });
  expect(await Promise.allSettled([notified.done, interrupted.done])).toMatchObject([
    { value: true },
    { reason: { className: 'java/lang/InterruptedException' } },
  ]);
});

test('permits to park do not add up', async () => {
  const vm = await fakeVm();
  const { thread, done } = spawn(vm, function* () {
    yield* blocking(() => vm.threads.park(100));
    const first = vm.scheduler.now();
    yield* blocking(() => vm.threads.park(100));
    return [first, vm.scheduler.now()];
  });
  vm.threads.unpark(thread);
  vm.threads.unpark(thread);
  expect(await done).toEqual([0, 100]);
});

test('a task waits for a promise while others run, and gets its failure', async () => {
  const vm = await fakeVm();
  let fail;
  const waiting = spawn(vm, function* () {
    yield new Promise((_, reject) => (fail = reject));
  });
  await spawn(vm, () => blocking(() => vm.threads.sleep(1))).done;
  fail(new Error('from the host'));
  await expect(waiting.done).rejects.toThrow('from the host');
});

test('halting stops every thread', async () => {
  const vm = await fakeVm();
  const woken = [];
  const sleeper = (time, then) =>
    spawn(vm, function* () {
      yield* blocking(() => vm.threads.sleep(time));
      woken.push(time);
      then?.();
    });
  sleeper(20);
  sleeper(10, () => vm.scheduler.halt(7));
  expect(await vm.scheduler.halted).toBe(7);
  await new Promise((resolve) => setTimeout(resolve, 10));
  expect(woken).toEqual([10]);
});
