import { tazzaCommand, testJdk } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { formatClassHistogram, writeHeapDump } from '../src/index.ts';
import { start } from './child.js';
import { classes, lineOf, prepare } from './fixture.js';
import { readHprof } from './hprof-reader.js';

/** The test's threads and the deadlock, with addresses numbered in order of appearance. */
function essenceOf(dump) {
  const threads = dump.match(/^"my [^"]*" #.*?synchronizers:.*?\n\n/gms).join('');
  const deadlock = /^Found one.*^Found 1 deadlock\.$/ms.exec(dump)[0];
  const addresses = [];
  return (threads + deadlock)
    .replace(/#\d+ (\[\d+\] )?(.*) cpu=[\d.]+ms elapsed=[\d.]+s tid=0x\w{16} nid=\w+ (.*) {2}\[0x\w{16}\]/g, '$2 $3')
    .replace(/\$\$Lambda[^.]*/g, '$Lambda')
    .replace(/monitor 0x\w{16}/g, 'monitor')
    .replace(/0x\w{16}/g, (address) => addresses.indexOf(address) + 1 || addresses.push(address));
}

test("SIGQUIT prints HotSpot's thread dump, from a hot loop, and the program goes on", async () => {
  const hotspot = [`${testJdk().home}/bin/java`, '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];
  const dumps = [];
  for (const java of [hotspot, await tazzaCommand()]) {
    const { child, printed, end } = await start([...java, '-XX:+PrintConcurrentLocks', '-cp', classes, 'Stuck']);
    child.kill('SIGQUIT');
    dumps.push(await printed(/^Heap\n/m));
    expect(await end('SIGTERM')).toEqual([143, null]);
  }
  expect(essenceOf(dumps[1])).toBe(essenceOf(dumps[0]));
  expect(dumps[1]).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\nFull thread dump Tazza \(.* mixed mode\):\n\n"main" #/m);
  expect(dumps[1]).toMatch(
    / runnable .*\n.*State: RUNNABLE\n(\tat Stuck.spin.*\n)?\tat Stuck.main\(Stuck.java:\d+\)\n/,
  );
});

test('a heap dump and a histogram have the objects, classes and frames of the program', async () => {
  const { inspector, pauseAt } = await prepare(['Steered', 'objects']);
  await pauseAt('made');
  const chunks = [];
  writeHeapDump(inspector.vm, (bytes) => chunks.push(Buffer.from(bytes)));
  const { objects, roots, traces } = readHprof(Buffer.concat(chunks));
  const ofClass = (name) => [...objects.values()].filter(({ className }) => className === name);

  const [box, ...others] = ofClass('Steered$Box');
  const [boxes] = ofClass('[LSteered$Box;');
  expect([box.fields.count, others, boxes.elements]).toEqual([7, [], [box.id, 0]]);
  expect(Buffer.from(objects.get(objects.get(box.fields.content).fields.value).elements).toString()).toBe('tea');
  expect(objects.get(box.classId)).toMatchObject({ name: 'Steered$Box', statics: { made: 1n << 40n } });
  const held = roots.filter(({ depth }) => depth === 0).map(({ id }) => objects.get(id));
  expect(held).toEqual(expect.arrayContaining([box, boxes, expect.objectContaining({ elements: [1, -2, 3] })]));
  expect(traces.map(([top]) => top)).toContain(`objects Steered.java:${lineOf('Steered', 'made')}`);
  const referred = [...roots.map(({ id }) => id), ...[...objects.values()].flatMap(({ references }) => references)];
  expect(referred.filter((id) => id !== 0 && !objects.has(id))).toEqual([]);

  const histogram = formatClassHistogram(inspector.vm);
  const rows = Array.from(histogram.matchAll(/^ *\d+: +(\d+) +(\d+) {2}(.*)$/gm), ([, n, size, name]) => [
    name,
    +n,
    +size,
  ]);
  const total = (column) => rows.reduce((sum, row) => sum + row[column], 0);
  expect(rows).toContainEqual(['Steered$Box', 1, 16]);
  expect(rows.find(([name]) => name.startsWith('java.lang.String (java.base@'))[1]).toBe(
    ofClass('java/lang/String').length,
  );
  expect(rows).toEqual(rows.toSorted((a, b) => b[2] - a[2]));
  expect(histogram).toMatch(new RegExp(`\nTotal +${total(1)} +${total(2)}\n$`));
});
