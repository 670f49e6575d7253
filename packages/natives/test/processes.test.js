import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { EVENTUALLY, readAll, setUp } from './support.js';

const shell = (script, streams) => ({ program: 'sh', args: ['-c', script], environment: { A: 'é' }, streams });

test('a child has real pipes, which can carry both of its outputs in order', async () => {
  const processes = setUp().host.processes();
  const script = 'echo $A > /dev/stdout; echo b >&2; echo c; kill -TERM $$';
  const { pipes, exited } = await processes.spawn(shell(script, ['pipe', 'pipe', 'output']));
  expect(await exited).toBe(143);
  expect(pipes[1].available()).toBe(7);
  expect(String(await readAll(pipes[1]))).toBe('é\nb\nc\n');
});

test("a child inherits the embedder's output", async () => {
  const stdout = new PassThrough();
  const { host } = setUp({ stdout });
  await host.processes().spawn(shell('echo out', ['pipe', host.openStandardStream(1), 'pipe']));
  await expect.poll(() => String(stdout.read()), EVENTUALLY).toBe('out\n');
});

test("programs are looked for on the host's own PATH", async () => {
  const { host } = setUp({ environment: { PATH: '/no such folder' } });
  await expect(host.processes().spawn(shell('', ['pipe', 'pipe', 'pipe']))).rejects.toMatchObject({ code: 'ENOENT' });
});

test.each([
  [{ LANG: 'de_CH.utf8' }, { language: 'de', country: 'CH' }, 'UTF-8'],
  [
    { LANG: 'de_CH.utf8', LC_ALL: 'fr_FR.ISO-8859-15@euro' },
    { language: 'fr', country: 'FR', variant: 'euro' },
    'ISO-8859-15',
  ],
  [{ LANG: 'C.UTF-8' }, { language: 'en', country: undefined }, 'UTF-8'],
])('the locale of %j', (environment, locale, encoding) => {
  expect(setUp({ environment }).host.platform()).toMatchObject({ displayLocale: locale, encoding });
});
