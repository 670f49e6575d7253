import { browserHostOf, checkOptions } from '@tazza/embed';
import { NodeHost } from '@tazza/natives/node';
import { expect, test, vi } from 'vitest';

test("a page's host has the streams and the environment of the options", async () => {
  const written = [];
  const stdout = { write: (bytes) => written.push(Buffer.from(bytes).toString()) };
  const host = browserHostOf({ stdin: 'é', stdout, environment: { A: 'b' } });
  host.openStandardStream(1).write(Buffer.from('out'));
  const [input, bytes] = [host.openStandardStream(0), Buffer.alloc(8)];
  const count = await vi.waitUntil(() => input.read(bytes) > 0 && bytes.indexOf(0), { timeout: 60_000 });
  expect([written, bytes.toString('utf8', 0, count), host.environment().A]).toEqual([['out'], 'é', 'b']);
  expect(browserHostOf({ host })).toBe(host);
  await host.dispose();
});

test('a page has no other host, and no policy', () => {
  expect(() => browserHostOf({ host: Object.create(NodeHost.prototype) })).toThrow('host must be a BrowserHost');
  expect(() => checkOptions({ policy: {} }, 'a browser')).toThrow('there is no option policy in a browser');
  expect(() => checkOptions({ files: {} }, 'Node')).toThrow('there is no option files in Node');
  expect(() => checkOptions({})).toThrow("the place must be 'Node' or 'a browser'");
});
