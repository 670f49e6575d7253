import { langError } from '@tazza/loader';
import { run, SOURCE_OPTIONS } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { Handle, Runtime } from '../src/index.ts';
import { fromJava, toJava } from '../src/standalone/conversions.ts';
import { Access, blocking, ClassWriter, JavaException, StandaloneRuntime } from '../src/standalone/index.ts';
import { fakeVm, newObject } from './fake-vm.js';

const sums = () =>
  new ClassWriter('demo/Sums')
    .method(Access.Static, 'add', '(II)I', (code) => code.op('iload_0', 'iload_1', 'iadd', 'ireturn'))
    .method(Access.Static, 'add', '(FF)F', (code) => code.op('fload_0', 'fload_1', 'fadd', 'freturn'));

test("tasks overlap on the host's own clock, and a thread is used again once it is idle", async () => {
  const vm = await StandaloneRuntime.create();
  let release;
  const waiting = vm.run(function* () {
    return [vm.thread, yield new Promise((resolve) => (release = resolve))];
  });
  const other = await vm.run(function* () {
    yield* blocking(() => vm.threads.sleep(2));
    return vm.thread;
  });
  release('released');
  const [first, value] = await waiting;
  expect([first === vm.mainThread, other === first, value]).toEqual([true, false, 'released']);
  await vm.run(() => vm.collector.collectFully('test'));
  expect(vm.threads.all.size).toBe(2);
});

test('Node keeps running while a task waits, and ends after it', async () => {
  const script = `const { StandaloneRuntime } = await import('${new URL('../src/standalone/index.ts', import.meta.url)}');
    const vm = await StandaloneRuntime.create();
    console.log(await vm.run(function* () {
      return yield new Promise((resolve) => setTimeout(resolve, 200, 'woken').unref());
    }));`;
  const ended = await run(process.execPath, [...SOURCE_OPTIONS, '--input-type=module', '-e', script]);
  expect(ended).toMatchObject({ status: 0, stdout: 'woken\n' });
});

test('a Java exception rejects the promise, with its class, message and cause', async () => {
  const vm = await fakeVm();
  const error = await vm
    .run(function* () {
      throw langError('IllegalStateException', 'outer', langError('ArithmeticException', '/ by zero'));
    })
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(JavaException);
  expect(`${error}; ${error.cause}`).toBe(
    'java.lang.IllegalStateException: outer; java.lang.ArithmeticException: / by zero',
  );
});

test("an exception object of the program's own class keeps that name", async () => {
  const vm = await fakeVm(new ClassWriter('demo/Failure', { superName: 'java/lang/RuntimeException' }));
  const thrown = vm.run(function* () {
    const object = vm.objects.newInstance(vm.classes.boot('demo/Failure'));
    vm.objects.set(object, 'detailMessage', vm.strings.create('mine'));
    throw vm.throwables.wrap(object);
  });
  await expect(thrown).rejects.toMatchObject({ name: 'demo.Failure', className: 'demo/Failure', message: 'mine' });
});

test('a task that is waiting when the VM halts is rejected', async () => {
  const vm = await fakeVm();
  const parked = vm.run(() => blocking(() => vm.threads.park(Infinity)));
  await vm.scheduler.idle();
  vm.scheduler.halt(3);
  await expect(parked).rejects.toThrow('the VM has halted, with status 3');
});

test('classes come from bytes and from sources, and every made-up class verifies', async () => {
  const source = { find: (name) => (name === 'Found' ? { bytes: new ClassWriter(name).toBytes() } : undefined) };
  const vm = await StandaloneRuntime.create({ sources: [source] });
  expect(vm.define(sums().toBytes())).toBe('demo/Sums');
  const names = ['demo/Sums', 'Found', 'java/lang/String', 'java/lang/Thread', 'java/lang/NoSuchFieldError'];
  const types = names.map((name) => vm.classes.boot(name));
  for (const type of types) await vm.run(() => vm.initialize(type));
  expect(types.filter((type) => !type.isInitialized)).toEqual([]);
  expect(types.at(-1).isSubtypeOf(vm.classes.boot('java/lang/LinkageError'))).toBe(true);
});

test('without an engine, a call of bytecode says what is missing', async () => {
  const vm = await fakeVm(sums());
  await expect(vm.callStatic('demo.Sums', 'add(II)I', 1, 2)).rejects.toThrow('give it an engine');
});

test.each([
  ['[Z', [true, false]],
  ['[B', [-128, 127]],
  ['[C', [0, 65535]],
  ['[S', [-32768]],
  ['[J', [-(2n ** 63n), 5n]],
  ['[F', [0.5, NaN]],
  ['[[D', [[-0, 0.1], [], null]],
  ['[Ljava/lang/Object;', ['\u65e5\u672c', null]],
])('a value of type %s goes there and back', async (descriptor, value) => {
  const vm = await fakeVm();
  expect(fromJava(vm, descriptor, toJava(vm, descriptor, value, 'it'))).toEqual(value);
});

test('an array that holds itself is copied once, and any other object comes as a handle', async () => {
  const vm = await fakeVm();
  const object = newObject(vm);
  const array = toJava(vm, '[Ljava/lang/Object;', [null, object], 'it');
  vm.objects.setElement(array, 0, array);
  const copy = fromJava(vm, 'Ljava/lang/Object;', array);
  expect([copy[0] === copy, copy[1] instanceof Handle, copy[1].object]).toEqual([true, true, object.object]);
});

test('a wrong argument gets a TypeError that says what was expected', async () => {
  const vm = await fakeVm(sums());
  const { create } = StandaloneRuntime;
  for (const [call, message] of [
    [() => create([]), 'expected an object of options'],
    [() => create({ classes: sums() }), 'classes: expected an array'],
    [() => create({ classes: ['Sums.class'] }), 'expected a class file'],
    [() => create({ natives: {} }), 'natives: expected an array'],
    [() => create({ sources: ['lib.jar'] }), 'sources: expected an array of objects with find'],
    [() => create({ maxHeapSize: '64m' }), 'maxHeapSize: expected a number of bytes'],
    [() => create({ collector: 'zgc' }), 'collector: expected a definition, or one of epsilon'],
    [() => create({ createEngine: {} }), 'createEngine: expected a function'],
    [() => create({ eventLoop: 'virtual' }), 'eventLoop: expected an object'],
    [() => new Runtime(), 'memory: expected an object'],
    [() => vm.method('java/lang/Object'), 'expected the names of a class and a method'],
    [() => vm.strings.create(7), 'expected a string, not a value of type number'],
    [() => vm.newThread(7), 'name: expected a string'],
    [() => vm.run(vm.collector.collectFully('test')), 'expected a generator function'],
    [() => vm.run(() => 1), 'expected a function that returns a generator'],
    [() => vm.run(function* () {}, 'main'), 'thread: expected what newThread() gave'],
    [() => vm.callStatic('demo.Sums'), 'expected the names of a class and a method'],
    [() => vm.callStatic('demo.Sums', 'add', 1, 2), 'expected a name with its descriptor: add(II)I or add(FF)F'],
    [() => vm.callStatic('demo.Sums', 'add', 1), 'expected the arguments of add(II)I or add(FF)F, not 1'],
    [() => vm.callStatic('demo.Sums', 'add(II)I', 1, 2 ** 31), 'argument 2 of add(II)I: expected int, not 2147483648'],
    [() => toJava(vm, '[Z', [1], 'flags'), 'an element of flags: expected boolean, not 1'],
    [() => toJava(vm, 'Ljava/lang/Thread;', 'main', 'it'), 'expected java.lang.Thread, not a value of type string'],
  ]) {
    const error = { name: 'TypeError', message: expect.stringContaining(message) };
    await expect((async () => call())(), message).rejects.toMatchObject(error);
  }
  await expect(vm.callStatic('demo.Sums', 'sub')).rejects.toMatchObject({ name: 'java.lang.NoSuchMethodError' });
});
