// The parts of the site that need no browser.
import fc from 'fast-check';
import { gzipSync, strToU8 } from 'fflate';
import { expect, test } from 'vitest';
import { readGivenFile, Refusal } from '../src/project/files.ts';
import { fragmentOf, projectIn } from '../src/project/link.ts';
import { newProject } from '../src/project/project.ts';
import { parseDiagnostics } from '../src/run/diagnostics.ts';
import { splitArguments } from '../src/run/spec.ts';

const project = newProject(
  'Ünï',
  { 'a b/É.java': 'class É {}\r\n', 'data.bin': Uint8Array.of(0, 255, 128) },
  { jit: false },
);
const fragmentWith = (json) => `#v1=${Buffer.from(gzipSync(strToU8(json))).toString('base64url')}`;
const written = (changes) =>
  JSON.stringify({ version: 1, name: '', files: [], settings: project.settings, ...changes });

test('a link gives its project back', async () => {
  expect(await projectIn(fragmentOf(project))).toEqual({ ...project, id: expect.any(String) });
  expect(await projectIn('#elsewhere')).toBeUndefined();
});

test.each([
  ['#v2=anything', 'newer version'],
  [fragmentOf(project).slice(0, -30), 'damaged'],
  [fragmentWith(written({ files: [['../x', '']] })), 'cannot name a file'],
  [fragmentWith(written({ settings: { ...project.settings, heapSize: -1 } })), 'damaged'],
  [fragmentWith(written({ name: ' '.repeat(5 * 2 ** 20) })), 'damaged'],
])('a bad link is refused (%#)', async (fragment, message) => {
  await expect(projectIn(fragment)).rejects.toThrow(message);
});

test('a project that is too large for a link is refused', () => {
  expect(() => fragmentOf(newProject('', { big: new Uint8Array(5 * 2 ** 20) }))).toThrow('too large for a link');
});

test('whatever a link or a dropped file holds, it is taken or refused with a reason', async () => {
  const settles = (promise) => promise.catch((error) => expect(error).toBeInstanceOf(Refusal));
  const magic = fc.constantFrom([], [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 65], [0x50, 0x4b, 5, 6]);
  const property = fc.asyncProperty(fc.json(), magic, fc.uint8Array(), async (json, start, rest) => {
    await settles(projectIn(fragmentWith(json)));
    await settles(projectIn(fragmentWith(written({ files: JSON.parse(json) }))));
    for (const name of ['a.jar', 'a.class', 'a.java'])
      await settles(readGivenFile(new File([Uint8Array.from(start), rest], name)));
  });
  await fc.assert(property, { seed: 1 });
});

test('the messages of javac are found with their places', () => {
  const text = `shop/Cart.java:3: error: cannot find symbol
\t  total = prize;
\t          ^
  symbol:   variable prize
  location: class Cart
Main.java:1: warning: [removal] Integer(int) in Integer has been deprecated and marked for removal
new Integer(1);
^
1 error
1 warning
`;
  expect(parseDiagnostics(text)).toEqual([
    {
      path: 'shop/Cart.java',
      line: 3,
      column: 12,
      severity: 'error',
      message: 'cannot find symbol\n  symbol:   variable prize\n  location: class Cart',
    },
    {
      path: 'Main.java',
      line: 1,
      column: 1,
      severity: 'warning',
      message: expect.stringMatching(/^\[removal].*removal$/),
    },
  ]);
});

test('arguments are split as a shell splits them', () => {
  expect(splitArguments(` a "b c" '' d="it's"`)).toEqual(['a', 'b c', '', "d=it's"]);
});
