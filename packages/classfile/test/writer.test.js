import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hotspot, newFolder } from '@tazza/testkit';
import { expect, it } from 'vitest';
import { Access, ClassWriter, disassembleMethod, parseClass, ReferenceKind } from '../src/index.ts';

const MAIN = Access.Public | Access.Static;
const method = (descriptor, body) =>
  parseClass(new ClassWriter('A').method(MAIN, 'm', descriptor, body).toBytes()).methods[0];

it('writes a class that HotSpot verifies and runs', async () => {
  const print = (code, descriptor, push) => {
    push(code.field('getstatic', 'java/lang/System', 'out', 'Ljava/io/PrintStream;'));
    code.invoke('invokevirtual', 'java/io/PrintStream', 'println', `(${descriptor})V`);
  };
  const bootstrap = {
    kind: ReferenceKind.InvokeStatic,
    owner: 'java/lang/invoke/StringConcatFactory',
    name: 'makeConcatWithConstants',
    descriptor:
      '(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/String;' +
      '[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;',
  };
  const writer = new ClassWriter('Main', { version: 55 })
    .field(Access.Static | Access.Final, 'LIMIT', 'J', { constantValue: -(1n << 40n) })
    .method(MAIN, 'pick', '(I)I', (code) => {
      code.op('iload_0').tableswitch(1, ['one', 'divide'], 'other');
      code.label('one').frame(['int']).int(100_000).op('ireturn');
      code.label('divide').frame(['int']).op('iload_0', 'iconst_0', 'idiv', 'ireturn');
      code
        .label('other')
        .frame(['int'])
        .op('iload_0')
        .lookupswitch([[-5, 'one']], 'wide');
      code
        .label('wide')
        .frame(['int'])
        .int(-300)
        .local('istore', 400)
        .iinc(400, 1000)
        .local('iload', 400)
        .op('ireturn');
      code.label('caught').frame([], ['java/lang/Exception']).int(-1).op('ireturn');
      code.handler('divide', 'other', 'caught', 'java/lang/ArithmeticException');
    })
    .method(MAIN, 'main', '([Ljava/lang/String;)V', (code) => {
      for (const key of [1, 2, -5, 9])
        print(code, 'I', () => code.int(key).invoke('invokestatic', 'Main', 'pick', '(I)I'));
      print(code, 'J', () => code.field('getstatic', 'Main', 'LIMIT', 'J'));
      const site = { name: 'join', descriptor: '(D)Ljava/lang/String;', bootstrap, args: ['<\u0001>'] };
      print(code, 'Ljava/lang/String;', () => code.ldc({ double: 0.25 }).invokedynamic(site));
      code.op('return');
    });
  const folder = newFolder();
  writeFileSync(join(folder, 'Main.class'), writer.toBytes());
  const { stdout } = await hotspot(['-Xint', '-cp', folder, 'Main']);
  expect(stdout.trim().split(/\s+/)).toEqual(['100000', '-1', '100000', '700', '-1099511627776', '<0.25>']);
});

it('computes the limits, and the disassembler shows the code', () => {
  const written = method('(J)J', (code) => code.op('lload_0').ldc(3n).op('dup2', 'lstore_2', 'lmul', 'lreturn'));
  expect(disassembleMethod(written)).toBe(`public static m(J)J
  stack 6, locals 4
     0: lload_0
     1: ldc2_w 3L
     4: dup2
     5: lstore_2
     6: lmul
     7: lreturn
`);
});

it('shares equal constants, and gives a long two slots', () => {
  const { pool } = new ClassWriter('A');
  expect([1n, 1n, { float: 0 }, { float: -0 }, 0].map((value) => pool.constant(value))).toEqual([1, 1, 3, 4, 5]);
});

it('refuses what does not fit', () => {
  expect(() => method('()V', (code) => code.jump('goto', 'nowhere'))).toThrow('never placed');
  const far = (code) =>
    code
      .jump('goto', 'far')
      .raw(...Array(40_000).fill(0))
      .label('far');
  expect(() => method('()V', far)).toThrow(RangeError);
});
