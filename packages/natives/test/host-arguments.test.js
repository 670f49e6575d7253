import { expect, test } from 'vitest';
import { BrowserHost, InputPipe, MemoryFileSystem } from '../src/hosts/browser/index.ts';
import { Quota, SystemError } from '../src/hosts/index.ts';
import { NodeHost } from '../src/hosts/node/index.ts';

const newFiles = () => new MemoryFileSystem('/', { user: 1, group: 1 }, () => 0n);

test.each([
  ['the options to be an object, not null', () => new NodeHost(null)],
  ['stdout to be a writable stream of Node, not function', () => new NodeHost({ stdout: console.log })],
  ['handlesSignals to be a boolean, not "no"', () => new NodeHost({ handlesSignals: 'no' })],
  ['environment to be an object whose values are strings, not Object', () => new NodeHost({ environment: { A: 1 } })],
  ['stdin to be an InputPipe or another OpenFile, not "text"', () => new BrowserHost({ stdin: 'text' })],
  ['workingDirectory to be an absolute path, not "work"', () => new BrowserHost({ workingDirectory: 'work' })],
  ['the owner to be an object with a user and a group, not undefined', () => new MemoryFileSystem('/')],
  ['the contents to be a string, a Uint8Array or an object with size and read, not 1', () => newFiles().put('a', 1)],
  ['the folder to be a string, not undefined', () => newFiles().readTree()],
  ['the data to be a string or a Uint8Array, not Array', () => new InputPipe().push([1])],
  ['the limit to be a number that is not negative, not -1', () => new Quota(-1)],
  ['the code to be the POSIX name of an error, such as EACCES, not 13', () => new SystemError(13)],
])('expected %s', (message, misuse) => {
  expect(misuse).toThrow(new TypeError(`expected ${message}`));
});
