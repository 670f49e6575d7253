import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { testJdks } from '@tazza/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { shippedFiles } from '../src/node/index.ts';

const SECRET = 'hunter2';
const jdks = testJdks();
const root = fs.mkdtempSync(join(tmpdir(), 'tazza-shipped-'));
const keyStore = join(root, 'cacerts');
const keytool = (...args) => execFileSync(`${jdks[0].home}/bin/keytool`, args, { encoding: 'utf8', stdio: 'pipe' });

beforeAll(() => {
  fs.writeFileSync(keyStore, fs.readFileSync(join(jdks[0].home, 'lib/security/cacerts')));
  const key = ['-alias', SECRET, '-dname', `CN=${SECRET}`, '-keyalg', 'EC', '-keypass', 'changeit'];
  keytool('-genkeypair', ...key, '-keystore', keyStore, '-storepass', 'changeit');
});
afterAll(() => fs.rmSync(root, { recursive: true }));

/** The JDK as a company might keep it. */
function edited({ home }, { canVouch }) {
  const copy = fs.mkdtempSync(join(root, 'jdk-'));
  const write = (path, contents) => {
    fs.mkdirSync(dirname(join(copy, path)), { recursive: true });
    fs.writeFileSync(join(copy, path), contents);
  };
  const original = (path) => fs.readFileSync(join(home, path), 'latin1');
  write('release', canVouch ? original('release') : '');
  write('conf/logging.properties', original('conf/logging.properties'));
  for (const path of ['conf/net.properties', 'conf/security/java.security']) write(path, `${original(path)}#${SECRET}`);
  for (const path of ['conf/management/jmxremote.password', 'lib/security/jssecacerts']) write(path, SECRET);
  write('lib/security/cacerts', fs.readFileSync(keyStore));
  for (const path of ['lib/modules', ...(canVouch ? ['jmods'] : [])])
    fs.symlinkSync(join(home, path), join(copy, path));
  return shippedFiles(copy);
}

const leaksOf = (files) => [...files.keys()].filter((path) => Buffer.from(files.get(path)).includes(SECRET));

test.each(jdks)('JDK $feature is published without what its owner has added', (jdk) => {
  const files = edited(jdk, { canVouch: true });
  expect(leaksOf(files)).toEqual([]);
  expect(Buffer.from(files.get('conf/logging.properties')).toString()).toContain('Default Logging Configuration File');
  expect(Buffer.from(files.get('conf/security/java.security')).toString()).toContain('security.provider.1=SUN');
});

test('where the JDK can vouch for nothing, what stands in works', () => {
  const files = edited(jdks[0], { canVouch: false });
  expect(leaksOf(files)).toEqual([]);
  const [store, security] = ['lib/security/cacerts', 'conf/security/java.security'].map((path, index) => {
    fs.writeFileSync(join(root, `published-${index}`), files.get(path));
    return join(root, `published-${index}`);
  });
  const listing = keytool(
    `-J-Djava.security.properties==${security}`,
    '-list',
    '-keystore',
    store,
    '-storepass',
    'changeit',
  );
  expect(listing.match(/trustedCertEntry/g).length).toBeGreaterThan(40);
});
