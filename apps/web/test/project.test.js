// The parts of the site that need no browser.
import fc from 'fast-check';
import { gzipSync, strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { encode, ENCODINGS } from '../src/project/encodings.ts';
import { firstTextOf } from '../src/project/layout.ts';
import { fragmentOf, projectIn } from '../src/project/link.ts';
import { newProject } from '../src/project/project.ts';
import { Refusal } from '../src/project/refusal.ts';
import { buildOf } from '../src/run/build.ts';
import { parseDiagnostics } from '../src/run/diagnostics.ts';
import { splitArguments } from '../src/run/spec.ts';
import { receive } from '../src/transfer/delivery.ts';

const project = newProject(
  'Ünï',
  { 'a b/É.java': 'class É {}\r\n', 'data.bin': Uint8Array.of(0, 255, 128) },
  { jit: false },
);
const fragmentWith = (json) => `#v1=${Buffer.from(gzipSync(strToU8(json))).toString('base64url')}`;
const written = (changes) =>
  JSON.stringify({ version: 1, name: '', files: [], settings: project.settings, ...changes });

test('a link gives its project back', () => {
  const whole = { ...project, folders: ['out'], encodings: { 'data.bin': 'koi8-r' }, main: 'x', isMainPinned: true };
  expect(projectIn(fragmentOf(whole))).toEqual({ ...whole, id: expect.any(String) });
  expect(projectIn('#elsewhere')).toBeUndefined();
});

test.each([
  ['#v3=anything', 'newer version'],
  [fragmentOf(project).slice(0, -30), 'damaged'],
  [fragmentWith(written({ files: [['../x', '']] })), 'cannot name a file'],
  [fragmentWith(written({ settings: { ...project.settings, heapSize: -1 } })), 'damaged'],
  [fragmentWith(written({ name: ' '.repeat(5 * 2 ** 20) })), 'damaged'],
])('a bad link is refused (%#)', (fragment, message) => {
  expect(() => projectIn(fragment)).toThrow(message);
});

test('a project that is too large for a link is refused', () => {
  expect(() => fragmentOf(newProject('', { big: new Uint8Array(5 * 2 ** 20) }))).toThrow('too large for a link');
});

test('whatever a link or a dropped file holds, it is taken or refused with a reason', async () => {
  const settles = (link) => (async () => projectIn(link))().catch((error) => expect(error).toBeInstanceOf(Refusal));
  const magic = fc.constantFrom([], [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 65], [0x50, 0x4b, 5, 6]);
  const property = fc.asyncProperty(fc.json(), magic, fc.uint8Array(), async (json, start, rest) => {
    await settles(fragmentWith(json));
    await settles(fragmentWith(written({ files: JSON.parse(json) })));
    for (const name of ['a.jar', 'a.class', 'a.java', 'a.zip']) {
      const { files, problems } = await receive([new File([Uint8Array.from(start), rest], name)]);
      expect(files.size + problems.length).toBe(1);
    }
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

const zipFile = (files) =>
  new File(
    [zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])))],
    'p.zip',
  );

test('a zip loses only what is no part of a program, and what cannot be had is named', async () => {
  const { files, folders, problems, skipped } = await receive([
    zipFile({
      'src\\E\u0301.JAVA': 'class É {}',
      './pom.xml': '',
      'out/': '',
      '../outside.txt': '',
      'target/classes/data.txt': '',
      '__MACOSX/._pom.xml': '',
    }),
  ]);
  expect([[...files.keys()], folders, [...skipped]]).toEqual([
    ['p/pom.xml', 'p/src/É.java'],
    ['p/out'],
    ['target', '__MACOSX'],
  ]);
  expect(problems).toEqual(['“p/../outside.txt” cannot name a file of a project.']);
});

test('a zip that is damaged, or lies about a size, is not believed', async () => {
  const bytes = Buffer.from(await zipFile({ 'A.java': 'x'.repeat(100_000) }).arrayBuffer());
  const problemWith = async (offset, value) => {
    const copy = Buffer.from(bytes);
    copy.writeUInt32LE(value, copy.indexOf('PK\x01\x02') + offset);
    return (await receive([new File([copy], 'p.zip')])).problems.join();
  };
  const [checksum, size] = [16, 24];
  expect(await problemWith(checksum, 1)).toMatch(/^p\/A.java cannot be read/);
  expect(await problemWith(size, 10)).toMatch(/^p\/A.java cannot be read/);
  expect(await problemWith(size, 2 ** 30)).toBe('p/A.java is larger than 128 MiB.');
});

test('text goes back to the bytes of its encoding', () => {
  expect([...encode('aЖ', 'windows-1251')]).toEqual([0x61, 0xc6]);
  expect([...encode('aあ', 'shift_jis')]).toEqual([0x61, 0x82, 0xa0]);
  expect([...encode('\ufeffaé', 'utf-16le')]).toEqual([0xff, 0xfe, 0x61, 0, 0xe9, 0]);
  expect(encode('é', 'windows-1251')).toBeUndefined();
  for (const label of Object.keys(ENCODINGS)) expect(new TextDecoder(label).encoding).toBe(label);
});

test.each([
  [{}, 'shop/Cart.java', 'shop'],
  [{}, 'src/main/java/com/acme/Cart.java', 'com.acme'],
  [{}, 'app/src/test/java/Cart.java', undefined],
  [{}, 'src/shop/Cart.java', 'shop'],
  [{}, 'week 1/Cart.java', undefined],
  [{ 'code/a/A.java': '/* package no; */ package a; class A {}' }, 'code/b/c/Cart.java', 'b.c'],
  [{ 'ex1/Main.java': 'class Main {}' }, 'ex1/Cart.java', undefined],
  [{ 'Main.java': 'package app; class Main {}' }, 'Cart.java', 'app'],
])('among %j, a new %s is in the package %s', (files, path, name) => {
  expect(firstTextOf(newProject('', files), path)).toBe(
    `${name ? `package ${name};\n\n` : ''}public class Cart {\n}\n`,
  );
});

test('exercises that declare the same class are compiled apart, each with what is shared', () => {
  const files = {
    'ex1/Main.java': 'class Main {}',
    'ex2/src/Tree.java': 'class Tree {} class Main {}',
    'ex2/more/Leaf.java': 'class Leaf extends Tree {}',
    'shared/util/Text.java': 'package util; class Text { class Main {} }',
    'test/TextTest.java': 'import org.junit.Test; class TextTest { @Test void t() {} }',
  };
  const sourcesFor = (start) => buildOf(newProject('', files), start).sources.map(({ path }) => path);
  expect(sourcesFor('ex1/Main.java')).toEqual(['ex1/Main.java', 'shared/util/Text.java']);
  expect(sourcesFor('ex2/src/Tree.java')).toEqual(['ex2/src/Tree.java', 'ex2/more/Leaf.java', 'shared/util/Text.java']);
});
