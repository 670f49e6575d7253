import { mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { LogFile } from '../src/node/log-file.ts';

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'tazza lög '))));
afterEach(() => rmSync(folder, { recursive: true }));

const contents = () =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

function write(count, size, ...lines) {
  const file = new LogFile(join(folder, 'a'), count, size);
  for (const line of lines) file.write(line);
}

test('full files go round the numbers', () => {
  write(2, 4, ...'1234567');
  expect(contents()).toEqual({ a: '7\n', 'a.0': '5\n6\n', 'a.1': '3\n4\n' });
});

test("an earlier run's log takes a free number, as wide as the largest, or else the oldest", () => {
  write(11, 0, 'first');
  write(11, 0, 'second');
  expect(contents()).toEqual({ a: 'second\n', 'a.00': 'first\n' });
  for (const number of [0, 1]) writeFileSync(join(folder, `a.${number}`), 'old');
  utimesSync(join(folder, 'a.1'), 1, 1);
  write(2, 0, 'third');
  expect(contents()).toMatchObject({ a: 'third\n', 'a.0': 'old', 'a.1': 'second\n' });
});

test('a count of 0 overwrites, and never rotates', () => {
  write(0, 1, 'a long line');
  write(0, 1, '1', '2');
  expect(contents()).toEqual({ a: '1\n2\n' });
});
