// Each optimization shows in the code's exits, its size or what it allocates, and gives way when its guess fails.
import { Access } from '@tazza/classfile';
import { Globals } from '@tazza/runtime';
import { describe, expect, test } from 'vitest';
import { create, STATIC, type } from '../../interpreter/test/fake-vm.js';
import { compilingVm, repeat, TIERS } from './fake-vm.js';
import { AIOOBE, both, main, returning, summing, warm } from './warm.js';

test('a small callee is inlined, and its frame is rebuilt when it fails', async () => {
  const classes = [
    main('(I)I', (code) =>
      code.op('iconst_1', 'iload_0').invoke('invokestatic', 'T', 'g', '(I)I').op('iadd', 'ireturn'),
    ).method(STATIC, 'g', '(I)I', (code) => {
      code.iinc(0, 0).op('iconst_1').newarray('I').op('dup', 'iconst_0', 'iconst_5', 'iastore');
      code.op('iload_0', 'iaload', 'ireturn');
    }),
  ];
  const [on, off] = await both('inline', classes, [0]);
  expect([on.exits('call'), off.exits('call')]).toEqual([0, 1]);
  expect(on.sites.map(({ frame }) => `${frame.method.name} in ${frame.caller?.method.name}`)).toContain('g in f');
  expect(await on.callEach('T.f', [[0], [1]])).toEqual([6, AIOOBE]);
});

describe('a virtual call', () => {
  const classes = [
    main(
      '(I)I',
      (code) => code.field('getstatic', 'T', 'receiver', 'LA;').invoke('invokevirtual', 'A', 'g', '()I').op('ireturn'),
      { statics: { receiver: 'LA;' } },
    ).method(STATIC, '<clinit>', '()V', (code) =>
      create(code, 'A').field('putstatic', 'T', 'receiver', 'LA;').op('return'),
    ),
    type('Switch').method(STATIC, 'toB', '()I', (code) =>
      create(code, 'B').field('putstatic', 'T', 'receiver', 'LA;').op('iconst_0', 'ireturn'),
    ),
    returning(type('A'), 1),
    returning(type('B', { superName: 'A' }), 2),
  ];

  test('is bound by the class hierarchy, until a class overrides the method', async () => {
    const vm = await warm(classes, [0]);
    expect(vm.exits('call')).toBe(0);
    expect(vm.code.assumptions.notOverridden.map(({ method }) => method.key)).toEqual(['A.g()I']);
    await vm.call('Switch.toB');
    expect(vm.invalidated).toEqual(['f: B overrides a method']);
    expect(await vm.call('T.f', 0)).toBe(2);
  });

  test.each([
    [{ classHierarchy: false }, 0],
    [{ classHierarchy: false, typeProfile: false }, 1],
  ])('with %j it is left with %i calls', async (optimizations, calls) => {
    const vm = await warm(classes, [0], { optimizations });
    expect([vm.exits('call'), vm.code.assumptions.notOverridden]).toEqual([calls, []]);
  });

  test('is bound by its profile, until another class comes', async () => {
    const vm = await compilingVm(classes);
    vm.runtime.classes.boot('B');
    await vm.callEach('T.f', repeat(150, [[0]]));
    const { sites, assumptions } = vm.compiled.find(({ method }) => method.name === 'f');
    expect([...sites.values()].map(({ cause }) => cause)).toEqual(['failed guard']);
    expect(assumptions.notOverridden).toEqual([]);
    await vm.call('Switch.toB');
    expect(await vm.callEach('T.f', repeat(5, [[0]]))).toEqual([2, 2, 2, 2, 2]);
    expect(vm.invalidated).toEqual(['f: a new path was taken']);
  });
});

test('a branch that was never taken is left out, until it is', async () => {
  const classes = [
    main('(I)I', (code) => {
      code.op('iload_0').jump('ifeq', 'usual').op('iload_0', 'dup', 'imul', 'iload_0', 'iadd', 'ireturn');
      code.label('usual').op('iconst_m1', 'ireturn');
    }),
  ];
  const [on, off] = await both('pruneBranches', classes, [0]);
  expect([on.exits('failed guard'), off.exits('failed guard')]).toEqual([1, 0]);
  expect(await on.callEach('T.f', repeat(300, [[3], [0]]))).toEqual(repeat(300, [12, -1]));
  expect(on.invalidated).toEqual(['f: a new path was taken']);
  expect(on.compiled.at(-1).sites.size).toBe(0);
});

describe.each([
  ['the bounds check of a counted loop', 'rangeCheckElimination', 'iload_2', [11, 0], AIOOBE],
  ['an invariant bounds check', 'loopInvariantCodeMotion', 'iload_1', [0, -(2 ** 27)], 0],
])('%s', (_, name, index, failing, result) => {
  const classes = [summing((code) => code.op(index, 'iaload'))];

  test('leaves the loop', async () => {
    const [on, off] = await both(name, classes, [3, 0]);
    expect([on.exits('hoisted guard'), on.exits('failed guard')]).toEqual([1, 0]);
    expect([off.exits('hoisted guard'), off.exits('failed guard')]).toEqual([0, 1]);
    expect(await on.callEach('T.f', [[10, 9]])).toEqual([70]);
    expect(on.invalidated).toEqual([]);
  });

  test('goes back into it once it has failed', async () => {
    const vm = await warm(classes, [3, 0]);
    expect(await vm.callEach('T.f', repeat(150, [failing, [2, 1]]))).toEqual(repeat(150, [result, 14]));
    expect(vm.invalidated).toEqual(['f: hoisted guard']);
    expect(vm.compiled.filter(({ loopBci }) => loopBci === undefined)).toHaveLength(2);
  });
});

test.each([true, false])('a long counted loop gives up its slice; strip mining: %s', async (stripMining) => {
  const squares = summing((code) => code.op('pop', 'iload_2', 'iload_2', 'imul'));
  const vm = await warm([squares], [3, 0], { sliceFuel: 20_000, optimizations: { stripMining } });
  for (const count of [-5, 0, 1, 1_000_003]) {
    const n = BigInt(Math.max(count, 1));
    expect(await vm.call('T.f', count, 0)).toBe(Number(BigInt.asIntN(32, ((n - 1n) * n * (2n * n - 1n)) / 6n)));
  }
  expect(vm.runtime.unwinder.counts.get('end of slice')).toBeGreaterThan(10);
});

test('a counted loop that makes a call checks for the end of its slice, since a callee with no calls has none', async () => {
  const writer = summing((code) => code.op('pop').invoke('invokestatic', 'T', 'g', '()I'));
  writer.method(STATIC, 'g', '()I', (code) => code.op('iconst_1', 'ireturn'));
  const vm = await warm([writer], [3, 0], { optimizations: { inline: false } });
  expect(vm.exits('end of slice')).toBe(1);
});

test('a load from far inside an object stays behind its null check', async () => {
  const fields = Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`x${index}`, 'LBig;']));
  const big = type('Big', { fields, statics: { instance: 'LBig;' } });
  // Through null, this field would be read from one of the VM's own words.
  const { runtime } = await compilingVm([big]);
  const { name } = runtime.classes.boot('Big').fields.find(({ offset }) => offset === Globals.hashSeed);
  big.method(STATIC, '<clinit>', '()V', (code) => {
    create(code, 'Big').op('dup', 'dup').field('putfield', 'Big', name, 'LBig;');
    code.field('putstatic', 'Big', 'instance', 'LBig;').op('return');
  });
  const writer = summing((code) => {
    code.op('pop').field('getstatic', 'Big', 'instance', 'LBig;').field('getfield', 'Big', name, 'LBig;');
    return code.field('getfield', 'Big', name, 'LBig;').type('instanceof', 'Big');
  });
  const vm = await warm([writer, big], [3, 0]);
  vm.runtime.memory.i32[Globals.hashSeed >>> 2] = -(2 ** 20);
  vm.runtime.objects.setStatic(vm.runtime.classes.boot('Big'), 'instance', 0);
  expect(await vm.callEach('T.f', repeat(300, [[0, 0]]))).toEqual(repeat(300, [0]));
});

test('objects that do not escape are not allocated, and are rebuilt if the code deoptimizes', async () => {
  const body = (code) => {
    create(create(code, 'T').op('astore_1'), 'T').op('astore_2');
    code.op('aload_1', 'aload_2').field('putfield', 'T', 'inner', 'LT;');
    code
      .op('aload_2', 'iload_0', 'i2l')
      .ldc(2n ** 40n)
      .op('ladd')
      .field('putfield', 'T', 'x', 'J');
    code.op('iload_0').jump('ifeq', 'end').op('aload_2', 'lconst_1').field('putfield', 'T', 'y', 'J');
    code.label('end').op('aload_1').field('getfield', 'T', 'inner', 'LT;').field('getfield', 'T', 'y', 'J');
    code.op('aload_2').field('getfield', 'T', 'x', 'J').op('ladd', 'lreturn');
  };
  const classes = [main('(I)J', body, { fields: { inner: 'LT;', x: 'J', y: 'J' } })];
  const [on, off] = await both('eliminateAllocations', classes, [0]);
  expect(on.exits('collection')).toBe(0);
  expect(off.exits('collection')).toBeGreaterThan(0);
  expect(on.sites.map(({ objects }) => objects.length)).toEqual([2]);
  expect(await on.callEach('T.f', [[0], [5]])).toEqual([2n ** 40n, 2n ** 40n + 6n]);
});

test.each([
  ['constants', (code) => code.int(6).int(7).op('imul', 'iload_0', 'iload_0', 'isub', 'pop'), 0, 42],
  ['a static final field', (code) => code.field('getstatic', 'T', 'fixed', 'I').op('iconst_1', 'iadd'), 0, 10],
  ['a repeated expression', (code) => code.op('iload_0', 'dup', 'imul', 'iload_0', 'dup', 'imul', 'iadd'), 2, 18],
  [
    'a repeated load',
    (code) => code.field('getstatic', 'T', 'x', 'I').field('getstatic', 'T', 'x', 'I').op('ior'),
    2,
    0,
  ],
  [
    'a load after a store',
    (code) => code.op('iload_0').field('putstatic', 'T', 'x', 'I').field('getstatic', 'T', 'x', 'I'),
    1,
    3,
  ],
  ['the length of a new array', (code) => code.int(4).newarray('I').op('arraylength'), 0, 4],
  ['a cast of a new object', (code) => create(code, 'T').type('checkcast', 'T').type('instanceof', 'T'), 0, 1],
])('%s: what is known is not computed', async (_, body, nodeCount, result) => {
  const writer = main('(I)I', (code) => body(code).op('ireturn'), { statics: { x: 'I' } });
  const vm = await warm([writer.field(STATIC | Access.Final, 'fixed', 'I', { constantValue: 9 })], [3]);
  expect(vm.code.nodeCount).toBe(nodeCount);
  expect(await vm.call('T.f', 3)).toBe(result);
});

test.each([
  ['valueNumbering', (code) => code.op('iload_0', 'dup', 'imul', 'iload_0', 'dup', 'imul', 'iadd'), 18],
  ['foldFields', (code) => code.field('getstatic', 'T', 'fixed', 'I').op('iconst_1', 'iadd'), 10],
])('without %s there is more to compute', async (name, body, result) => {
  const writer = main('(I)I', (code) => body(code).op('ireturn'));
  const [on, off] = await both(name, [writer.field(STATIC | Access.Final, 'fixed', 'I', { constantValue: 9 })], [3]);
  expect(off.code.nodeCount).toBeGreaterThan(on.code.nodeCount);
  expect(await off.call('T.f', 3)).toBe(result);
});

test('a value is loaded again after a store that may have changed it', async () => {
  const writer = summing((code) => {
    code.op('dup', 'iconst_0', 'iaload', 'swap', 'dup', 'iload_1', 'iload_2', 'iastore');
    return code.op('iconst_0', 'iaload', 'iadd');
  });
  const vm = await warm([writer], [2, 5]);
  expect(
    await vm.callEach('T.f', [
      [2, 5],
      [2, 0],
    ]),
  ).toEqual([7 + 7 + 7 + 7, 7 + 0 + 0 + 1]);
});

test('a short array that does not escape is not allocated, and is rebuilt if the code deoptimizes', async () => {
  const body = (code) => {
    code.op('iconst_2').newarray('I').op('dup', 'astore_1', 'iconst_1', 'iconst_5', 'iastore');
    code.op('iload_0').jump('ifeq', 'usual').op('aload_1', 'iload_0', 'iaload', 'ireturn');
    code.label('usual').op('aload_1', 'iconst_0', 'iaload', 'ireturn');
  };
  const [on, off] = await both('eliminateAllocations', [main('(I)I', body)], [0]);
  expect([on.exits('collection'), off.exits('collection')]).toEqual([0, 1]);
  expect(await on.callEach('T.f', [[0], [1], [2]])).toEqual([0, 5, AIOOBE]);
});

test.each([
  ['a sum', (code) => code.op('iload_2', 'iload_1', 'iadd', 'iconst_1', 'iadd'), [4, 5], [4, 6]],
  ['a difference', (code) => code.op('iload_1', 'iload_2', 'isub'), [4, 3], [5, 3]],
  ['a multiple', (code) => code.op('iload_2', 'iconst_3', 'imul'), [4, 0], [5, 0]],
])('the bounds check of %s leaves its loop, and is exact', async (_, index, last, beyond) => {
  const vm = await warm([summing((code) => index(code).op('iaload'))], last);
  expect([vm.exits('failed guard'), vm.invalidated]).toEqual([0, []]);
  expect(await vm.callEach('T.f', [last, beyond])).toEqual([28, AIOOBE]);
});

describe('a simple loop over an array', () => {
  // `array[i + k] = array[i] + 1`, on a new array of 64 zeros. It returns the last that was stored.
  const body = (code) => {
    code.int(64).newarray('I').op('astore_3', 'iconst_0', 'istore_2');
    code.label('top').op('iload_2', 'iload_0').jump('if_icmpge', 'end');
    code.op('aload_3', 'iload_2', 'iload_1', 'iadd', 'aload_3', 'iload_2', 'iaload', 'iconst_1', 'iadd', 'iastore');
    code.iinc(2, 1).jump('goto', 'top').label('end');
    code.op('aload_3', 'iload_2', 'iload_1', 'iadd', 'iconst_1', 'isub', 'iaload', 'ireturn');
  };
  const classes = [main('(II)I', body)];

  test('gets vector code', async () => {
    const [on, off] = await both('vectorizeLoops', classes, [40, 8]);
    expect(on.code.nodeCount - off.code.nodeCount).toBe(2);
    expect(
      await on.callEach('T.f', [
        [40, 8],
        [43, 4],
        [3, 8],
      ]),
    ).toEqual([5, 11, 1]);
  });

  test('does not use it when an iteration reads what a near one wrote', async () => {
    const vm = await warm(classes, [40, 8]);
    expect(
      await vm.callEach('T.f', [
        [40, 1],
        [40, 2],
        [40, 3],
      ]),
    ).toEqual([40, 20, 14]);
    expect(vm.invalidated).toEqual([]);
  });
});

test('without the quick tier the first code is optimized', async () => {
  const options = { threshold: TIERS.quick, optimizations: { quickTier: false } };
  expect((await warm([summing((code) => code.op('iload_2', 'iaload'))], [3, 0], options)).code.isQuick).toBe(false);
});

test('methods that get hot together share a module', async () => {
  const writer = main('(I)I', (code) => code.invoke('invokestatic', 'T', 'g', '()I').op('ireturn'));
  writer.method(STATIC, 'g', '()I', (code) => code.op('iconst_1', 'ireturn'));
  const [on, off] = await Promise.all(
    [true, false].map((batches) => warm([writer], [0], { optimizations: { batches, inline: false } })),
  );
  expect([on.modules.length, off.modules.length]).toEqual([1, 2]);
});

test('a long loop is entered while it runs', async () => {
  const classes = [summing((code) => code.op('iload_1', 'iaload'))];
  for (const onStackReplacement of [true, false]) {
    const vm = await compilingVm(classes, { optimizations: { onStackReplacement } });
    expect(await vm.call('T.f', 100_000, 0)).toBe(700_000);
    expect(vm.compiled.map(({ loopBci }) => loopBci)).toEqual(onStackReplacement ? [4] : []);
  }
});

test('quick code gives way to optimized code once it is hot', async () => {
  const vm = await warm([summing((code) => code.op('iload_2', 'iaload'))], [3, 0], { threshold: TIERS.quick });
  expect([vm.code.isQuick, vm.exits('hoisted guard')]).toEqual([true, 0]);
  expect(await vm.callEach('T.f', repeat(2000, [[10, 0]]))).toEqual(repeat(2000, [70]));
  expect(vm.invalidated).toEqual(['f: it is hot']);
  expect(vm.compiled.at(-1).isQuick).toBe(false);
});

test('a handler that has been used catches without unwinding', async () => {
  const failure = 'java/lang/Throwable';
  const writer = main('(I)I', (code) => {
    code.label('start').invoke('invokestatic', 'T', 'g', '()I').label('end').op('ireturn');
    code.label('handler').op('pop', 'iload_0', 'ireturn').handler('start', 'end', 'handler', failure);
  }).method(STATIC, 'g', '()I', (code) => create(code, failure).op('athrow'));
  for (const vm of await both('inline', [writer], [1])) {
    const { counts } = vm.runtime.unwinder;
    counts.clear();
    expect(await vm.callEach('T.f', [[4], [5]])).toEqual([4, 5]);
    expect(counts).toEqual(new Map());
  }
});

test('a monitor that is held over no call is entered only if the code leaves', async () => {
  const body = (code) => {
    create(code, 'T').op('dup', 'astore_1', 'monitorenter');
    code.label('start').op('iload_0').jump('ifeq', 'usual').iinc(0, 10);
    code.label('usual').op('aload_1', 'monitorexit').label('end').op('iload_0', 'ireturn');
    code.label('any').op('aload_1', 'monitorexit').label('after').op('athrow');
    code.handler('start', 'end', 'any').handler('any', 'after', 'any');
  };
  const [on, off] = await both('eliminateLocks', [main('(I)I', body)], [0]);
  expect([on.exits('collection'), off.exits('collection')]).toEqual([0, 1]);
  expect(on.sites.map(({ locks }) => locks?.size)).toEqual([1]);
  expect(await on.callEach('T.f', [[0], [5]])).toEqual([0, 15]);
  expect(on.heldMonitors).toBe(0);
});

test('a short loop with a known count is unrolled, and can be left in any iteration', async () => {
  const body = (code) => {
    code.op('iconst_0', 'istore_1', 'iconst_0', 'istore_2');
    code.label('top').op('iload_1', 'iconst_5').jump('if_icmpge', 'end');
    code.op('iload_0', 'iload_1').jump('if_icmpne', 'usual').iinc(2, 100).iinc(1, 1);
    code.label('usual').op('iload_1').field('putstatic', 'T', 'x', 'I');
    code.op('iload_2', 'iload_1', 'iadd', 'istore_2').iinc(1, 1).jump('goto', 'top');
    code.label('end').op('iload_2', 'ireturn');
  };
  const [on, off] = await both('unrollLoops', [main('(I)I', body, { statics: { x: 'I' } })], [-1]);
  expect([on.exits('failed guard'), off.exits('failed guard')]).toEqual([5, 1]);
  expect(await on.callEach('T.f', repeat(200, [[-1], [0], [3]]))).toEqual(repeat(200, [10, 110, 107]));
});
