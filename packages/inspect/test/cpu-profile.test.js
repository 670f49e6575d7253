import fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelFrame, ProfileBuilder, ROOT } from '../src/cpu-profile.ts';

test('a call has one node for each place that it is made from', () => {
  const [a, b] = [labelFrame('a'), labelFrame('b')];
  const builder = new ProfileBuilder(1000);
  builder.spend(builder.child(builder.child(ROOT, a), b), 2000);
  builder.spend(builder.child(ROOT, b), 1000);
  builder.spend(builder.child(builder.child(ROOT, a), b), 1000);
  const { nodes, samples } = builder.build();
  expect(nodes.map(({ callFrame, hitCount, children }) => [callFrame.functionName, hitCount, children])).toEqual([
    ['(root)', 0, [2, 4]],
    ['a', 0, [3]],
    ['b', 3, []],
    ['b', 1, []],
  ]);
  expect(samples).toEqual([3, 3, 4, 3]);
});

test('however long the run, the samples are bounded and cover its time', () => {
  const property = fc.property(fc.array(fc.nat(100_000), { minLength: 1 }), (stretches) => {
    const builder = new ProfileBuilder(100, 64);
    for (const stretch of stretches) builder.spend(ROOT, stretch);
    const { samples, timeDeltas, startTime, endTime } = builder.build();
    const total = stretches.reduce((sum, stretch) => sum + stretch);
    expect(samples.length).toBeLessThan(64);
    expect(Math.abs(endTime - startTime - total)).toBeLessThanOrEqual(timeDeltas[1] ?? 100);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
