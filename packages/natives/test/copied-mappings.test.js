import fs from 'node:fs';
import { join } from 'node:path';
import { compile, hotspot, newFolder, startVm } from '@tazza/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { CopiedMappings } from '../src/hosts/node/copied-mappings.ts';

test("a copy takes in another process's writes, and keeps its own stores", () => {
  const path = join(newFolder(), 'file');
  fs.writeFileSync(path, 'abcd');
  const file = { fd: fs.openSync(path, 'r+'), identity: '1-1', hold: () => () => {} };
  onTestFinished(() => fs.closeSync(file.fd));
  const [copies, memory] = [new CopiedMappings(new Set()), Buffer.alloc(4)];
  copies.map(file, memory, 0, 'write');
  memory.write('A');
  fs.writeFileSync(path, 'aXYZ');
  copies.refresh(file, 1, 2);
  expect(String(memory)).toBe('AXcd');
  copies.refreshAll();
  expect(String(memory)).toBe('AXYZ');
});

test("a VM's copies of one file agree with each other, and with its reads and writes", async () => {
  const classes = await compile([new URL('process/Coherent.java', import.meta.url)], { options: ['-nowarn'] });
  const command = () => ['-cp', classes, 'Coherent', newFolder()];
  const parts = (usual) => ((usual.host.resources.libc.koffi = null), usual);
  const { launch, printed } = await startVm(command(), { parts });
  expect(await launch()).toMatchObject({ status: 0, stdout: (await hotspot(command())).stdout });
  expect(printed().stdout).toMatch(/^(0 wrong of \d+, true\n){2}o\n7 7\n$/);
});
