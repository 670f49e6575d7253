import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { backgrounds } from '../src/hosts/background.ts';
import { setUp } from './support.js';

test("file calls leave the VM's thread if they are large, follow a stall, or cost a fiftieth of the time", () => {
  const script = fileURLToPath(new URL('background-calls.js', import.meta.url));
  const hooks = new URL('../../../tools/typescript-hooks.js', import.meta.url).href;
  const args = ['--conditions=@tazza/source', '--import', hooks, script, setUp().folder];
  expect(JSON.parse(execFileSync(process.execPath, args))).toEqual({
    small: [false, false, false],
    large: [true, true, true, true],
    names: 2100,
    afterStall: [true, false],
    occasional: 20,
    dense: expect.closeTo(20, -1),
  });
});

test('a file system that wraps another has no way round it', () => {
  const { files } = setUp().host;
  const all = [files, Object.create(files), new Proxy(files, {})];
  expect(all.map((each) => backgrounds.has(each))).toEqual([true, false, false]);
});
