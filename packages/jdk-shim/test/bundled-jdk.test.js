import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildJdkPackage } from '../../../tools/jdk-package.js';
import { findJdk } from '../src/node/index.ts';

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tazza bündled ')));
const at = (path) => join(scratch, path);
const PACKAGE = 'app/node_modules/@tazza/jdk-25';
const modules = randomBytes(600_000);
const from = pathToFileURL(at('app/main.js')).href;
const bundled = (cache) => findJdk({ explicit: 'bundled', env: { TAZZA_CACHE_DIR: at(cache) }, from });

beforeAll(async () => {
  const files = {
    'mac/release': 'JAVA_VERSION="25"\nOS_NAME="Darwin"\n',
    'jdk/release': 'JAVA_VERSION="25.0.1"\nOS_NAME="Linux"\n',
    'jdk/lib/modules': modules,
    'jdk/lib/libjava.so': '',
    'jdk/lib/tzdb.dat': 'zones',
    'jdk/legal/java.base/LICENSE': 'licence',
    'jdk/legal/java.base/ASSEMBLY_EXCEPTION': '',
    'jdk/legal/java.base/ADDITIONAL_LICENSE_INFO': '',
    'jdk/legal/java.xml/xerces.md': '',
  };
  for (const [path, contents] of Object.entries(files)) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), contents);
  }
  fs.symlinkSync('../java.base/LICENSE', at('jdk/legal/java.xml/LICENSE'));
  await buildJdkPackage(at('jdk'), at(PACKAGE));
});
afterAll(() => fs.rmSync(scratch, { recursive: true }));

test('the library is used where it lies, with a cache that cannot be written', () => {
  const { home, version } = bundled('jdk/release');
  expect([home, version]).toEqual([at(`${PACKAGE}/home`), '25.0.1']);
  expect(fs.readFileSync(join(home, 'lib/modules')).equals(modules)).toBe(true);
  expect(fs.readFileSync(join(home, 'lib/tzdb.dat'), 'utf8')).toBe('zones');
  expect(fs.existsSync(join(home, 'lib/libjava.so'))).toBe(false);
});

test('its parts, for browsers, make up the same image', () => {
  const { parts } = JSON.parse(fs.readFileSync(at(`${PACKAGE}/image.json`)));
  const inflated = parts.map((_, index) => gunzipSync(fs.readFileSync(at(`${PACKAGE}/modules/${index}.bin`))));
  expect(Buffer.concat(inflated).equals(modules)).toBe(true);
});

test('it has the legal files as files, and can be published only with a pointer to the source', async () => {
  expect(fs.lstatSync(at(`${PACKAGE}/legal/java.xml/LICENSE`)).isFile()).toBe(true);
  await buildJdkPackage(at('jdk'), at('public'), { source: 'https://example.org/source' });
  const isPrivate = (folder) => JSON.parse(fs.readFileSync(at(`${folder}/package.json`))).private;
  expect([isPrivate(PACKAGE), isPrivate('public')]).toEqual([true, undefined]);
  expect(fs.readFileSync(at('public/README.md'), 'utf8')).toContain('https://example.org/source');
});

test('it stands in for a JAVA_HOME of another system, but not for a JDK that was asked for', () => {
  const env = { TAZZA_CACHE_DIR: at('cache') };
  expect(findJdk({ env: { ...env, JAVA_HOME: at('mac') }, from }).version).toBe('25.0.1');
  expect(() => findJdk({ explicit: at('mac'), env, from })).toThrow('is a JDK for Darwin');
});

test('its absence, and an install that was cut short, are explained', () => {
  expect(() => findJdk({ explicit: 'bundled', env: {} })).toThrow('@tazza/jdk-25 is not installed');
  fs.rmSync(at(`${PACKAGE}/home/lib/modules`));
  expect(() => bundled('cache')).toThrow(/has no class library .* Install @tazza\/jdk-25 again/);
});
