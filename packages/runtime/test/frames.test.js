import { Access, ClassWriter } from '@tazza/classfile';
import { expect, test } from 'vitest';
import { FrameTypes, SlotType } from '../src/index.ts';
import { fakeVm } from './fake-vm.js';

const { None, I, J, A } = SlotType;

async function methodOf(descriptor, write) {
  const vm = await fakeVm(new ClassWriter('Sample', { version: 49 }).method(Access.Static, 'run', descriptor, write));
  return { vm, method: vm.method('Sample', 'run') };
}

test('a slot is a reference only if it is one on every path', async () => {
  const { method } = await methodOf('(Ljava/lang/Object;IJ)V', (code) => {
    code.op('iload_1').jump('ifeq', 'join').op('aload_0', 'astore_1', 'aload_0', 'astore_3');
    code.label('join').op('aload_0', 'pop', 'return');
  });
  const types = new FrameTypes(method);
  expect(types.at(0)).toEqual([[A, I, J, None]]);
  expect(types.at(7)).toEqual([[A, A, J, None, A]]);
  expect(types.at(9)).toEqual([[A, None, None, None, A]]);
});

test('a handler sees the variables that hold throughout its range', async () => {
  const { method } = await methodOf('(Ljava/lang/Object;Ljava/lang/Object;)V', (code) => {
    code.label('from').op('iconst_0', 'istore_1', 'nop').label('to').op('return');
    code.label('catch').op('athrow').handler('from', 'to', 'catch');
  });
  expect(new FrameTypes(method).at(4)).toEqual([[A, None, A]]);
});

test('a subroutine has a state for each caller', async () => {
  const { method } = await methodOf('(Ljava/lang/Object;)V', (code) => {
    code.jump('jsr', 'finally').op('iconst_0', 'istore_0').jump('jsr', 'finally').op('return');
    code.label('finally').op('astore_1', 'nop').local('ret', 1);
  });
  expect(new FrameTypes(method).at(10)).toEqual([
    [A, -3],
    [I, -8],
  ]);
});

test('a stack grows to its limit, and keeps its frames when it moves', async () => {
  const { vm, method } = await methodOf('(I)V', (code) => code.op('return'));
  const { stack } = vm.threads.create(100_000);
  const values = () => Array.from(stack.frames(), ({ fp }) => vm.memory.i32[fp >>> 2]).reverse();
  const push = (value) => vm.tasks.pushFrame(stack, method, [value], 0);
  [0, 1, 2].forEach(push);

  let depth = 3;
  expect(() => {
    for (; ; depth++) push(depth);
  }).toThrow(expect.objectContaining({ className: 'java/lang/StackOverflowError' }));
  // Each call takes a slot and two frame records.
  expect(depth * 36).toBeGreaterThan(98_000);
  expect(depth * 36).toBeLessThan(100_000);
  expect(values()).toEqual(Array.from({ length: depth }, (_, i) => i));
});
