import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shippedFiles } from '@tazza/jdk-shim/node';
import { openFile } from '@tazza/loader/node';
import { BrowserHost } from '@tazza/natives/browser';
import { compile, newFolder, run, startVm, testJdk } from '@tazza/testkit';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Javac } from '../src/index.ts';
import { PreparedTask } from '../src/prepared-task.ts';

const { home } = testJdk();
const OPTIONS = ['-g', '-proc:none', '-encoding', 'UTF-8', '-Xprefer:source', '-cp', '.'];
const main = (body) => `import java.util.*; class Main { void run() { ${body} } }`;
const prepared = vi.spyOn(PreparedTask.prototype, 'compile');
let vm, javac;

beforeAll(async () => {
  const host = new BrowserHost({ workingDirectory: '/tmp/javac' });
  for (const [path, bytes] of shippedFiles(home)) host.files.put(join(home, path), bytes);
  host.files.put(join(home, 'lib/modules'), openFile(join(home, 'lib/modules')));
  const parts = (usual) => ({ host, cacheFiles: usual.host.files });
  ({ vm } = await startVm(['-Xint', '-Xmx128m', '-m', 'jdk.compiler'], { parts, isKept: true }));
  javac = new Javac(vm, host);
  await javac.compile({
    files: { 'Main.java': main('new Date(1, 2, 3); new Old();'), 'Old.java': 'class Old {}' },
    options: ['-cp', '.'],
  });
});
afterAll(() => (prepared.mockRestore(), vm.dispose()));

/** Expects what the JDK's own command prints and writes, and tells whether the preparation was used. */
async function compileLikeJavac(files) {
  const cwd = newFolder();
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), contents);
  }
  const sources = Object.keys(files).filter((path) => path.endsWith('.java'));
  const expected = run(join(home, 'bin/javac'), ['-J-XX:TieredStopAtLevel=1', ...OPTIONS, '-d', 'out', ...sources], {
    cwd,
  });
  await javac.prepare();
  prepared.mockClear();
  const { isOk, messages, classes } = await javac.compile({ files, options: ['-cp', '.'] });
  const { status, stderr } = await expected;
  expect({ isOk, messages }).toEqual({ isOk: status === 0, messages: stderr });
  for (const [path, bytes] of Object.entries(classes))
    expect(Buffer.from(bytes)).toEqual(readFileSync(join(cwd, 'out', path)));
  return { names: Object.keys(classes).sort(), messages, wasPrepared: prepared.mock.calls.length > 0 };
}

test('a prepared compiler knows nothing of the job before, and words its errors as the command does', async () => {
  const files = { 'Main.java': main('new Old(); List<String> names = List.of(1);') };
  expect(await compileLikeJavac(files)).toEqual({
    names: [],
    messages: expect.stringContaining('2 errors'),
    wasPrepared: true,
  });
});

test('it writes the same classes and notes', async () => {
  const files = {
    'Main.java': main(
      'List raw = new ArrayList(); raw.add(new shop.Cart(1) + "é"); Runnable r = () -> new Date(1, 2, 3);',
    ),
    'shop/Cart.java': 'package shop; public record Cart(int size) {}',
  };
  expect(await compileLikeJavac(files)).toEqual({
    names: ['Main.class', 'shop/Cart.class'],
    messages: expect.stringContaining('Main.java uses unchecked'),
    wasPrepared: true,
  });
});

test('a change of the class path, or a module, goes to the command', async () => {
  const folder = await compile({ 'Given.java': 'class Given {}' });
  const files = { 'Main.java': main('new Given();'), 'Given.class': readFileSync(join(folder, 'Given.class')) };
  expect(await compileLikeJavac(files)).toMatchObject({ names: ['Main.class'], wasPrepared: false });
  expect(await compileLikeJavac(files)).toMatchObject({ names: ['Main.class'], wasPrepared: true });
  const module = {
    ...files,
    'module-info.java': 'module m {}',
    'Main.java': 'package p; class Main { java.sql.Date date; }',
  };
  expect(await compileLikeJavac(module)).toMatchObject({
    messages: expect.stringContaining('not visible'),
    wasPrepared: false,
  });
});
