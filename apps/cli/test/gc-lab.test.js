import fc from 'fast-check';
import { expect, test } from 'vitest';
import { measure, minimumUtilization, percentile, withOverheads } from '../src/gc-lab/metrics.ts';
import { parseLabOptions } from '../src/gc-lab/options.ts';
import { htmlReport } from '../src/gc-lab/report.ts';
import { findSmallestHeap, MIB } from '../src/gc-lab/smallest-heap.ts';
import { csvTable } from '../src/gc-lab/tables.ts';

test('a percentile is the nearest rank', () => {
  expect([50, 90, 100].map((percent) => percentile([1, 2, 3, 4], percent))).toEqual([2, 4, 4]);
});

test('minimum utilization is that of the worst window anywhere', () => {
  const gaps = fc.array(fc.tuple(fc.nat(9), fc.integer({ min: 1, max: 9 })), { maxLength: 8 });
  const property = fc.property(gaps, fc.nat(9), fc.integer({ min: 1, max: 40 }), (steps, tail, window) => {
    const isPaused = [];
    const pauses = steps.map(([gap, duration]) => {
      const start = isPaused.push(...Array(gap).fill(0));
      isPaused.push(...Array(duration).fill(1));
      return { start, duration };
    });
    const time = isPaused.push(...Array(tail).fill(0));
    fc.pre(window <= time);
    const paused = isPaused.map((_, at) => isPaused.slice(at, at + window).reduce((a, b) => a + b));
    expect(minimumUtilization(pauses, time, window)).toBeCloseTo(1 - Math.max(...paused) / window);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([2, 7, 8, 9, 100, 3000])('finds a smallest heap of %i MiB to within 5%%', async (needed) => {
  const found = (await findSmallestHeap(async (bytes) => bytes >= needed * MIB)) / MIB;
  expect(found).toBeGreaterThanOrEqual(needed);
  expect(found).toBeLessThanOrEqual(needed / 0.95);
});

test('names and messages stay text', () => {
  const runs = withOverheads([
    { collector: '=1+1', heap: '2x', heapBytes: MIB, failure: '<script>"a", b</script>' },
    { collector: '<img>', heap: '2x', heapBytes: MIB, measured: measure({ time: 10, pauses: [] }) },
  ]);
  const results = { command: ['<b>'], node: '20', isComplete: true, runs };
  expect(csvTable(results).split('\r\n')[1]).toBe(`'=1+1,2x,1,,,,,,,,,"<script>""a"", b</script>"`);
  expect(htmlReport(results)).not.toMatch(/<(script|img|b)>|NaN/);
});

test.each([
  [['--heap', '2', '--', 'Main'], "'2' is no heap size"],
  [['--gc', ',', '--', 'Main'], '--gc needs a value'],
  [['--gcs', 'g1', '--', 'Main'], "'--gcs'"],
  [[], 'name the program'],
])('refuses %j', (argv, message) => expect(() => parseLabOptions(argv)).toThrow(message));
