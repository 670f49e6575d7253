import { Access, ClassWriter } from '@tazza/classfile';
import { ClassRecord, MethodRecord, selectMethod } from '@tazza/loader';
import { Globals, SAFEPOINT } from '@tazza/runtime';
import { StandaloneRuntime } from '@tazza/runtime/standalone';
import { add, load, ltU, ret, seq, Type, when } from '@tazza/wasm';
import { beforeAll, describe, expect, test } from 'vitest';
import * as semantics from '../src/index.ts';
import { build } from './build.js';

const { I32 } = Type;
const ABSTRACT = Access.Public | Access.Abstract;

let vm, host;
const typeOf = (name) => vm.classes.boot(name);
const create = (name) =>
  name[0] === '[' ? vm.objects.newArray(typeOf(name), 3) : vm.objects.newInstance(typeOf(name));
/** A function from as many ints as `body` takes, after its support, to an int. */
const ints = (body) => build({ params: Array(body.length - 1).fill(I32), result: I32 }, body, { vm, host });

beforeAll(async () => {
  const classes = [
    new ClassWriter('Pet', { accessFlags: ABSTRACT | Access.Interface }).method(ABSTRACT, 'play', '()V'),
    new ClassWriter('Animal'),
    new ClassWriter('Cat', { superName: 'Animal', interfaces: ['Pet'] }).method(
      Access.Public | Access.Native,
      'play',
      '()V',
    ),
  ];
  vm = await StandaloneRuntime.create({ classes });
  host = {
    allocate: (size) => vm.collector.tryAllocate(size),
    barrier: (a, b) => vm.heap.barrierSlowPath(a, b),
    assignHash: (object) => vm.objects.identityHash(object),
  };
  host.isSecondary = ints((_, type, target) => semantics.searchSecondaries(type, target));
  host.ownsMonitor = ints((_, object) => seq(semantics.unlessOwned(object, ret(0)), 1));
});

describe('JVMS 6.5, instanceof', () => {
  test.each([
    ['Cat', 'Cat', 1],
    ['Cat', 'Animal', 1],
    ['Animal', 'Cat', 0],
    ['Cat', 'Pet', 1],
    ['Animal', 'Pet', 0],
    ['[LCat;', '[LPet;', 1],
    ['[LAnimal;', '[LCat;', 0],
    ['[I', 'java/lang/Cloneable', 1],
    ['[I', '[Ljava/lang/Object;', 0],
  ])('%s, %s', (name, targetName, answer) => {
    const target = typeOf(targetName);
    const known = target.word(ClassRecord.checkOffset);
    const forms = [
      ints((_, object, type) => semantics.isInstance(object, type, 0)),
      ints((support, object, type) => semantics.isInstance(object, type, 0, support, known)),
    ];
    for (const isInstance of forms)
      expect([isInstance(create(name), target.address), isInstance(0, target.address)]).toEqual([answer, 0]);
  });
});

test('an array takes null, and instances of its component', () => {
  const canStore = ints((_, array, value) => semantics.canStore(array, value));
  expect([0, create('Cat'), create('Animal')].map((value) => canStore(create('[LPet;'), value))).toEqual([1, 1, 0]);
});

test('bastore keeps one bit for a boolean', () => {
  const narrow = ints((_, array, value) => semantics.narrowForArray(array, value, typeOf('[Z').address));
  expect([narrow(create('[Z'), 3), narrow(create('[B'), 3)]).toEqual([1, 3]);
});

test('null has no class and no length', () => {
  expect(ints((_, object) => add(semantics.classOf(object), semantics.lengthOf(object)))(0)).toBe(0);
});

test('a class and its mirror lead to each other', () => {
  const { address, mirror } = typeOf('Cat');
  expect(ints((_, type) => semantics.mirrorOf(type))(address) >>> 0).toBe(mirror);
  expect(ints((_, object) => semantics.classOfMirror(object))(mirror)).toBe(address);
});

test('the runtime reads an array that generated code has made and stored to', () => {
  const type = typeOf('[LCat;');
  const allocate = ints((support, length) =>
    seq(
      when(semantics.isTooLongToInline(length), ret(0)),
      semantics.newArray(support, type.address, 2, length, (size) => semantics.refill(support, size, ret(0))),
    ),
  );
  const put = ints((support, array, index, value) =>
    seq(semantics.storeReference(support, array, semantics.elements(array, index, 2), value), 0),
  );
  const [array, cat] = [allocate(3) >>> 0, create('Cat')];
  put(array, 1, cat);
  expect([vm.objects.classOf(array), vm.objects.elements(array)]).toEqual([type, [0, cat, 0]]);
  expect([allocate(-1), allocate(2 ** 26)]).toEqual([0, 0]);
});

test('an interface method is in the IMT once the class has selected it', () => {
  const [cat, resolved] = [typeOf('Cat'), vm.method('Pet', 'play')];
  const lookUp = ints((_, type, method) =>
    semantics.lookUpImt(load(add(type, load(method, MethodRecord.imtOffset))), method),
  );
  expect(lookUp(cat.address, resolved.address)).toBe(0);
  selectMethod(cat, resolved);
  expect(lookUp(cat.address, resolved.address)).toBe(vm.method('Cat', 'play').address);
});

test('a monitor is held until it has been left as often as entered', async () => {
  const enter = ints((support, object) => seq(semantics.enterMonitor(object, ret(0), support), 1));
  const exit = ints((_, object) =>
    seq(
      semantics.exitMonitor(() => ret(-1)),
      semantics.isLastMonitor(object),
    ),
  );
  const cat = create('Cat');
  // Only the running thread has its lock stack in the globals.
  const on = (thread, work) =>
    vm.run(function* () {
      yield SAFEPOINT;
      vm.monitors.enter(create('Animal'));
      return work(() => vm.monitors.holds(thread, cat));
    }, thread);
  const steps = await on(vm.newThread(), (holds) => [
    enter(cat),
    enter(cat),
    exit(cat),
    holds(),
    exit(cat),
    holds(),
    enter(cat),
  ]);
  expect(steps).toEqual([1, 1, 1, true, 0, false, 1]);
  expect(await on(vm.mainThread, () => enter(cat))).toBe(0);
});

test('generated code and the runtime agree on an identity hash, whichever gave it', () => {
  for (const hashOf of [ints((_, object) => semantics.identityHash(object)), ints(semantics.usualIdentityHash)]) {
    const [first, second] = [create('Cat'), create('Cat')];
    const hashes = [hashOf(first), vm.objects.identityHash(second)];
    expect([vm.objects.identityHash(first), hashOf(second)]).toEqual(hashes);
    expect(new Set([0, ...hashes]).size).toBe(3);
  }
});

test.each([
  [0, 3, 0],
  [3, 0, 0],
  [1, 3, 1],
  [-1, 1, 1],
  [2 ** 31 - 1, 2 ** 31 - 1, 1],
])('from %i, %i elements of 3', (offset, count, answer) => {
  const isOutside = ints((_, array, from, length) => semantics.isOutside(array, from, length));
  expect([isOutside(create('[B'), offset, count), isOutside(0, offset, count)]).toEqual([answer, 1]);
});

describe('a helper on a run', () => {
  const [TOO_LONG, IN_PIECES] = [-1, -2];
  /** It finds what it looks for at `at`, if that is among the `count` elements, and pays for them. */
  const search = (result) => ({
    name: 'search',
    params: [I32, I32],
    result: I32,
    run: { count: 0, piece: 64, strides: () => [], result },
    body: (_, count, at) => [semantics.spendOnBytes(count), when(ltU(at, count), ret(at)), count],
  });
  const calling = (helper, inPieces) =>
    ints((support, count, at) =>
      semantics.callOnRun({ ...support, tooLong: ret(TOO_LONG), inPieces }, helper, count, at),
    );

  test('takes one piece at once, and pays fuel', () => {
    const fuel = vm.memory.i32[Globals.fuel >>> 2];
    expect(calling(search())(64, 5)).toBe(5);
    expect(fuel - vm.memory.i32[Globals.fuel >>> 2]).toBe(4);
  });

  test('leaves a longer run, unless it is a search that ends in the first piece', () => {
    expect(calling(search())(65, 5)).toBe(TOO_LONG);
    expect([5, 64].map((at) => calling(search('index'))(65, at))).toEqual([5, TOO_LONG]);
    expect(calling(search(), () => IN_PIECES)(65, 5)).toBe(IN_PIECES);
  });
});
