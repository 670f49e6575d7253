import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, share } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { compileClasses, compilingJdks, javaFolders } from '../java-classes.js';

const jdks = await compilingJdks();
const pairs = javaFolders().flatMap((folder) => jdks.slice(1).map((jdk) => [folder, jdk.feature, jdk]));

// The build takes the oldest JDK, and a machine may have only a newer one.
test.each(share('java classes', pairs, 2))('%s compiles on JDK %i', (folder, _, jdk) => {
  expect(Object.keys(compileClasses(folder, jdk))).not.toEqual([]);
});

test.runIf(process.env.ALL_MODES)('Tazza compiles from its sources what HotSpot does', () => {
  const folder = join(newFolder(), 'é b', 'java.base');
  mkdirSync(join(folder, 'own'), { recursive: true });
  writeFileSync(join(folder, 'own/Own.java'), 'package own; class Own { jdk.internal.misc.Unsafe unsafe; }');
  const classes = compileClasses(folder, jdks.at(-1), { isOnTazza: true });
  expect(Object.keys(classes)).toEqual(['own/Own']);
  expect(classes).toEqual(compileClasses(folder, jdks.at(-1)));
});
