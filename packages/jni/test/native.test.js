// Native libraries and the foreign function API, against HotSpot.
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { provideFile, provideJar } from '../../../../tools/setup/jars.js';
import { testJdks } from '../../../../tools/test-jdk.js';
import { MODES, Workbench } from '../harness.js';
import { compileLibraries, source } from './compile.js';

const bench = new Workbench();
beforeAll(() => bench.build());
afterAll(() => bench.remove());

/** Compiles the programs and libraries, and gives the options that run them. */
async function prepare(jdk, programs, libraries) {
  const preview = jdk.feature === 21 ? ['--enable-preview'] : [];
  const sources = programs.map((name) => source(`${name}.java`));
  const folder = await bench.compile(jdk, sources, [...preview, '--source', String(jdk.feature)]);
  compileLibraries(jdk.home, folder, libraries);
  return [...preview, '--enable-native-access=ALL-UNNAMED', '-Xmx24m', `-Djava.library.path=${folder}`, '-cp', folder];
}

/** HotSpot warns of a file that is no library, and when it has to make do with a small heap. */
const runOnHotspot = (jdk, command) => bench.hotspot(jdk, ['-XX:-PrintWarnings', ...command]);

const [newest, ...older] = testJdks();
const RUNS = [
  ['Functions', ['-XX:NativeMode=thread', '-XX:GC=g1']],
  ['Functions', ['-XX:GC=semispace', ...MODES.stress]],
  ['Threads', []],
  ['Blocking', []],
  ['Foreign', []],
];

for (const jdk of [newest, ...older]) {
  describe(`JDK ${jdk.feature}`, () => {
    const hasLinker = jdk.feature > 17;
    const runs =
      jdk === newest
        ? RUNS.filter(([name]) => name !== 'Foreign' || hasLinker)
        : [[hasLinker ? 'Foreign' : 'Functions', []]];
    const programs = [...new Set(runs.map(([name]) => name))];
    const expected = {};
    let options;
    beforeAll(async () => {
      const others = programs.includes('Threads') ? ['unloaded', 'refused', 'waiting'] : [];
      options = await prepare(jdk, programs, [...programs.map((name) => name.toLowerCase()), ...others]);
    });

    test.each(runs)('%s %j', async (name, flags) => {
      expected[name] ??= runOnHotspot(jdk, [...options, name]);
      const actual = await bench.tazza(jdk, [...flags, ...options, name]);
      expect(await expected[name], 'on HotSpot').toMatchObject({ status: 0, stdout: expect.stringMatching(/./) });
      expect(actual).toEqual(await expected[name]);
    });
  });
}

test("Debian's lz4-java, zstd-jni and JNA", async () => {
  const jars = [
    provideJar('liblz4-java', 'lz4-java.jar'),
    provideJar('libzstd-jni-java', 'zstd-jni.jar'),
    provideJar('libjna-java', 'jna.jar'),
  ].join(':');
  const [lz4, zstd, jna] = [
    ['liblz4-jni', 'jni/liblz4-java.so'],
    ['libzstd-jni1', 'libzstd-jni.so'],
    ['libjna-jni', 'jni/libjnidispatch.system.so'],
  ].map(([debianPackage, name]) => provideFile(debianPackage, `usr/lib/x86_64-linux-gnu/${name}`));
  const classes = await bench.compile(newest, [source('Packaged.java')], ['-cp', jars]);
  // Debian's JNA ignores jna.boot.library.path: it looks under /usr/lib, then on the class path.
  cpSync(jna, join(classes, 'com/sun/jna/linux-x86-64/libjnidispatch.so'));
  const path = `-Djava.library.path=${dirname(lz4)}:${dirname(zstd)}`;
  const command = ['--enable-native-access=ALL-UNNAMED', path, '-cp', `${classes}:${jars}`, 'Packaged'];
  const [expected, actual] = await Promise.all([bench.hotspot(newest, command), bench.tazza(newest, command)]);
  expect(expected).toMatchObject({ status: 0, stdout: expect.stringContaining('LZ4Factory:JNI') });
  expect(actual).toEqual(expected);
});

describe('misuse', () => {
  let options;
  beforeAll(async () => void (options = await prepare(newest, ['Misuse'], ['misuse'])));
  const commit = (what, ...flags) => bench.tazza(newest, [...flags, ...options, 'Misuse', what]);

  test.each([
    ['staleLocal', ['-Xcheck:jni'], /Bad global or local ref passed to JNI.*\(in GetObjectClass\)/],
    ['wrongThread', ['-Xcheck:jni'], /Using JNIEnv in the wrong thread/],
    ['overrun', ['-Xcheck:jni'], /C has written past the end/],
    ['wrongField', [], /Field type \(static\) mismatch.*Misuse.number I/],
    ['crash', [], /SIGSEGV for the address 0x18, at .+libmisuse.so\+0x/],
    ['fatal', [], /given up/],
  ])('%s ends the VM', async (what, flags, problem) => {
    const report = `^FATAL ERROR in native method: .*${problem.source}.*\n\tat Misuse.${what}\\(Native Method\\)\n`;
    expect(await commit(what, ...flags)).toEqual({ status: 134, stdout: expect.stringMatching(report), stderr: '' });
  });

  test('a crash is reported even if V8 collects meanwhile', async () => {
    const env = { NODE_OPTIONS: `--import ${new URL('collect-in-report.js', import.meta.url)}` };
    const result = await bench.tazza(newest, [...options, 'Misuse', 'crash'], { env });
    expect(result).toEqual({ status: 134, stdout: expect.stringContaining('SIGSEGV'), stderr: 'collected\n' });
  });

  test('-Xcheck:jni warns of exceptions that C ignores', async () => {
    const { status, stdout } = await commit('careless', '-Xcheck:jni');
    expect(status).toBe(0);
    expect(stdout.match(/(?<=^WARNING in native method: ).*/gm)).toEqual([
      'JNI call made without checking exceptions when required to from CallVoidMethod',
      'JNI call made with exception pending: NewIntArray, after java.lang.NoClassDefFoundError',
    ]);
  });

  test('an array stays where it is while C holds it, even if C calls Java', async () => {
    const result = await commit('callInCriticalRegion', '-XX:GC=semispace', '-XX:StressGC=64k');
    expect(result).toEqual({ status: 0, stdout: '1 2\n', stderr: '' });
  });

  test('a missing symbol says where the VM has looked', async () => {
    const { stderr } = await commit('absent');
    expect(stderr).toContain(`java.lang.UnsatisfiedLinkError: 'void Misuse.absent(int[])'\n`);
    expect(stderr).toMatch(/there is no Java_Misuse_absent or Java_Misuse_absent___3I in \/.*\/libmisuse.so\n/);
  });
});
