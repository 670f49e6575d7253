import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, hotspot, newFolder } from '@tazza/testkit';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { openClassPathEntry } from '../../src/node/index.ts';
import { DamagedSourceError, JarSource, bytesFile } from '../../src/index.ts';

const folder = join(newFolder(), 'my jars');
const jar = (name) => readFileSync(join(folder, name));
const open = (bytes) => new JarSource(bytesFile(bytes), 'my.jar');
const text = (found) => Buffer.from(found.bytes).toString();

beforeAll(async () => {
  mkdirSync(folder);
  const classes = await compile([new URL('MakeJars.java', import.meta.url)]);
  await hotspot(['-XX:TieredStopAtLevel=1', '-cp', classes, 'MakeJars', folder]);
});

function expectClasses(source) {
  for (const name of ['a/Deflated', 'a/Storéd']) expect(text(source.find(name))).toBe(name.repeat(20));
  expect(text(source.find('Empty'))).toBe('');
  expect(source.find('a/Missing')).toBeUndefined();
}

test.each(['small.jar', 'zip64.jar'])('reads %s, also behind a launch script', (name) => {
  expectClasses(openClassPathEntry(join(folder, name)));
  expectClasses(open(Buffer.concat([Buffer.from('#!/bin/sh\nexec java -jar "$0"\n'), jar(name)])));
});

test('reads a folder, and never outside it', () => {
  mkdirSync(join(folder, 'é/a/Folder.class'), { recursive: true });
  writeFileSync(join(folder, 'é/a/B.class'), 'inside');
  writeFileSync(join(folder, 'C.class'), 'outside');
  const source = openClassPathEntry(join(folder, 'é'));
  expect(text(source.find('a/B'))).toBe('inside');
  for (const name of ['../C', 'a//B', '/a/B', 'a/Folder', 'a\0', 'x'.repeat(5000)])
    expect(source.find(name)).toBeUndefined();
});

test('an entry that is missing or is no zip file is no error', () => {
  expect(openClassPathEntry(join(folder, 'missing'))).toBeUndefined();
  for (const contents of ['', 'not a zip', jar('small.jar').subarray(0, 200)]) {
    writeFileSync(join(folder, 'odd.jar'), contents);
    expect(openClassPathEntry(join(folder, 'odd.jar'))).toBeUndefined();
  }
});

test('names a jar that is truncated anywhere before its comment', () => {
  const bytes = jar('small.jar');
  for (let length = 0; length < bytes.indexOf('PK\x05\x06') + 22; length++) {
    expect(() => open(bytes.subarray(0, length)).find('Empty')).toThrow('Cannot read my.jar');
  }
});

test('refuses a size that the data cannot fill', () => {
  const bytes = jar('small.jar');
  bytes.writeUInt32LE(2 ** 31 - 1, bytes.indexOf('PK\x01\x02') + 24);
  expect(() => open(bytes).find('a/Deflated')).toThrow('a/Deflated.class does not inflate');
});

test('any damage gives an answer or a DamagedSourceError', () => {
  const whole = jar('small.jar');
  const change = fc.tuple(fc.nat(whole.length - 1), fc.nat(255), fc.constantFrom(1, 1, 4));
  let refused = 0;
  const property = fc.property(fc.array(change, { minLength: 1, maxLength: 6 }), (changes) => {
    const bytes = Uint8Array.from(whole);
    for (const [at, byte, length] of changes) bytes.fill(byte, at, at + length);
    try {
      const source = open(bytes);
      for (const name of ['a/Deflated', 'a/Storéd', 'Empty']) source.find(name);
    } catch (error) {
      expect(error).toBeInstanceOf(DamagedSourceError);
      refused++;
    }
  });
  fc.assert(property, { seed: 1, numRuns: process.env.ALL_MODES ? 5000 : 1000 });
  expect(refused).toBeGreaterThan(100);
});
