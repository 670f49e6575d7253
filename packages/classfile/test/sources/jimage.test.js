import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, share, testJdk, testJdks } from '@tazza/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openFile } from '../../src/node/index.ts';
import { DamagedSourceError, JImage, parseClass, readModule } from '../../src/index.ts';

const QUICK_START = ['-J-XX:TieredStopAtLevel=1', '-J-XX:+UseSerialGC'];

/** Expects `image` to hold what the JDK's own tool extracts from it. */
function expectSameAsTool(home, path) {
  const out = newFolder();
  execFileSync(`${home}/bin/jimage`, [
    ...QUICK_START,
    'extract',
    '--dir',
    out,
    '--include',
    'regex:/java.base/(java/util/[A-C].*|mod.*)',
    path,
  ]);
  const image = new JImage(openFile(path));
  const files = readdirSync(join(out, 'java.base'), { recursive: true }).filter((file) => file.endsWith('.class'));
  expect(files.length).toBeGreaterThan(100);
  for (const file of files) {
    const bytes = file.includes('/') ? image.find(file.slice(0, -6)).bytes : image.findIn('java.base', file);
    expect(readFileSync(join(out, 'java.base', file)).equals(bytes), file).toBe(true);
  }
  image.close();
}

const linker = testJdks().find(({ home }) => existsSync(`${home}/jmods`))?.home;

function link(level) {
  const out = join(newFolder(), 'linked');
  const args = ['--add-modules=java.base', `--compress=${level}:filter=**/java/util/A*`, '--output', out];
  execFileSync(`${linker}/bin/jlink`, [...QUICK_START, ...args], { stdio: 'ignore' });
  return `${out}/lib/modules`;
}

const installed = testJdks().map(({ home, feature }) => [
  `reads the image of JDK ${feature}`,
  () => expectSameAsTool(home, `${home}/lib/modules`),
]);
const linked = [
  ['reads an image that jlink compressed with zip', () => expectSameAsTool(linker, link(2))],
  [
    'refuses by name an image with shared strings',
    () => expect(() => new JImage(openFile(link(1))).find('java/util/ArrayList')).toThrow('compressed with compact-cp'),
  ],
];

test.each(share('images', linker ? [...installed, ...linked] : installed))('%s', (_, check) => check());

const file = openFile(`${testJdk().home}/lib/modules`);

test("finds a class's module, and nothing for other names", () => {
  const image = new JImage(file);
  expect(image.find('java/sql/Date')).toMatchObject({ module: 'java.sql', location: 'jrt:/java.sql' });
  // java.datatransfer has a folder of this name too, without classes.
  expect(image.find('java/awt/Point').module).toBe('java.desktop');
  for (const name of [
    '',
    'Object',
    '/Object',
    'java/Object',
    'java.lang/Object',
    'java/lang/é',
    'java/lang/Object\0',
  ]) {
    expect(image.find(name)).toBeUndefined();
  }
  for (let i = 0; i < 2000; i++) expect(image.find(`java/lang/Object${i}`)).toBeUndefined();
});

test("reads a module's descriptor", () => {
  const image = new JImage(file);
  const { name, requires, exports, packages } = readModule(parseClass(image.findIn('java.sql', 'module-info.class')));
  expect([name, packages.toSorted()]).toEqual(['java.sql', ['java/sql', 'javax/sql']]);
  expect(requires).toContainEqual({ name: 'java.base', isTransitive: false });
  expect(requires).toContainEqual({ name: 'java.logging', isTransitive: true });
  expect(exports).toContainEqual({ packageName: 'java/sql', to: [] });
  expect(readModule(parseClass(image.find('java/sql/Date').bytes))).toBeUndefined();
});

/** The image's file with some bytes changed, and the ranges that were read of it. */
function patched(changes, size = file.size) {
  const reads = [];
  function read(position, length) {
    reads.push({ position, length });
    const bytes = file.read(position, length);
    for (const [at, byte] of changes) if (at >= position) bytes[at - position] = byte;
    return bytes;
  }
  return { size, read, reads };
}

test('reads nothing to open, and little to find a class', () => {
  const watched = patched([]);
  const image = new JImage(watched);
  expect(watched.reads).toEqual([]);
  image.find('java/lang/Object');
  expect(watched.reads.reduce((sum, { length }) => sum + length, 0)).toBeLessThan(200_000);
});

test('names a truncated image', () => {
  for (const size of [0, 27, 100_000, 2_000_000]) {
    expect(() => new JImage(patched([], size), 'modules').find('java/lang/Object')).toThrow('modules: it is truncated');
  }
});

test('any damage gives an answer or a DamagedSourceError', () => {
  const watched = patched([]);
  new JImage(watched).find('java/lang/Object');
  // Only a few bytes of a block are looked at, so whole ranges are overwritten.
  const range = fc.constantFrom(...watched.reads);
  let refused = 0;
  const property = fc.property(
    range,
    fc.nat(),
    fc.uint8Array({ minLength: 1 }),
    fc.boolean(),
    (read, from, noise, all) => {
      const start = all ? 0 : from % read.length;
      const changes = Array.from({ length: all ? read.length : noise.length }, (_, i) => [
        read.position + start + i,
        noise[i % noise.length],
      ]);
      try {
        new JImage(patched(changes)).find('java/lang/Object');
      } catch (error) {
        expect(error).toBeInstanceOf(DamagedSourceError);
        refused++;
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: process.env.ALL_MODES ? 500 : 100 });
  expect(refused).toBeGreaterThan(4);
});
