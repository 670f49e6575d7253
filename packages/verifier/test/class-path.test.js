import { Access, bytesFile, ClassWriter, JarSource, parseClass } from '@tazza/classfile';
import { rewriteJar, writeJar } from '@tazza/classfile/rewrite';
import { testJdk } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { ClassVerifier, hierarchyOf, verifyClass, verifyJar, verifyMethod } from '../src/index.ts';
import { openJar, openJdk } from '../src/node/index.ts';

const { home } = testJdk();
const jdk = openJdk(home);
const jarOf = (entries) => new JarSource(bytesFile(writeJar(new Map(entries))));
const entry = (writer, folder = '') => [`${folder}${writer.name}.class`, writer.toBytes()];
const subclass = (name, superName) => new ClassWriter(name, { superName });
const converting = (name, from, to) =>
  new ClassWriter(name).method(Access.Static, 'm', `(L${from};)L${to};`, (code) => code.op('aload_0', 'areturn'));
const described = (problems) =>
  problems.map(({ entry, error }) => `${entry} ${error.javaClass} ${error.message.split('\n')[0]}`);

test("a jar of the JDK's verifies, and again with a branch before every instruction", () => {
  const jar = openJar(`${home}/lib/jrt-fs.jar`);
  const report = verifyJar(jar, { classPath: [jdk] });
  expect(report).toEqual({
    verified: jar.names().filter((name) => name.endsWith('.class')),
    rejected: [],
    undecided: [],
  });
  const branch = (code) => code.op('iconst_0').jump('ifeq', 'on').label('on');
  const entries = rewriteJar(jar, ({ methods }) => {
    for (const { instructions } of methods) for (const instruction of instructions) instruction.insertBefore(branch);
  });
  expect(verifyJar(jarOf(entries), { classPath: [jdk] })).toEqual(report);
});

test('each class is verified, rejected or undecided', () => {
  const cloning = (code) =>
    code.op('aload_0').invoke('invokevirtual', 'java/lang/Object', 'clone', '()Ljava/lang/Object;').op('areturn');
  const jar = jarOf([
    entry(converting('Up', 'Child', 'Library')),
    entry(subclass('Child', 'Library')),
    entry(converting('Down', 'Library', 'Child')),
    entry(new ClassWriter('Cloning').method(Access.Static, 'm', '(LChild;)Ljava/lang/Object;', cloning)),
    ['Short.class', Uint8Array.of(0xca, 0xfe)],
    entry(new ClassWriter('New', { version: 62 })),
    entry(converting('Optional', 'Orphan', 'Child')),
    entry(subclass('Orphan', 'Absent')),
    entry(converting('Circular', 'Loop', 'Child')),
    entry(subclass('Loop', 'Loop')),
  ]);
  const library = jarOf([entry(new ClassWriter('Library')), entry(new ClassWriter('Child'))]);
  const { verified, rejected, undecided } = verifyJar(jar, { classPath: [jdk, library], maxMajorVersion: 61 });
  expect(verified).toEqual(['Up.class', 'Child.class', 'Orphan.class', 'Loop.class']);
  expect(described(rejected)).toEqual([
    'Down.class java/lang/VerifyError Bad return type',
    expect.stringContaining('Cloning.class java/lang/VerifyError Bad access to protected data'),
    'Short.class java/lang/ClassFormatError Truncated class file',
    expect.stringContaining('New.class java/lang/UnsupportedClassVersionError'),
  ]);
  expect(described(undecided)).toEqual([
    'Optional.class java/lang/NoClassDefFoundError Absent',
    'Circular.class java/lang/ClassCircularityError Loop',
  ]);
});

test('a class of a multi-release jar sees the classes of its release', () => {
  const [user, later] = [converting('User', 'Child', 'java/lang/Number'), 'META-INF/versions/11/'];
  const jar = jarOf([
    entry(user),
    entry(user, later),
    entry(new ClassWriter('Child')),
    entry(subclass('Child', 'java/lang/Number'), later),
  ]);
  expect(verifyJar(jar, { classPath: [jdk] }).rejected.map(({ entry }) => entry)).toEqual(['User.class']);
});

const file = parseClass(converting('A', 'java/lang/Long', 'java/lang/String').toBytes());

test('one class is verified against a class path', () => {
  expect(() => verifyClass(file, hierarchyOf(file, [jdk]))).toThrow("Type 'java/lang/Long'");
  expect(() => verifyMethod(file, file.methods[0], hierarchyOf(file, []))).toThrow(
    expect.objectContaining({ name: 'NoClassDefFoundError', message: 'java/lang/String' }),
  );
});

test.each([
  ['The class must be a ClassFile', () => verifyClass(file.bytes, hierarchyOf(file, []))],
  ['The hierarchy must be an object with `lookup`', () => new ClassVerifier(file)],
  ['What `lookup` gives for java/lang/String must be a ClassInfo', () => verifyClass(file, { lookup() {} })],
  ['The method must be one of the `methods` of the class', () => verifyMethod(file, 'm', hierarchyOf(file, []))],
  ['A class path must be an array of class sources', () => hierarchyOf(file, jdk)],
  ['The jar must be a JarSource', () => verifyJar('a.jar', { classPath: [] })],
  ['The options must be { classPath', () => verifyJar(jarOf([]))],
])('%s', (message, call) => {
  expect(call).toThrow(expect.objectContaining({ name: 'TypeError', message: expect.stringContaining(message) }));
});
