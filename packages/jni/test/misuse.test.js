// C that breaks a rule of JNI, or crashes.
import { tazzaProcess, testJdk } from '@tazza/testkit';
import { beforeAll, expect, test } from 'vitest';
import { prepare } from './fixture.js';

let options;
beforeAll(async () => void (options = await prepare(testJdk(), ['Misuse'], ['misuse', 'constructor'])));
const commit = (what, ...flags) => tazzaProcess([...flags, ...options, 'Misuse', what]);

test.each([
  ['staleLocal', ['-Xcheck:jni'], /Bad global or local ref passed to JNI.*\(in GetObjectClass\)/],
  ['wrongThread', ['-Xcheck:jni'], /Using JNIEnv in the wrong thread/],
  ['overrun', ['-Xcheck:jni'], /C has written past the end/],
  ['wrongField', [], /Field type \(static\) mismatch.*Misuse.number I/],
  ['crash', [], /SIGSEGV for the address 0x18, at .+libmisuse.so\+0x/],
  ['crash', ['-XX:NativeMode=thread'], /SIGSEGV for the address 0x18, at .+libmisuse.so\+0x/],
  ['fatal', [], /given up/],
])('%s %j ends the VM', async (what, flags, problem) => {
  const report = `^FATAL ERROR in native method: .*${problem.source}.*\n\tat Misuse.${what}\\(Native Method\\)\n`;
  expect(await commit(what, ...flags)).toEqual({ status: 134, stdout: expect.stringMatching(report), stderr: '' });
});

test("a crash in a library's constructor, where the system's loader is locked, ends the VM", async () => {
  const report = /^FATAL ERROR in native method: SIGSEGV .*libconstructor.so\+0x.*\n(.*\n)*\tat Misuse.loadCrashing/;
  expect(await commit('loadCrashing')).toEqual({ status: 134, stdout: expect.stringMatching(report), stderr: '' });
});

test('a crash is reported even if V8 collects meanwhile', async () => {
  const env = { NODE_OPTIONS: `--import ${new URL('collect-in-report.js', import.meta.url)}` };
  const result = await tazzaProcess([...options, 'Misuse', 'crash'], { env });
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
