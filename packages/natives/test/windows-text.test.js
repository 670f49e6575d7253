// The rules of Windows that are only text. tools/hosts/test/windows.test.js runs the natives themselves.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HiddenLine } from '../src/hosts/node/hidden-line.ts';
import { quoteArgument } from '../src/hosts/node/windows-children.ts';
import { batchCommandLine, candidates, splitCommandLine } from '../src/windows/command-line.ts';
import { fullPath, hostPath, parentOf } from '../src/windows/paths.ts';

const raw = String.raw;

test.each([
  ['a/../b.', raw`C:\work\b`],
  [raw`\a`, raw`C:\a`],
  ['c:a', raw`c:\work\a`],
  ['D:a', raw`D:\a`],
  [raw`D:\..\a`, raw`D:\a`],
  [raw`\\server\share\a\..\..\b`, raw`\\server\share\b`],
  [raw`\\?\UNC\server\share\a`, raw`\\?\UNC\server\share\a`],
])('the full path of %s is %s', (path, full) => {
  expect(fullPath(path, raw`C:\work`)).toBe(full);
});

test('a root has no parent, and NUL is a device in any folder', () => {
  expect([raw`C:\a`, raw`\\s\t\a`, '\\\\s\\t\\'].map(parentOf)).toEqual(['C:\\', '\\\\s\\t\\', '\\\\s\\t\\']);
  expect(['nul', raw`C:\a\NUL`, 'annul'].map(hostPath)).toEqual([raw`\\.\NUL`, raw`\\.\NUL`, 'annul']);
});

// The examples of Microsoft's "Parsing C command-line arguments".
test.each([
  ['"a b c" d e', ['a b c', 'd', 'e']],
  [raw`"ab\"c" "\\" d`, ['ab"c', '\\', 'd']],
  [raw`a\\\b d"e f"g h`, [raw`a\\\b`, 'de fg', 'h']],
  [raw`a\\\"b c d`, [raw`a\"b`, 'c', 'd']],
  [raw`a\\\\"b c" d e`, [raw`a\\b c`, 'd', 'e']],
  ['a"b"" c d', ['ab" c d']],
])('%s is split as C does', (line, args) => {
  const { program, words } = splitCommandLine(raw`"C:\my dir\" ` + line);
  expect([program, ...words.map(({ text }) => text)]).toEqual(['C:\\my dir\\', ...args]);
});

test('cmd.exe finds no command and no variable in the arguments of a batch file', () => {
  const lineFor = (args) => batchCommandLine(raw`C:\a&b.cmd`, splitCommandLine(`x ${args}`).words);
  expect(lineFor(raw`-Da=b "" a&b %PATH% \"&calc "c:\d e\\"`)).toBe(
    raw`cmd.exe /e:ON /v:OFF /d /c ""C:\a&b.cmd" -Da=b "" "a&b" "%%cd:~,%PATH%%cd:~,%" """&calc" "c:\d e\\""`,
  );
  expect(lineFor('"a\nb"')).toBeUndefined();
});

test('a script on the PATH comes after every program, and never from the working directory', () => {
  const environment = { Path: raw`"D:\p";`, PATHEXT: '.JS;.CMD', SystemRoot: raw`C:\W` };
  const places = (program) => [...candidates(program, raw`C:\jdk\bin`, raw`C:\work`, environment)].join(' ');
  expect(places('a')).toBe(
    raw`C:\jdk\bin\a.cmd C:\work\a.exe C:\W\System32\a.exe C:\W\a.exe D:\p\a.exe C:\W\System32\a.cmd C:\W\a.cmd D:\p\a.cmd`,
  );
  expect(places('bin/a')).toBe(raw`C:\work\bin\a.exe C:\work\bin\a.cmd`);
});

test('an argument that is quoted for a child is split as it was', () => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', '\\', '\t', 'é') });
  const property = fc.property(fc.array(word), (args) => {
    const { words } = splitCommandLine(['java', ...args].map(quoteArgument).join(' '));
    expect(words.map(({ text }) => text)).toEqual(args);
  });
  fc.assert(property, { seed: 1 });
});

test('a line that is typed unseen can be edited and interrupted', () => {
  let interrupts = 0;
  const line = new HiddenLine(() => interrupts++);
  expect(['gone\x1b', 'a😀\bb\x1b[D\x03', 'é\rnext\r'].map((keys) => line.edit(keys))).toEqual([
    '',
    '',
    'abé\r\nnext\r\n',
  ]);
  expect(interrupts).toBe(1);
});
