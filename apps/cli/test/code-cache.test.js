import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { readCodeCache, writeCodeCache } from '../src/code-cache.ts';

test('a damaged code cache is not used', () => {
  const file = join(newFolder(), 'file');
  const data = Buffer.from('some bytecode');
  writeCodeCache(file, data);
  expect(readCodeCache(file)).toEqual(data);
  const whole = readFileSync(file);
  for (let at = 0; at < whole.length; at++) {
    for (const damaged of [whole.subarray(0, at), whole.with(at, 0)]) {
      writeFileSync(file, damaged);
      expect(readCodeCache(file)).toBeUndefined();
    }
  }
});
