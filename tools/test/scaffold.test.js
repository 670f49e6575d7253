import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { newNative, newPackage } from '../scaffold.js';
import { root } from '../setup/shell.js';

const copy = mkdtempSync(join(tmpdir(), 'tazza-scaffold-'));
const INDEX = 'packages/natives/src/core/index.ts';
for (const path of ['.dependency-cruiser.js', 'packages/wasm/package.json', 'packages/wasm/tsconfig.json', INDEX]) {
  cpSync(join(root, path), join(copy, path));
}
const read = (path) => readFileSync(join(copy, path), 'utf8');
afterAll(() => rmSync(copy, { recursive: true }));

test('a new package has a manifest and a layer, and replaces nothing', () => {
  newPackage(copy, 'heap-dump');
  expect(JSON.parse(read('packages/heap-dump/package.json'))).toMatchObject({ name: '@tazza/heap-dump' });
  expect(read('.dependency-cruiser.js')).toContain("const LAYERS = {\n  'heap-dump': [],\n");
  expect(() => newPackage(copy, 'heap-dump')).toThrow('exists');
  expect(() => newPackage(copy, '../out')).toThrow('small letters');
});

test('a new native has the types that the JDK declares, and is registered', async () => {
  const [path] = await newNative(copy, 'java.lang.Double', 'longBitsToDouble');
  expect(read(path)).toContain("'longBitsToDouble(J)D'(_vm, _arg0: bigint): number {");
  expect(read(INDEX)).toMatch(/from '.\/double-long-bits-to-double.ts';\n[^]*\[\n {2}doubleLongBitsToDoubleNatives,/);
  await expect(newNative(copy, 'java.lang.Double', 'sum')).rejects.toThrow(/It has: .*longBitsToDouble/);
});
