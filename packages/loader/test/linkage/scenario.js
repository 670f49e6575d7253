// A scenario is a few classes that javac would not write, and the code of a class T that uses them.
import { Access, ClassWriter } from '@tazza/classfile';

export const OBJECT = 'Ljava/lang/Object;';
export const RETURNS_OBJECT = `()${OBJECT}`;
export const STATIC = Access.Public | Access.Static;

export const type = (name, options) => new ClassWriter(name, { version: 61, ...options }).defaultConstructor();

export const anInterface = (name, options) =>
  new ClassWriter(name, { version: 61, accessFlags: Access.Public | Access.Interface | Access.Abstract, ...options });

export const create = (code, name) => code.type('new', name).op('dup').invoke('invokespecial', name, '<init>', '()V');

export const returning = (text) => (code) => code.ldc(text).op('areturn');

/** Each of `runs` leaves an object on the stack. The classes of `parent` have another loader than T. */
export function scenario(name, classes, runs, { parent = [], main = type('T') } = {}) {
  runs.forEach((run, i) => main.method(STATIC, `run${i}`, RETURNS_OBJECT, (code) => run(code).op('areturn')));
  return { name, parent, child: [...classes, main], runs: runs.length };
}

/** The file that RunScenarios reads. */
export function encode(scenarios) {
  const u2 = (value) => Buffer.from([value >> 8, value & 0xff]);
  const counted = (bytes) => [u2(bytes.length), bytes];
  const text = (value) => counted(Buffer.from(value));
  const classes = (writers) => [
    u2(writers.length),
    ...writers.flatMap((writer) => [...text(writer.name), ...counted(writer.toBytes())]),
  ];
  return Buffer.concat(
    scenarios.flatMap(({ name, parent, child, runs }) => [
      ...text(name),
      ...classes(parent),
      ...classes(child),
      u2(runs),
    ]),
  );
}
