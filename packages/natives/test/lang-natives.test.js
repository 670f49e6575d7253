// The bodies themselves, called on a runtime that runs no bytecode. The messages are HotSpot's.
import { JImage } from '@tazza/loader';
import { openFile } from '@tazza/loader/node';
import { declarationsOf, EFFECTS, libraryClass } from '@tazza/runtime';
import { StandaloneRuntime } from '@tazza/runtime/standalone';
import { testJdk } from '@tazza/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BrowserHost } from '../src/hosts/browser/index.ts';
import { Host, natives, Settings } from '../src/index.ts';
import { holdToDeclaredEffects, watchEffects } from './effects.js';

let image;
let vm;

beforeAll(async () => {
  image = new JImage(openFile(`${testJdk().home}/lib/modules`));
  vm = await StandaloneRuntime.create({ sources: [image], verifies: false, collector: 'epsilon' });
});
afterAll(() => image.close());

const declarations = declarationsOf(natives);
const mirror = (name) => vm.classes.boot(name).mirror;
const text = (string) => vm.strings.create(string);
const failure = (name, message = expect.any(String)) => ({ name: `java.lang.${name}`, message });

/** An object whose methods call the bodies that are declared for a class, as tasks. */
function bodiesOf(wanted) {
  const bodies = declarations
    .filter(({ className, entry }) => className === wanted && EFFECTS.some((effect) => entry[effect]))
    .map(({ name, entry }) => [
      name,
      (...args) =>
        vm.run(function* () {
          const effect = EFFECTS.find((candidate) => entry[candidate]);
          const result = effect === 'pure' ? entry.pure(...args) : entry[effect](vm, ...args);
          return typeof result === 'object' ? yield* result : result;
        }),
    ]);
  return Object.fromEntries(bodies);
}

function ints(...values) {
  const array = vm.objects.newArray('[I', values.length);
  vm.objects.ints(array).set(values);
  return array;
}

describe('a body', () => {
  holdToDeclaredEffects(natives);

  describe('of System', () => {
    const System = bodiesOf('java/lang/System');

    test('copies within one array as if through another', async () => {
      const array = ints(1, 2, 3, 4, 5);
      await System.arraycopy(array, 0, array, 1, 4);
      expect([...vm.objects.ints(array)]).toEqual([1, 1, 2, 3, 4]);
    });

    test.each([
      [-1, 0, 1, 'source index -1 out of bounds for int[3]'],
      [0, -1, 1, 'destination index -1 out of bounds for int[2]'],
      [0, 0, -1, 'length -1 is negative'],
      [2, 0, 2, 'last source index 4 out of bounds for int[3]'],
      [0, 0, 3, 'last destination index 3 out of bounds for int[2]'],
    ])('refuses to copy from %i to %i with the length %i', async (from, to, length, problem) => {
      await expect(System.arraycopy(ints(1, 2, 3), from, ints(0, 0), to, length)).rejects.toMatchObject(
        failure('ArrayIndexOutOfBoundsException', `arraycopy: ${problem}`),
      );
    });

    test('copies references up to the first that does not fit', async () => {
      const source = vm.objects.arrayOf('[Ljava/lang/Object;', [text('a'), 0, ints(), text('b')]);
      const target = vm.objects.newArray('[Ljava/lang/String;', 4);
      await expect(System.arraycopy(source, 0, target, 0, 4)).rejects.toMatchObject(failure('ArrayStoreException'));
      const copied = vm.objects.elements(target).map((string) => vm.strings.readOptional(string));
      expect(copied).toEqual(['a', undefined, undefined, undefined]);
    });

    test('gives an object the hash that Object.hashCode does, and null 0', async () => {
      const [object, { hashCode }] = [ints(), bodiesOf('java/lang/Object')];
      expect(await System.identityHashCode(object)).toBe(await hashCode(object));
      expect(await hashCode(object)).not.toBe(await hashCode(ints()));
      expect(await System.identityHashCode(0)).toBe(0);
    });

    test('takes the time from the host', async () => {
      class StoppedHost extends BrowserHost {
        currentTimeMillis = () => 86_400_005;
        wallClock = () => 86_400_005_000_007n;
      }
      vm.provide(Host, new StoppedHost());
      const { getNanoTimeAdjustment } = bodiesOf('jdk/internal/misc/VM');
      expect(await System.currentTimeMillis()).toBe(86_400_005);
      expect(await getNanoTimeAdjustment(86_400n)).toBe(5_000_007n);
      expect(await getNanoTimeAdjustment(2n ** 33n)).toBe(-1n);
    });
  });

  describe('of Array', () => {
    const Arrays = bodiesOf('java/lang/reflect/Array');

    test('widens what it stores and loads, and never narrows', async () => {
      const array = ints(0, 2 ** 24 + 1);
      await Arrays.setChar(array, 0, 0xffff);
      expect([await Arrays.getLong(array, 0), await Arrays.getFloat(array, 1)]).toEqual([0xffffn, 2 ** 24]);
      const mismatch = failure('IllegalArgumentException', 'argument type mismatch');
      await expect(Arrays.getShort(array, 0)).rejects.toMatchObject(mismatch);
      await expect(Arrays.setLong(array, 0, 1n)).rejects.toMatchObject(mismatch);
    });

    test('rounds a long to a float once', async () => {
      const array = vm.objects.newArray('[F', 1);
      await Arrays.setLong(array, 0, 2n ** 60n + 2n ** 36n + 1n);
      expect(await Arrays.getFloat(array, 0)).toBe(2 ** 60 + 2 ** 37);
    });

    test('makes arrays of up to 255 dimensions', async () => {
      const matrix = await Arrays.multiNewArray(mirror('java/lang/String'), ints(2, 3));
      expect(vm.objects.classOf(matrix).name).toBe('[[Ljava/lang/String;');
      expect(await Arrays.getLength(await Arrays.get(matrix, 1))).toBe(3);
      const tooDeep = Arrays.newArray(mirror(`${'['.repeat(255)}I`), 0);
      await expect(tooDeep).rejects.toMatchObject(failure('IllegalArgumentException'));
    });

    test('refuses null, what is no array, and a bad index or length', async () => {
      await expect(Arrays.getLength(0)).rejects.toMatchObject(failure('NullPointerException'));
      const noArray = failure('IllegalArgumentException', 'Argument is not an array');
      await expect(Arrays.getLength(text(''))).rejects.toMatchObject(noArray);
      await expect(Arrays.getInt(ints(1), 1)).rejects.toMatchObject(failure('ArrayIndexOutOfBoundsException'));
      const negative = failure('NegativeArraySizeException', '-2');
      await expect(Arrays.newArray(mirror('[I'), -2)).rejects.toMatchObject(negative);
    });
  });

  describe('of Class', () => {
    const Class = bodiesOf('java/lang/Class');
    const namesOf = (array) => vm.objects.elements(array).map((element) => vm.mirrors.classOf(element).name);

    test('loads a class by its binary name, and by no other', async () => {
      expect(await Class.forName0(text('java.util.Map$Entry'), 0, 0, 0)).toBe(mirror('java/util/Map$Entry'));
      for (const name of ['java/util/Map', 'java.util.Nothing', 'java..Map', '']) {
        await expect(Class.forName0(text(name), 0, 0, 0)).rejects.toMatchObject(failure('ClassNotFoundException'));
      }
    });

    test('tells how a class is nested', async () => {
      const [map, entry] = [mirror('java/util/Map'), mirror('java/util/Map$Entry')];
      expect([await Class.getDeclaringClass0(entry), await Class.getNestHost0(entry)]).toEqual([map, map]);
      expect(namesOf(await Class.getDeclaredClasses0(map))).toEqual(['java/util/Map$Entry']);
      expect(vm.strings.read(await Class.getSimpleBinaryName0(entry))).toBe('Entry');
      // Only InnerClasses says that it is static.
      expect(await Class.getModifiers(entry)).toBe(0x609);
    });

    test('tells of supertypes', async () => {
      const [list, collection] = [mirror('java/util/List'), mirror('java/util/Collection')];
      expect(await Class.isAssignableFrom(collection, list)).toBe(true);
      expect(await Class.isAssignableFrom(list, collection)).toBe(false);
      expect([await Class.getSuperclass(list), await Class.getSuperclass(mirror('[I'))]).toEqual([
        0,
        mirror('java/lang/Object'),
      ]);
      expect(namesOf(await Class.getInterfaces0(collection))).toEqual(['java/lang/Iterable']);
    });

    test.each([
      ['java/util/List', true],
      ['java/util/Map', false],
      ['java/util/function/Function', true],
      ['java/util/concurrent/locks/Lock', false],
      ['java/io/Closeable', false],
    ])('finds the closest directive on assertions for %s', async (name, enabled) => {
      const directives = [
        { name: 'java.util.Map', isPackage: false, enabled: false },
        { name: 'java.util.concurrent', isPackage: true, enabled: false },
        { name: 'java.util', isPackage: true, enabled: true },
      ];
      vm.provide(Settings, { assertions: { user: true, system: false, directives } });
      expect(await Class.desiredAssertionStatus0(mirror(name))).toBe(enabled);
    });
  });

  describe('of Unsafe', () => {
    const Unsafe = bodiesOf('jdk/internal/misc/Unsafe');

    test('keeps what raw memory holds when that grows, and swaps its bytes', async () => {
      const small = await Unsafe.allocateMemory0(0, 8n);
      await Unsafe.putLong(0, 0, small, 0x0102030405060708n);
      const large = await Unsafe.reallocateMemory0(0, small, 4096n);
      await Unsafe.copySwapMemory0(0, 0, large, 0, large + 8n, 8n, 4n);
      await Unsafe.setMemory0(0, 0, large, 2n, -1);
      expect(await Unsafe.getLong(0, 0, large)).toBe(0x010203040506ffffn);
      expect(await Unsafe.getLong(0, 0, large + 8n)).toBe(0x0403020108070605n);
      await Unsafe.freeMemory0(0, large);
    });

    test('swaps an element only if it is the one expected', async () => {
      const array = ints(5, 6);
      const second = BigInt((await Unsafe.arrayBaseOffset0(0, mirror('[I'))) + 4);
      expect(await Unsafe.compareAndSetInt(0, array, second, 5, 9)).toBe(false);
      expect(await Unsafe.compareAndExchangeInt(0, array, second, 6, 7)).toBe(6);
      expect([...vm.objects.ints(array)]).toEqual([5, 7]);
    });

    test('throws for an address that the VM does not have', async () => {
      await expect(Unsafe.getInt(0, 0, 16n)).rejects.toMatchObject(failure('InternalError'));
    });
  });

  test('of String interns the first of equal strings', async () => {
    const [{ intern }, first] = [bodiesOf('java/lang/String'), text('twice')];
    expect([await intern(first), await intern(text('twice'))]).toEqual([first, first]);
  });

  test('of StrictMath rounds the quotient of a remainder to even', async () => {
    const { IEEEremainder } = bodiesOf('java/lang/StrictMath');
    const results = await Promise.all([5, 7, -4, Infinity].map((dividend) => IEEEremainder(dividend, 2)));
    expect(results).toEqual([1, -1, -0, NaN]);
  });

  test("of StrictMath gives fdlibm's result where V8 has another", async () => {
    const { atan2, cosh } = bodiesOf('java/lang/StrictMath');
    expect([await cosh(1), await atan2(1, -1e-30)]).toEqual([1.543080634815244, 1.5707963267948968]);
  });
});

test('a body that does more than it declares is noticed', () => {
  const understated = libraryClass('Sample', { 'static name()Ljava/lang/String;': { reads: () => text('new') } });
  const { faults, stop } = watchEffects([understated]);
  declarationsOf([understated])[0].entry.reads(vm);
  stop();
  expect([...faults]).toContain('Sample.name is under reads, and needs allocates');
});
