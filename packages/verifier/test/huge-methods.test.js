// The verifier counts its work and gives up at a limit, so passing shows that the work is small.
import { expect, it } from 'vitest';
import { verifyClass } from '../src/index.ts';
import { hierarchy, OBJECT, parse, sample, THROWABLE } from './fixtures.js';

const times = (count, step) => Array.from({ length: count }, (_, i) => step(i));
const verify = (version, body) => verifyClass(parse(sample(version, 'm()V', body)), hierarchy());

const SHAPES = {
  'stores and branches among 65535 locals'(code) {
    times(5000, (i) =>
      code
        .op('iconst_0', 'dup')
        .local('istore', 65534 - 13 * i)
        .jump('ifeq', `${i}`)
        .label(`${i}`)
        .frame(),
    );
  },
  'thousands of try blocks'(code) {
    times(4000, (i) => {
      code.label(`try ${i}`).op('iconst_0').local('istore', i).label(`end ${i}`).jump('goto', `next ${i}`);
      code.label(`catch ${i}`).frame([], [THROWABLE]).op('pop').label(`next ${i}`).frame();
      code.handler(`try ${i}`, `end ${i}`, `catch ${i}`);
    });
  },
  'a deep stack above an uninitialized object'(code) {
    code.type('new', OBJECT);
    times(4000, () => code.type('new', OBJECT).op('dup').invoke('invokespecial', OBJECT, '<init>', '()V'));
  },
  'a chain of backward jumps'(code) {
    code.jump('goto_w', '20000').label('0').frame().op('return');
    times(20_000, (i) =>
      code
        .label(`${i + 1}`)
        .frame()
        .jump('goto', `${i}`),
    );
    code.frame();
  },
};

it.each(Object.keys(SHAPES).flatMap((shape) => [49, 52].map((version) => [shape, version])))(
  '%s, version %i',
  (shape, version) => {
    const body = (code) => {
      SHAPES[shape](code);
      code.op('return');
    };
    expect(() => verify(version, body)).not.toThrow();
  },
);

it('a subroutine with thousands of callers', () => {
  const body = (code) => {
    times(4000, (i) =>
      code
        .op('iconst_0')
        .local('istore', 1 + i)
        .jump('jsr_w', 'finally'),
    );
    code.local('iload', 1).op('return').label('finally').op('astore_0').local('ret', 0);
  };
  expect(() => verify(49, body)).not.toThrow();
});

it('refuses a method that would take gigabytes', () => {
  const body = (code) => {
    times(30_000, (i) => code.label(`${i}`).op('nop').handler(`${i}`, 'end', 'end'));
    code.op('return').label('end').frame([], [THROWABLE]).op('athrow');
  };
  expect(() => verify(52, body)).toThrow('Method is too complex to verify');
});
