import { expect, test } from 'vitest';
import { Globals } from '../src/index.ts';
import { Fuel } from '../src/threads/fuel.ts';
import { TimeSharing } from '../src/threads/time-sharing.ts';

test('turns grow while the host is quiet, and shrink at its next event', () => {
  const policy = new TimeSharing(true);
  const turnAt = (now) => (policy.beginTurn(now), policy.turnEnd - now);
  expect([turnAt(0), turnAt(500)]).toEqual([8, 20]);
  policy.wasWokenByHost = true;
  expect(turnAt(520)).toBe(8);
  policy.expectEvent(530);
  expect([turnAt(531), turnAt(533)]).toEqual([0.25, 8]);
});

test('the more threads are ready, the shorter a slice is', () => {
  const policy = new TimeSharing(true);
  policy.beginTurn(0);
  const sliceBeside = (others) => [1, 2, 4, 8].find((time) => !policy.hasTime(time, time, others));
  expect([0, 1, 8, 16].map(sliceBeside)).toEqual([8, 4, 2, 1]);
});

test('fuel is given again while the slice has time, and all of it counts against the limit', () => {
  const memory = new Int32Array(Globals.SIZE);
  let hasTime = true;
  const fuel = new Fuel(memory, 0, () => hasTime);
  fuel.limit(250_000, () => 'too much');
  const spend = () => (fuel.spend(100_000), fuel.poll());
  fuel.beginSlice();
  expect(spend()).toBe(true);
  hasTime = false;
  expect([spend(), fuel.used, fuel.endSlice()]).toEqual([false, 200_000, undefined]);
  hasTime = true;
  fuel.beginSlice();
  expect([spend(), fuel.endSlice()]).toEqual([false, 'too much']);
});
