import { Access, ClassWriter } from '@tazza/classfile';
import { expect, it } from 'vitest';
import { ClassVerifier, verifyClass, verifyMethod, VerifyError } from '../src/index.ts';
import { ABSTRACT_LIST, ARRAY_LIST, ERROR, hierarchy, LIST, OBJECT, parse, sample, THROWABLE } from './fixtures.js';

it.each([
  [ARRAY_LIST, ARRAY_LIST, []],
  [ARRAY_LIST, OBJECT, []],
  [ARRAY_LIST, LIST, [LIST]],
  [ARRAY_LIST, ABSTRACT_LIST, [ABSTRACT_LIST, ARRAY_LIST]],
])('to pass %s as %s, it loads %j', (from, to, expected) => {
  const classes = hierarchy();
  verifyClass(parse(sample(52, `m(L${from};)L${to};`, (code) => code.op('aload_0', 'areturn'))), classes);
  expect([...classes.asked]).toEqual(expected);
});

/** Runs the verifier as a VM does, leaving it for each class that is not loaded. */
function verifyWithPauses(bytes) {
  const classes = hierarchy();
  let lookups = 0;
  const lookup = (name) => {
    lookups++;
    if (!classes.asked.has(name)) throw { name };
    return classes.lookup(name);
  };
  const verifier = new ClassVerifier(parse(bytes), { lookup });
  for (;;) {
    try {
      verifier.run();
      return { lookups, loaded: classes.asked.size };
    } catch (error) {
      if (error instanceof Error) throw error;
      classes.lookup(error.name);
    }
  }
}

it.each([49, 52])('goes on where the hierarchy threw, in version %i', (version) => {
  const count = 1000;
  const body = (last) => (code) => {
    code.label('start');
    for (let i = 0; i < count; i++) {
      code.field('getstatic', 'Sample', 'from', `LThrown${i}Error;`).field('putstatic', 'Sample', 'to', `L${ERROR};`);
      code.handler('end', 'caught', 'caught', `Caught${i}Error`);
    }
    code.label('end').op(last).label('caught').frame([], [THROWABLE]).op('athrow');
  };
  const { lookups, loaded } = verifyWithPauses(sample(version, 'm()V', body('return')));
  expect(loaded).toBeGreaterThan(2 * count);
  expect(lookups).toBeLessThan(20 * count);
  expect(() => verifyWithPauses(sample(version, 'm()V', body('athrow')))).toThrow('Operand stack underflow');
});

it('does not take the name in a descriptor for a hidden class', () => {
  const bytes = sample(52, 'm(LSample;)I', (code) =>
    code.op('aload_0').field('getfield', 'Sample', 'own', 'I').op('ireturn'),
  );
  const classes = hierarchy();
  verifyClass(parse(bytes), classes);
  const hiddenClass = { ...classes.lookup('Sample') };
  expect(() => verifyClass(parse(bytes), { ...classes, hiddenClass })).toThrow('Bad type on operand stack');
});

it('verifies one method alone', () => {
  const writer = new ClassWriter('Sample');
  for (const mnemonic of ['return', 'ireturn'])
    writer.method(Access.Static, mnemonic, '()V', (code) => code.op(mnemonic));
  const file = parse(writer.toBytes());
  verifyMethod(file, file.methods[0], hierarchy());
  expect(() => verifyMethod(file, file.methods[1], hierarchy())).toThrow(VerifyError);
});
