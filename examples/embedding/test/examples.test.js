import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { newFolder, run, sharedFolder } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { provideJar } from '../../../tools/setup/jars.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const scratch = newFolder();
const options = { cwd: scratch, env: { TAZZA_CACHE_DIR: sharedFolder, NO_COLOR: '1', FORCE_COLOR: undefined } };
const gson = () => provideJar('libgoogle-gson-java', 'gson.jar');
const TAZZA = path('../node_modules/tazza/bin/tazza.js');

async function node(...args) {
  const { status, stdout, stderr } = await run(process.execPath, args, options);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test('stream.js', async () => {
  expect(await node(path('../stream.js'))).toBe('Int32Array(5) [ 1, 9, 25, 49, 81 ]\nSLOWLY\nDOES\nIT\n');
});

test('gson.js', async () => {
  const json = '{\n  "name": "tazza",\n  "sizes": [\n    1,\n    2.5\n  ],\n  "id": 1152921504606846976\n}';
  expect(await node(path('../gson.js'), gson())).toBe(`${json}\n${2n ** 60n}n\ncom.google.gson.JsonSyntaxException\n`);
});

test('h2.js', async () => {
  expect(await node(path('../h2.js'), provideJar('libh2-java', 'h2.jar'))).toBe(
    'caffè latte: 250 ml\ncappuccino: 150 ml\n',
  );
});

test('the declarations of `tazza types` accept right calls of Gson, and refuse wrong ones', async () => {
  mkdirSync(join(scratch, 'node_modules'));
  symlinkSync(path('../node_modules/tazza'), join(scratch, 'node_modules/tazza'));
  writeFileSync(join(scratch, 'gson.d.mts'), await node(TAZZA, 'types', gson()));
  const program = `import { createVm } from 'tazza';
    await using vm = await createVm();
    const JsonArray = vm.sync.loadClass('com.google.gson.JsonArray');
    using array = new JsonArray();
    array['add(java.lang.String)']('one');
    const gson = await new (await vm.loadClass('com.google.gson.Gson'))();
    const text: string = await gson.toJson(array);
    const big: bigint = array.get(0).getAsLong();
    for (const element of array) array.remove(element);
    const undeclared: number = await (await vm.loadClass('java.lang.Math')).abs(1);
    // @ts-expect-error: there is no such method
    array.ad('one');
    // @ts-expect-error: an index is a number
    array.get('0');
    // @ts-expect-error: a Gson is no JsonElement
    array.contains(gson);
    // @ts-expect-error: it is a promise
    const early: string = gson.toJson(array);`;
  writeFileSync(join(scratch, 'program.mts'), program);
  const flags = '--noEmit --strict --module nodenext --target es2022 --lib es2022,dom --skipDefaultLibCheck'.split(' ');
  const tsc = [path('../../../node_modules/typescript/bin/tsc'), ...flags, 'gson.d.mts', 'program.mts'];
  expect(await node(...tsc)).toBe('');
});

test('`tazza types` names a file that is no jar', async () => {
  const { status, stderr } = await run(process.execPath, [TAZZA, 'types', path('../gson.js')], options);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^Error: Cannot read .*gson.js: .*\n$/)]);
});
