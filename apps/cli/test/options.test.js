import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { testJdk } from '../../../tools/test-jdk.js';
import { readCodeCache, writeCodeCache } from '../src/code-cache.ts';
import { parseCommandLine } from '../src/command-line.ts';
import { FLAGS } from '../src/flags.ts';
import { UsageError } from '../src/usage-error.ts';

const env = { JAVA_HOME: testJdk() };
const parse = (line) => parseCommandLine(Array.isArray(line) ? line : line.split(' '), env, () => {});
const optionsOf = (line) => parse(`${line} Main`).options;

function temporaryFile() {
  const folder = mkdtempSync(join(tmpdir(), 'tazza é '));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'file');
}

test.each([
  ['-Xmx1g -Xmx64m -Xms0x200k -Xms2M -Xss4m', { maxHeapSize: 64 << 20, initialHeapSize: 2 << 20, stackSize: 4 << 20 }],
  ['-XX:MaxHeapSize=3g -XX:ThreadStackSize=512 -Xms0', { maxHeapSize: 3 * 2 ** 30, stackSize: 512 << 10 }],
  ['-XX:MaxMetaspaceSize=32m -XX:MaxDirectMemorySize=0', { maxMetaspaceSize: 32 << 20, maxDirectMemorySize: 0 }],
  ['-Dx', { collector: 'serial', mode: 'mixed', share: true, verify: 'remote', enablePreview: false }],
  ['-Xcomp -Xint -Xshare:off -noverify', { mode: 'interpreted', share: false, verify: 'none' }],
  ['-XX:+UseG1GC -XX:GC=./mine.js', { collector: './mine.js' }],
  ['-XX:GC=semispace -XX:+UseParallelGC -XX:-UseG1GC', { collector: 'parallel' }],
  ['-XX:+UseG1GC -XX:-UseG1GC -XX:+UseZGC', { collector: 'serial' }],
  [
    '-Xbootclasspath/a:a:b -Xbootclasspath/a:c -javaagent:a.jar=x:y',
    { bootClassPath: ['a', 'b', 'c'], agents: ['a.jar=x:y'] },
  ],
  ['-Xlog:class+load=info', { verboseClass: true }],
])('%s', (line, expected) => {
  expect(optionsOf(line)).toMatchObject(expected);
});

test.each([
  ['-verbose:gc', {}],
  ['-Xlog:gc:stdout', {}],
  ['-Xlog:safepoint,gc*=debug:file=gc.log:time:filecount=5', { file: 'gc.log' }],
  ['-Xlog:gc:"a:b.log"', { file: 'a:b.log' }],
  ['-Xloggc:gc.log -XX:+PrintGCDetails', { file: 'gc.log' }],
  ['-Xlog:gc -Xlog:disable', undefined],
  ['-Xlog:gc=warning', undefined],
  ['-Xlog:safepoint', undefined],
])('the collection log of %s', (line, gcLog) => {
  expect(optionsOf(line).gcLog).toEqual(gcLog);
});

test('keeps assertion directives in order', () => {
  expect(optionsOf('-ea -da:a.b... -ea:a.b.C -da:... -esa').assertions).toEqual({
    user: true,
    system: true,
    directives: [
      { name: 'a.b', isPackage: true, enabled: false },
      { name: 'a.b.C', isPackage: false, enabled: true },
      { name: '', isPackage: true, enabled: false },
    ],
  });
});

test('gives flags in one form', () => {
  const { flags } = optionsOf('-XX:+Inline -XX:-Inline -XX:StressGC=64k -XX:CompileOnly=a.B=c');
  expect(Object.fromEntries(flags)).toEqual({ Inline: 'false', StressGC: '65536', CompileOnly: 'a.B=c' });
});

test.each([
  ['-XX:+VerifyAfterGc', "Did you mean '(+/-)VerifyAfterGC'?"],
  ['-XX:StresGC=1', "Did you mean 'StressGC=<value>'?"],
  ['--add-open=a/b=c', "Did you mean '--add-opens'?"],
  ['-XX:StressGC=-1', "Improperly specified VM option 'StressGC=-1'"],
  ['-Xss1k', 'Specify at least 136k'],
  ['-agentlib:hprof', 'does not support the option -agentlib:hprof'],
  ['--jdk /no/such/folder', '--jdk names /no/such/folder, which does not exist'],
])('explains %s', (line, message) => {
  expect(() => optionsOf(line)).toThrow(message);
});

test.each([
  ['-version --ignored', { kind: 'version', showVersion: 'stderr' }],
  ['--show-version --module=a/b.C -x', { kind: 'module', what: 'a/b.C', args: ['-x'], showVersion: 'stdout' }],
  ['--list-modules -p x', { kind: 'list-modules' }],
  ['-d java.sql', { kind: 'describe-module', what: 'java.sql' }],
  ['Missing.java', { kind: 'class', what: 'Missing.java', args: [] }],
  ['-cp x jar', { kind: 'class', what: 'jar', args: [] }],
])('launches %s', (line, launch) => {
  expect(parse(line).launch).toEqual(launch);
});

test("runs the JDK's tools", () => {
  const { launch, options } = parse('-Xint javac -J-Xmx64m -d out @files');
  expect(launch).toEqual({
    kind: 'module',
    what: 'jdk.compiler/com.sun.tools.javac.Main',
    args: ['-d', 'out', '@files'],
  });
  expect(options).toMatchObject({ mode: 'interpreted', maxHeapSize: 64 << 20 });
  expect(options.properties.get('jdk.module.main')).toBe('jdk.compiler');
  expect(parse('jshell -s').launch.args).toEqual(['--execution', 'local', '-s']);
});

test('splits the options of a #! line', () => {
  const { launch, options } = parse(['--source 21  -Xint', './script', 'a b']);
  expect(launch).toEqual({ kind: 'source', what: './script', args: ['a b'] });
  expect(options.properties.get('jdk.internal.javac.source')).toBe('21');
  expect(options.mode).toBe('interpreted');
});

test('reads an argument file with a byte order mark and accents', () => {
  const file = temporaryFile();
  writeFileSync(file, '\ufeff-Dx=é\r\nMain\r\n');
  expect(parse([`@${file}`]).options.properties.get('x')).toBe('é');
});

test('prints the usage, and fails, when there is nothing to run', () => {
  expect(parse([])).toMatchObject({ status: 1, stream: 'stderr', text: parse('--help').text });
});

test('the help and the manual name every flag', () => {
  const manual = readFileSync(new URL('../../../docs/command-line.md', import.meta.url), 'utf8');
  for (const [name] of FLAGS) {
    expect(parse('--help-extra').text).toContain(name);
    expect(manual).toContain(name);
  }
});

test('any command line is accepted or refused with a message', () => {
  const parts = '- -- -X -XX: + = : @ * / " -D -cp -m -jar -ea -Xmx -Xlog gc Inline --source -J javac 1 k toString';
  const word = fc.string({ unit: fc.constantFrom(...parts.split(' '), ' '), maxLength: 4 });
  const property = fc.property(fc.array(word, { maxLength: 5 }), (argv) => {
    try {
      parse(argv);
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('a damaged code cache is not used', () => {
  const file = temporaryFile();
  const data = Buffer.from('some bytecode');
  writeCodeCache(file, data);
  expect(readCodeCache(file)).toEqual(data);
  const whole = readFileSync(file);
  for (let at = 0; at < whole.length; at++) {
    for (const damaged of [whole.subarray(0, at), whole.with(at, 0)]) {
      writeFileSync(file, damaged);
      expect(readCodeCache(file)).toBeUndefined();
    }
  }
});
