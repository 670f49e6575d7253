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

test('a page has no other host, and a policy only for the network', () => {
  expect(() => browserHostOf({ host: Object.create(NodeHost.prototype) })).toThrow('host must be a BrowserHost');
  const check = (policy, place = 'a browser') => checkOptions({ policy }, place);
  check({ network: { allow: ['example.com', '[::1]:80'], cookies: () => false, relay: 'ws://127.0.0.1:7878' } });
  expect(() => check({ read: [] })).toThrow('read is not among the settings of a policy in a browser: network');
  expect(() => check({ network: { allow: ['https://example.com'] } })).toThrow('allow must be true, false, a function');
  expect(() => check({ network: { relay: 'localhost:7878' } })).toThrow('relay must be a URL');
  expect(() => check({ network: { allow: ['example.com'] } }, 'Node')).toThrow('network must be true or false');
  expect(() => checkOptions({ files: {} }, 'Node')).toThrow('there is no option files in Node');
  expect(() => checkOptions({ storage: 'notes' }, 'Node')).toThrow("where Java's files are on the disk");
  expect(() => checkOptions({ storage: '' }, 'a browser')).toThrow('storage must be a name');
  expect(() => checkOptions({})).toThrow("the place must be 'Node' or 'a browser'");
});
