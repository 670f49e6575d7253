// The JDK's compiler, with a counter in every method, is verified and run by HotSpot.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, hotspot, newFolder, share, testJdk } from '@tazza/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Access, ClassWriter, externalName } from '../../src/index.ts';
import { openJdk } from '../../src/node/index.ts';
import { computeFrames, rewriteClass } from '../../src/rewrite/index.ts';
import { choices, editHarmlessly } from './harmless-edits.js';

const COUNTERS = 'com/sun/tools/javac/Counters';
const STATIC = Access.Public | Access.Static;

function countersClass(count) {
  return new ClassWriter(COUNTERS)
    .field(STATIC, 'counts', '[I')
    .method(STATIC, '<clinit>', '()V', (code) =>
      code.int(count).newarray('I').field('putstatic', COUNTERS, 'counts', '[I').op('return'),
    )
    .toBytes();
}

test('javac counts its own calls, and compiles as before', { timeout: 600_000 }, async () => {
  const jdk = openJdk(testJdk().home);
  const paths = [...jdk.list()].flatMap(([module, path]) =>
    module === 'jdk.compiler' && /\/.*\.class$/.test(path) ? [path] : [],
  );
  const methods = [];
  const addCounters = (editor) => {
    for (const method of editor.methods.filter(({ hasCode }) => hasCode)) {
      const index = methods.push(`${editor.name}.${method.name}${method.descriptor}`) - 1;
      method.insertAtStart((code) =>
        code
          .field('getstatic', COUNTERS, 'counts', '[I')
          .int(index)
          .op('dup2', 'iaload', 'iconst_1', 'iadd', 'iastore'),
      );
    }
  };
  const folder = newFolder();
  const write = (path, bytes) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  };
  // Some classes are also edited at random, and some get frames that owe nothing to those that javac wrote.
  const [edited, reframed] = ['edited', 'reframed'].map((name) => new Set(share(name, paths, 30)));
  const samples = fc.sample(choices, { seed: 1, numRuns: 16 });
  paths.forEach((path, index) => {
    let bytes = rewriteClass(jdk.findIn('jdk.compiler', path), addCounters);
    if (edited.has(path)) bytes = rewriteClass(bytes, (editor) => editHarmlessly(editor, samples[index % 16]));
    // Never all, so that `ALL_MODES` checks both kinds of frame.
    if (reframed.has(path) && index % 2) bytes = computeFrames(bytes, { classPath: [jdk] });
    write(`patch/${path}`, bytes);
  });
  write(`patch/${COUNTERS}.class`, countersClass(methods.length));
  write('names', paths.map((path) => externalName(path.slice(0, -'.class'.length))).join('\n'));

  const source = new URL('RunCompiler.java', import.meta.url);
  const classes = await compile([source]);
  const options = ['-XX:TieredStopAtLevel=1', '--patch-module', 'jdk.compiler=patch', '-cp', classes];
  const args = ['RunCompiler', 'names', '-g', '-d', 'out', fileURLToPath(source)];
  const { stdout, ...outcome } = await hotspot([...options, ...args], { cwd: folder });
  expect(outcome).toEqual({ status: 0, stderr: '' });
  expect(readFileSync(join(folder, 'out/RunCompiler.class'))).toEqual(readFileSync(join(classes, 'RunCompiler.class')));
  const counts = JSON.parse(stdout);
  expect(methods.length).toBeGreaterThan(10_000);
  expect(counts[methods.indexOf('com/sun/tools/javac/Main.compile([Ljava/lang/String;)I')]).toBe(1);
  expect(counts[methods.indexOf('com/sun/tools/javac/Main.main([Ljava/lang/String;)V')]).toBe(0);
  expect(counts.filter(Boolean).length).toBeGreaterThan(3000);
});
