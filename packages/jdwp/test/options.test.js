import { expect, test } from 'vitest';
import { parseJdwpOptions } from '../src/index.ts';

const parse = (text) => parseJdwpOptions(`transport=dt_socket,${text}`);

test('the defaults are those of HotSpot', () => {
  expect(parse('address=5005')).toEqual({
    server: false,
    suspend: true,
    host: 'localhost',
    port: 5005,
    timeout: 0,
    quiet: false,
    allow: undefined,
    includeVirtualThreads: false,
  });
});

test.each([
  ['server=y', { server: true, host: 'localhost', port: 0 }],
  ['server=y,address=', { host: 'localhost', port: 0 }],
  ['server=y,address=:5005', { host: 'localhost', port: 5005 }],
  ['server=y,address=*:5005', { host: '*', port: 5005 }],
  ['address=127.0.0.1:1', { host: '127.0.0.1', port: 1 }],
  ['address=[::1]:65535', { host: '::1', port: 65535 }],
  ['server=y,suspend=n,quiet=y,timeout=50,', { suspend: false, quiet: true, timeout: 50 }],
  ['server=y,allow=127.0.0.0/8+::1', { allow: ['127.0.0.0/8', '::1'] }],
  ['server=y,allow=*,onuncaught=n,includevirtualthreads=y', { allow: undefined, includeVirtualThreads: true }],
])('%s', (text, expected) => {
  expect(parse(text)).toMatchObject(expected);
});

test.each([
  ['foo=bar', 'ERROR: JDWP option syntax error: -agentlib:jdwp=foo=bar'],
  ['server=y', 'ERROR: JDWP no transport specified: -agentlib:jdwp=server=y'],
  ['', 'ERROR: JDWP no transport specified: -agentlib:jdwp='],
  ['transport=dt_shmem,server=y', 'ERROR: transport library not found: dt_shmem'],
  ['transport=dt_socket', 'Non-server transport dt_socket must have a connection address'],
  ['transport=dt_socket,server=yes', 'option syntax error'],
  ['transport=dt_socket,server', 'option syntax error'],
  ['transport=dt_socket,address=abc', 'ERROR: transport error 103: invalid port number specified'],
  ['transport=dt_socket,address=65536', 'invalid port number specified'],
  ['transport=dt_socket,address=1,onthrow=java.lang.Error', 'option onthrow is not supported by Tazza'],
])('%j is refused', (text, message) => {
  expect(() => parseJdwpOptions(text)).toThrow(message);
});
