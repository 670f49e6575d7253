import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { compile, hotspot, newFolder, run, share, startVm, tazza, tazzaProcess, testPrograms } from '../src/index.ts';

const ECHO = `class Echo {
  public static void main(String[] args) throws Exception {
    if (args.length > 0) Thread.sleep(Long.MAX_VALUE);
    System.out.print(new String(System.in.readAllBytes()) + System.getenv("WORD"));
    System.err.print("é");
    new java.io.File("made").createNewFile();
    System.exit(3);
  }
}`;
const echo = async () => ['-cp', await compile({ 'Echo.java': ECHO }), 'Echo'];

afterEach(() => vi.unstubAllEnvs());

test.each(Object.entries({ tazza, tazzaProcess, hotspot }))('%s has its own streams and folder', async (_, java) => {
  const [cwd, before] = [newFolder(), process.cwd()];
  const outcome = await java(await echo(), { cwd, input: 'in ', env: { WORD: 'set' } });
  expect(outcome).toEqual({ status: 3, stdout: 'in set', stderr: 'é' });
  expect(readdirSync(cwd)).toEqual(['made']);
  expect(process.cwd()).toBe(before);
});

test('a program that hangs is halted', async () => {
  expect(await tazza([...(await echo()), 'hang'], { timeout: 1 })).toMatchObject({ status: 137 });
});

test('a started VM runs nothing until it is launched', async () => {
  const { launch, printed } = await startVm(['--version']);
  expect(printed().stdout).toBe('');
  expect(await launch()).toMatchObject({ status: 0, stdout: expect.stringContaining('Tazza') });
});

test('a changed source is compiled again, and a wrong one is reported', async () => {
  expect(existsSync(join(await compile({ 'Echo.java': 'class Other {}' }), 'Other.class'))).toBe(true);
  await expect(compile({ 'Echo.java': 'class {' })).rejects.toThrow('Echo.java:1: error');
});

test('a failure of the JIT fails the run', async () => {
  const warning = 'Tazza VM warning: A.b stays interpreted: the compiler failed (x)';
  await expect(run(process.execPath, ['-e', `console.error('${warning}')`])).rejects.toThrow(warning);
});

test('a share is steady, differs by name, and is whole on request', () => {
  const items = Array.from({ length: 100 }, (_, index) => index);
  vi.stubEnv('ALL_MODES', '');
  expect(share('a', items, 10)).toHaveLength(10);
  expect(share('a', items, 10)).toEqual(share('a', items, 10));
  expect(share('b', items, 10)).not.toEqual(share('a', items, 10));
  vi.stubEnv('ALL_MODES', '1');
  expect(share('a', items)).toEqual(items);
});

testPrograms(new URL('programs', import.meta.url));
