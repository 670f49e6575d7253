// Under -XX:+Deterministic the clock runs by fuel. So these show, with no real time, that work pays and can be stopped.
import { fileURLToPath } from 'node:url';
import { compile, tazza } from '@tazza/testkit';
import { beforeAll, expect, test } from 'vitest';

let runs;
beforeAll(async () => {
  const classes = await compile([fileURLToPath(new URL('Turns.java', import.meta.url))]);
  const run = () => tazza(['-XX:+Deterministic', '-Xmx1g', '-cp', classes, 'Turns']);
  runs = [await run(), await run()];
});

test('a thread gets its turn within 50 ms, whatever another does', () => {
  expect(runs[0]).toMatchObject({ status: 0, stderr: '' });
  const rows = runs[0].stdout.trim().split('\n');
  expect(rows).toHaveLength(16);
  expect(rows.filter((row) => !(row.split(' ')[1] > 0 && row.split(' ')[2] < 50))).toEqual([]);
});

test('the turns come at the same places in every run', () => expect(runs[1]).toEqual(runs[0]));
