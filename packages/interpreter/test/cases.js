// Methods with results that follow from the JVMS, for every tier. Most are bytecode that javac never writes.
import { Access } from '@tazza/classfile';
import { anInterface, create, OBJECT, STATIC, type } from './fake-vm.js';

/** Each has `classes`, of which `T` has a method `f`, and `calls`: arguments followed by the result. */
export const CASES = [];

function add(
  name,
  descriptor,
  body,
  calls,
  { main = type('T'), classes = [], flags = STATIC, isCompiled = true } = {},
) {
  CASES.push({ name, classes: [main.method(flags, 'f', descriptor, body), ...classes], calls, isCompiled });
}

// JVMS 6.5, every form. Values count from 1 at the bottom of the stack, and each is a digit of the result.
const SHUFFLES = {
  pop: ['II 1'],
  pop2: ['III 1', 'IJ 1'],
  dup: ['I 11'],
  dup_x1: ['II 212'],
  dup_x2: ['III 3123', 'JI 212'],
  dup2: ['II 1212', 'J 11'],
  dup2_x1: ['III 23123', 'IJ 212'],
  dup2_x2: ['IIII 341234', 'IIJ 3123', 'JII 23123', 'JJ 212'],
  swap: ['II 21'],
};
for (const [mnemonic, forms] of Object.entries(SHUFFLES)) {
  for (const [types, digits] of forms.map((form) => form.split(' '))) {
    const body = (code) => {
      [...types].forEach((letter, at) =>
        code
          .op('iload_0')
          .int(at + 1)
          .op('imul', letter === 'J' ? 'i2l' : 'nop'),
      );
      code.op(mnemonic, 'iconst_0', 'istore_1');
      [...digits].reverse().forEach((digit, place) => {
        code.op(types[digit - 1] === 'J' ? 'l2i' : 'nop').int(10 ** place);
        code.op('imul', 'iload_1', 'iadd', 'istore_1');
      });
      code.op('iload_1', 'ireturn');
    };
    add(`${mnemonic} of ${types}`, '(I)I', body, [
      [1, Number(digits)],
      [-1, -digits],
    ]);
  }
}

add(
  'a loop with two entries',
  '(II)I',
  (code) => {
    code.op('iconst_0', 'istore_2', 'iload_1').jump('ifne', 'second');
    code.label('first').iinc(2, 100).iinc(0, -1).op('iload_0').jump('ifle', 'end');
    code.label('second').iinc(2, 1).iinc(0, -1).op('iload_0').jump('ifgt', 'first');
    code.label('end').op('iload_2', 'ireturn');
  },
  [
    [1, 0, 100],
    [1, 1, 1],
    [5, 0, 302],
    [5, 1, 203],
    [4000, 1, 202_000],
  ],
);

add(
  'a loop that keeps its sum and its counter on the stack',
  '(I)J',
  (code) => {
    code.op('lconst_0', 'iload_0').label('top').op('dup').jump('ifle', 'end');
    code.op('dup_x2', 'i2l', 'ladd', 'dup2_x1', 'pop2', 'iconst_1', 'isub').jump('goto_w', 'top');
    code.label('end').op('pop', 'lreturn');
  },
  [
    [0, 0n],
    [4, 10n],
    [5000, 12_502_500n],
  ],
);

add(
  'a loop that starts the method',
  '(II)I',
  (code) => code.label('top').iinc(1, 3).iinc(0, -1).op('iload_0').jump('ifgt', 'top').op('iload_1', 'ireturn'),
  [
    [1, 0, 3],
    [5000, 1, 15_001],
  ],
);

add(
  'a switch that is its own loop',
  '(I)I',
  (code) => {
    code.op('iconst_0', 'istore_1').label('top').iinc(1, 1).iinc(0, -1).op('iload_0');
    code.lookupswitch(
      [
        [-(2 ** 31), 'end'],
        [0, 'end'],
        [2 ** 31 - 1, 'end'],
      ],
      'top',
    );
    code.label('end').op('iload_1', 'ireturn');
  },
  [
    [1, 1],
    [3000, 3000],
    [-(2 ** 31), 1],
    [3 - 2 ** 31, 3],
  ],
);

add(
  'a table of cases that ends with the largest int',
  '(I)I',
  (code) => {
    code.op('iload_0').tableswitch(2 ** 31 - 2, ['1', '2'], '3');
    for (const result of [1, 2, 3]) code.label(String(result)).int(result).op('ireturn');
  },
  [
    [2 ** 31 - 2, 1],
    [2 ** 31 - 1, 2],
    [-(2 ** 31), 3],
    [0, 3],
  ],
);

add(
  'wide variables',
  '(IJ)J',
  (code) => {
    code.op('iload_0').local('istore', 256).op('lload_1').local('lstore', 257).op('fconst_2').local('fstore', 300);
    code.iinc(256, -32_768).iinc(0, 1000).local('iload', 256).op('iload_0', 'iadd');
    code.local('fload', 300).op('f2i', 'imul', 'i2l').local('lload', 257).op('ladd', 'lreturn');
  },
  [[1, 2n ** 40n, 2n ** 40n - 63_532n]],
);

add(
  'an int in the second half of a dead long',
  '(JI)I',
  (code) => {
    code.label('top').op('lload_0', 'l2i', 'istore_1').iinc(1, 2).op('iload_1', 'i2l', 'lstore_0');
    code.iinc(2, -1).op('iload_2').jump('ifgt', 'top').op('lload_0', 'l2i', 'ireturn');
  },
  [[2n ** 32n + 1n, 3000, 6001]],
);

add(
  'nested subroutines around an object that moves',
  '(I)I',
  (code) => {
    code.op('iconst_5').newarray('I').op('astore_1').jump('jsr', 'outer').jump('jsr_w', 'outer');
    code.op('aload_1', 'arraylength', 'iload_0', 'iadd', 'ireturn');
    code.label('outer').op('astore_2').jump('jsr', 'inner').iinc(0, 10).local('ret', 2);
    code.label('inner').local('astore', 300).int(2000).newarray('J').op('pop').iinc(0, 100).local('ret', 300);
  },
  [[0, 225]],
  { isCompiled: false },
);

for (const [letter, results] of Object.entries({ Z: [0, 1], B: [-2, 3], C: [65_534, 3], S: [-2, 3] })) {
  const calls = [
    [-2, results[0]],
    [0x10003, results[1]],
  ];
  const main = () => type('T', { fields: { x: letter }, statics: { y: letter } });
  const store = { Z: 'bastore', B: 'bastore', C: 'castore', S: 'sastore' }[letter];
  const ways = {
    result: (code) => code.op('iload_0').invoke('invokestatic', 'T', 'g', `(I)${letter}`),
    field: (code) =>
      create(code, 'T').op('dup', 'iload_0').field('putfield', 'T', 'x', letter).field('getfield', 'T', 'x', letter),
    'static field': (code) =>
      code.op('iload_0').field('putstatic', 'T', 'y', letter).field('getstatic', 'T', 'y', letter),
    element: (code) =>
      code.op('iconst_1').newarray(letter).op('iconst_0', 'dup2', 'iload_0', store, store.replace('store', 'load')),
  };
  for (const [way, body] of Object.entries(ways)) {
    add(`an int is narrowed as a ${way} of type ${letter}`, '(I)I', (code) => body(code).op('ireturn'), calls, {
      main: main().method(STATIC, 'g', `(I)${letter}`, (code) => code.op('iload_0', 'ireturn')),
    });
  }
}

add(
  'one object with a constructor call on each of two paths',
  '(I)I',
  (code) => {
    code.type('new', 'T').op('dup', 'iload_0').jump('ifeq', 'other');
    code.int(10).invoke('invokespecial', 'T', '<init>', '(I)V').jump('goto', 'end');
    code.label('other').int(20).invoke('invokespecial', 'T', '<init>', '(I)V');
    code.label('end').field('getfield', 'T', 'x', 'I').op('ireturn');
  },
  [
    [1, 10],
    [0, 20],
  ],
  {
    main: type('T')
      .field(Access.Final, 'x', 'I')
      .method(Access.Public, '<init>', '(I)V', (code) => {
        code.op('aload_0').invoke('invokespecial', 'java/lang/Object', '<init>', '()V');
        code.op('aload_0', 'iload_1').field('putfield', 'T', 'x', 'I').op('return');
      }),
  },
);

add(
  'a handler that is also reached by falling into it, and that repeats what it protects',
  '(I)I',
  (code) => {
    code.op('iconst_0', 'istore_1', 'aconst_null').label('handler').op('pop').iinc(1, 1).iinc(0, 1);
    code.op('iload_0').invoke('invokestatic', 'T', 'g', '(I)I').label('end').op('iload_1', 'iadd', 'ireturn');
    code.handler('handler', 'end', 'handler');
  },
  [
    [0, 101],
    [-5, 106],
  ],
  {
    main: type('T').method(STATIC, 'g', '(I)I', (code) =>
      code.op('iload_0').newarray('I').op('iconst_0', 'iaload').int(100).op('iadd', 'ireturn'),
    ),
  },
);

add(
  'before version 53, any method of its class may assign a final field',
  '(I)I',
  (code) => {
    code.op('iload_0').field('putstatic', 'T', 'x', 'I').field('getstatic', 'T', 'x', 'I').op('ireturn');
  },
  [
    [1, 1],
    [2, 2],
  ],
  { main: type('T').field(STATIC | Access.Final, 'x', 'I') },
);

const UNBALANCED = 'IllegalMonitorStateException';
const withTwoObjects = (rest) => (code) => rest(create(create(code, 'T').op('astore_1'), 'T').op('astore_2'));

add(
  'monitors that are left in the order of entry',
  '(I)I',
  withTwoObjects((code) =>
    code
      .op('aload_1', 'monitorenter', 'aload_2', 'monitorenter', 'aload_1', 'monitorexit', 'aload_2', 'monitorexit')
      .op('iload_0', 'ireturn'),
  ),
  [[7, 7]],
  { isCompiled: false },
);

add(
  'a return with a monitor held',
  '(I)I',
  withTwoObjects((code) => {
    code.op('aload_1', 'monitorenter', 'iload_0').jump('ifeq', 'end').op('aload_1', 'monitorexit');
    code.label('end').op('iload_0', 'ireturn');
  }),
  [
    [1, 1],
    [0, UNBALANCED],
  ],
  { isCompiled: false },
);

add(
  'an exception with a monitor held',
  '(I)I',
  withTwoObjects((code) =>
    code.op('aload_1', 'monitorenter', 'iconst_1', 'iload_0', 'idiv', 'aload_1', 'monitorexit', 'ireturn'),
  ),
  [
    [1, 1],
    [0, UNBALANCED],
  ],
  { isCompiled: false },
);

add(
  'an exit from another monitor than the one entered',
  '(I)I',
  withTwoObjects((code) => {
    code.op('aload_1', 'monitorenter').label('start').op('aload_1', 'iload_0').jump('ifne', 'exit');
    code.op('pop', 'aload_2').label('exit').op('monitorexit').label('end').op('iload_0', 'ireturn');
    code.label('handler').op('aload_1', 'monitorexit').label('last').op('athrow');
    code.handler('start', 'end', 'handler').handler('handler', 'last', 'handler');
  }),
  [
    [1, 1],
    [0, UNBALANCED],
  ],
);

add(
  'an exception leaves a synchronized method',
  '(I)I',
  (code) => code.op('iconst_5', 'iload_0', 'idiv', 'ireturn'),
  [
    [1, 5],
    [0, 'ArithmeticException'],
  ],
  { flags: STATIC | Access.Synchronized },
);

add(
  'recursion is limited by the size of the stack alone',
  '(I)I',
  (code) => {
    code.op('iload_0').jump('ifeq', 'end').op('iload_0', 'iconst_1', 'isub');
    code.invoke('invokestatic', 'T', 'f', '(I)I').op('iconst_2', 'iadd', 'ireturn');
    code.label('end').op('iconst_0', 'ireturn');
  },
  [
    [20_000, 40_000],
    [-1, 'StackOverflowError'],
  ],
);

add(
  'array accesses that fail',
  '(II)I',
  (code) => {
    code.op('iload_0').type('anewarray', 'T').op('iload_1').ldc('text').op('aastore', 'iconst_0', 'ireturn');
  },
  [
    [-1, 0, 'NegativeArraySizeException'],
    [1, 1, 'ArrayIndexOutOfBoundsException'],
    [1, -1, 'ArrayIndexOutOfBoundsException'],
    [1, 0, 'ArrayStoreException'],
  ],
);

const returning = (writer, value) => writer.method(Access.Public, 'g', '()I', (code) => code.int(value).op('ireturn'));

add(
  'an interface call, a cast and a null receiver',
  '(I)I',
  (code) => {
    code.op('iload_0').tableswitch(0, ['A', 'B', 'C', 'T'], 'null');
    for (const name of 'ABCT') create(code.label(name), name).jump('goto', 'call');
    code
      .label('null')
      .op('aconst_null')
      .label('call')
      .invoke('invokestatic', 'T', 'call', `(${OBJECT})I`)
      .op('ireturn');
  },
  [
    [0, 1],
    [1, 2],
    [2, 1],
    [3, 'ClassCastException'],
    [4, 'NullPointerException'],
  ],
  {
    main: type('T').method(STATIC, 'call', `(${OBJECT})I`, (code) =>
      code.op('aload_0').type('checkcast', 'I').invoke('invokeinterface', 'I', 'g', '()I').op('ireturn'),
    ),
    classes: [
      anInterface('I').method(Access.Public | Access.Abstract, 'g', '()I'),
      returning(type('A', { interfaces: ['I'] }), 1),
      returning(type('B', { superName: 'A' }), 2),
      type('C', { superName: 'A' }),
    ],
  },
);
