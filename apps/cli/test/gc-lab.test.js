import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testJdk } from '../../../tools/test-jdk.js';
import { measure, minimumUtilization, percentile, withOverheads } from '../src/gc-lab/metrics.ts';
import { parseLabOptions } from '../src/gc-lab/options.ts';
import { htmlReport } from '../src/gc-lab/report.ts';
import { findSmallestHeap, MIB } from '../src/gc-lab/smallest-heap.ts';
import { csvTable } from '../src/gc-lab/tables.ts';

const PATIENCE = 180_000;

describe('measures', () => {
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
});

describe('the command', () => {
  const folder = mkdtempSync(join(tmpdir(), 'tazza lab é '));
  const env = { ...process.env, JAVA_HOME: testJdk(), TAZZA_CACHE_DIR: join(folder, 'cache') };
  const file = (path) => fileURLToPath(new URL(path, import.meta.url));
  const launcher = join(folder, 'dist/tazza.js');
  const tazza = (...args) => spawnSync(process.execPath, [launcher, ...args], { env, cwd: folder, encoding: 'utf8' });
  const resultsIn = (out) => JSON.parse(readFileSync(join(folder, out, 'results.json'), 'utf8'));

  beforeAll(() => {
    execFileSync(process.execPath, [file('../build.js'), join(folder, 'dist')]);
    execFileSync(`${env.JAVA_HOME}/bin/javac`, ['-d', folder, file('fixtures/Hoard.java')]);
  }, PATIENCE);
  afterAll(() => rmSync(folder, { recursive: true }));

  test('finds the smallest heap, and shows a run that fails as failed', { timeout: PATIENCE }, () => {
    const { status, stdout } = tazza('gc-lab', '--gc', 'serial,semispace', '--heap', '1.5x', '--', 'Hoard', '20');
    expect(status).toBe(0);
    const { smallestHeap, isComplete, runs } = resultsIn('gc-lab');
    expect(smallestHeap / MIB).toBeGreaterThan(20);
    expect(smallestHeap / MIB).toBeLessThan(30);
    expect(isComplete).toBe(true);
    expect(runs[0].measured.pauseCount).toBeGreaterThan(0);
    expect(runs[0].measured.bytesCopied).toBeGreaterThan(0);
    expect(stdout).toMatch(/^semispace +1\.5x +\d+ +failed: out of memory$/m);
    expect(readFileSync(join(folder, 'gc-lab/report.html'), 'utf8')).toContain('failed: out of memory');
  });

  test('keeps the finished runs when it is interrupted', { timeout: PATIENCE }, async () => {
    mkdirSync(join(folder, 'cut'));
    writeFileSync(join(folder, 'cut/results.json'), '"earlier"');
    const lab = spawn(process.execPath, [launcher, 'gc-lab', '--heap', '64m', '--out', 'cut', '--', 'Hoard', '1'], {
      env,
      cwd: folder,
    });
    lab.stderr.on('data', (text) => text.includes(' 1/') && lab.kill('SIGINT'));
    expect(await once(lab, 'exit')).toEqual([130, null]);
    const { isComplete, runs } = resultsIn('cut');
    expect(isComplete).toBe(false);
    expect(resultsIn('cut/earlier-1')).toBe('earlier');
    expect(runs.every(({ measured }) => measured.time > 0)).toBe(true);
  });

  test.each([
    [['--gc', 'nope', '--', 'Hoard', '1'], 'nope'],
    [['--', '-Xmx1g', 'Hoard', '1'], 'use --heap'],
    [['--', '-XX:+UseG1GC', 'Hoard', '1'], 'use --gc'],
    [['--', 'Missing'], 'Could not find or load main class Missing'],
  ])('refuses %j', { timeout: PATIENCE }, (args, message) => {
    expect(tazza('gc-lab', ...args)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });

  test('an exhausted heap is dumped, and never over a file', { timeout: PATIENCE }, () => {
    const exhaust = () => tazza('-Xmx8m', '-XX:+HeapDumpOnOutOfMemoryError', '-XX:HeapDumpPath=a.hprof', 'Hoard', '99');
    const { status, stdout } = exhaust();
    const dump = readFileSync(join(folder, 'a.hprof'));
    expect(status).toBe(1);
    expect(stdout).toContain(`Dumping heap to a.hprof ...\nHeap dump file created [${dump.length} bytes`);
    expect(statSync(join(folder, 'a.hprof')).mode & 0o777).toBe(0o600);
    const tags = new Set();
    let at = 31;
    for (; at < dump.length; at += 9 + dump.readUInt32BE(at + 5)) tags.add(dump[at]);
    expect([at, ...tags].sort()).toEqual([dump.length, 1, 2, 4, 5, 0x1c, 0x2c].sort());
    // The length, type and first element of an item's array, and the serial number of the sixth item.
    expect(dump.includes(Buffer.from('00007ff0090102', 'hex'))).toBe(true);
    expect(dump.includes(Buffer.from('0000000100000005', 'hex'))).toBe(true);
    expect(exhaust().stdout).toContain('Unable to create a.hprof: File exists');
  });
});
