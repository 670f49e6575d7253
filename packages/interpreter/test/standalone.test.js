import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInCollectors } from '@tazza/heap-gc';
import { MockVm } from '@tazza/heap-gc/testing';
import { compile } from '@tazza/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { generateInterpreter, Interpreter } from '../src/index.ts';
import { createInterpreter, JavaException, langError, libraryClass } from '../src/standalone.ts';

const SOURCE = `class Demo {
  static int primes(int limit) {
    boolean[] composite = new boolean[limit];
    int count = 0;
    for (int i = 2; i < limit; i++) {
      if (composite[i]) continue;
      count++;
      for (int j = 2 * i; j < limit; j += i) composite[j] = true;
    }
    return count;
  }

  static long[] factorials(int count) {
    long[] all = new long[count];
    for (int i = 0; i < count; i++) all[i] = i == 0 ? 1 : i * all[i - 1];
    return all;
  }

  Demo next;

  static int garbage(int count) {
    Demo kept = null;
    for (int i = 0; i < count; i++) {
      Demo one = new Demo();
      if (i % 1000 == 0) { one.next = kept; kept = one; }
    }
    int length = 0;
    for (; kept != null; kept = kept.next) length++;
    return length;
  }

  static int divide(int a, int b) { return a / b; }
  static int recurse(int depth) { return recurse(depth + 1) + 1; }
  static int element(int index) { return (new int[2])[index]; }
  static Object cast(Object value) { return (Demo) value; }
  static Object lambda() { return (Runnable) () -> {}; }
  static void print() { System.out.println(); }

  static native int twice(int value);
  static int quadruple(int value) {
    try {
      return twice(twice(value));
    } catch (IllegalArgumentException e) {
      return -1;
    }
  }
}`;

describe("javac's classes, with no JDK", () => {
  let vm;
  beforeAll(async () => {
    const classes = [readFileSync(join(await compile({ 'Demo.java': SOURCE }), 'Demo.class'))];
    const twice = (_, value) => {
      if (value < 0) throw langError('IllegalArgumentException');
      return 2 * value;
    };
    const natives = [libraryClass('Demo', { 'static twice(I)I': { throws: twice } })];
    vm = await createInterpreter({ classes, natives, maxHeapSize: 2 ** 22 });
  });

  test('compute, allocate and call JavaScript', async () => {
    expect(await vm.callStatic('Demo', 'primes', 10_000)).toBe(1229);
    expect((await vm.callStatic('Demo', 'factorials', 21)).at(-1)).toBe(2432902008176640000n);
    expect(await vm.callStatic('Demo', 'garbage', 500_000)).toBe(500);
    expect(await vm.callStatic('Demo', 'quadruple', 5)).toBe(20);
    expect(await vm.callStatic('Demo', 'quadruple', -5)).toBe(-1);
  });

  test.each([
    ['divide', [1, 0], 'ArithmeticException', '/ by zero'],
    ['recurse', [0], 'StackOverflowError', ''],
    ['element', [2], 'ArrayIndexOutOfBoundsException', 'Index 2 out of bounds for length 2'],
    ['cast', ['text'], 'ClassCastException', 'class java.lang.String cannot be cast to class Demo'],
    ['lambda', [], 'BootstrapMethodError', "invokedynamic needs the JDK's class library"],
    ['print', [], 'NoClassDefFoundError', 'java/lang/System'],
  ])('%s throws', async (method, args, name, message) => {
    const error = await vm.callStatic('Demo', method, ...args).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(JavaException);
    expect(error).toMatchObject({ name: `java.lang.${name}`, message: expect.stringContaining(message) });
  });

  test('an Interpreter says what it expects', () => {
    expect(() => new Interpreter({}, { profiles: false })).toThrow(/expects the Runtime/);
    expect(() => new Interpreter(vm)).toThrow(/expects options/);
  });
});

test('the module can be generated for any heap', async () => {
  const { heap } = new MockVm(await builtInCollectors.serial());
  const bytes = generateInterpreter({ heap: heap.fastPaths, isShared: false, profiles: true });
  expect(WebAssembly.Module.exports(new WebAssembly.Module(bytes))[0].name).toBe('interpret');
  expect(() => generateInterpreter({ heap })).toThrow(TypeError);
});

test.each([[null], ['Demo.class'], [[]], [new Uint8Array(4)], [{ classes: new Uint8Array(4) }]])(
  'createInterpreter refuses %j',
  async (options) => {
    await expect(createInterpreter(options)).rejects.toMatchObject({
      name: 'TypeError',
      message: expect.stringMatching(/expect/),
    });
  },
);
