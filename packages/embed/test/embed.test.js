import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as api from '@tazza/embed';
import { buildId, compile, newFolder, run, sharedFolder, SOURCE_OPTIONS, startVm, testJdk } from '@tazza/testkit';
import { createVm as createEmbedded } from '@tazza/vm/embed';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';

const folder = newFolder();
const classes = join(folder, 'clässes here');
const createVm = (options) => createEmbedded(options, buildId());
let vm, Sample, Now;
const load = (name) => vm.sync.loadClass(name);

async function newVm(options) {
  const made = await createVm({ classPath: classes, ...options });
  onTestFinished(() => made.dispose());
  return made;
}

function collect() {
  const output = { text: '', write: (bytes) => (output.text += Buffer.from(bytes)) };
  return output;
}

async function runScript(body) {
  const script = `import { createVm as create } from '@tazza/vm/embed';
    const createVm = (options) => create(options, '${buildId()}');
    const classPath = ${JSON.stringify(classes)}; ${body}`;
  const flags = [...SOURCE_OPTIONS, '--expose-gc', '--input-type=module', '-e', script];
  const { status, stdout, stderr } = await run(process.execPath, flags, { cwd: process.cwd() });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

beforeAll(async () => {
  vi.stubEnv('TAZZA_CACHE_DIR', sharedFolder);
  const sources = ['Sample.java', 'Confined.java'].map((name) => new URL(name, import.meta.url));
  cpSync(await compile(sources), classes, { recursive: true });
  vm = await createVm({ classPath: [classes], maxHeapSize: 32 * 2 ** 20 });
  Sample = await vm.loadClass('demo.Sample');
  Now = Sample.$sync;
});

afterAll(async () => {
  await vm?.dispose();
  vi.unstubAllEnvs();
});

describe('classes and objects', () => {
  test('constructors, methods and fields', async () => {
    const sample = await new Sample('one');
    expect([sample.label, Sample.BIG, await Sample.name()]).toEqual(['one', 2n ** 60n, 'a method']);
    sample.label = 'twö €';
    sample.$set('size', 4);
    Sample.counter = 5;
    expect([sample.label, sample.$get('size'), await sample.size(), Now.counter]).toEqual(['twö €', 4, -4, 5]);
    expect([sample instanceof Sample, sample instanceof load('java.util.List')]).toEqual([true, false]);
    expect(await sample['then(Runnable)'](() => {})).toBe('then');
    expect(`${Sample.class}`).toBe('class demo.Sample');
    expect(await vm.loadClass(await sample.getClass())).toBe(Sample);
    expect([vm.isSame(sample, Now.same(sample)), vm.isSame(sample, new Now())]).toEqual([true, false]);
  });

  test('overloads are chosen as javac chooses them', () => {
    const picks = [[1], [1n], [1.5], ['x'], [true], [Int32Array.of(1)], [new Now()], [1, 2]].map((a) => Now.pick(...a));
    const boxed = [[1], [1.5], [1, 2], []].map((args) => Now.boxed(...args));
    expect([...picks, ...boxed]).toEqual(Now.choices());
    expect([Now.pick(1), Now.pick(1), Now.pick(-0), Now.pick(2 ** 31)]).toEqual(['int', 'int', 'double', 'double']);
  });

  test('a repeated call on primitives converts and throws like the first', () => {
    const [Math, Long, Boolean] = ['Math', 'Long', 'Boolean'].map((name) => load(`java.lang.${name}`));
    for (let round = 0; round < 3; round++) {
      expect([Math.max(1, 2), Math.max(1, 2), Math.max(1, 2.5), Long.sum(1, 2)]).toEqual([2, 2, 2.5, 3n]);
      expect(Boolean.logicalXor(true, round === 0)).toBe(round !== 0);
      expect(() => Math.floorDiv(1, 0)).toThrow('/ by zero');
    }
  });

  test('an overload can be named', () => {
    expect([Now['pick(char)']('x'), Now['pick(java.lang.Object)'](1)]).toEqual(['char', 'Object']);
    expect(Now['clash(Object,int)'](1, 1)).toBe('second');
    expect(Now['new(String)']('named').label).toBe('named');
  });

  test('values cross both ways', () => {
    const long = 'é\ud800'.repeat(20_000);
    const values = [null, true, -5, 0.25, NaN, -(2n ** 63n), '', long, Float64Array.of(1.5), BigInt64Array.of(-1n)];
    expect(values.map((value) => Now.same(value))).toEqual(values);
    expect(Now.narrow(-128, 300, 'c', 0.5, 2 ** 40)).toBe('-128 300 c 0.5 1099511627776');
    expect([[], new Set(), new Map(), {}].map((value) => Now.typeOf(value).split('.').pop())).toEqual([
      'ArrayList',
      'LinkedHashSet',
      'LinkedHashMap',
      'LinkedHashMap',
    ]);
    expect(`${Now.same({ a: [1, [2n, undefined]], b: 'x' })}`).toBe('{a=[1, [2, null]], b=x}');
    expect(load('java.util.Arrays').toString([1, 2])).toBe('[1, 2]');
    expect(load('java.lang.String').format('%d %s', 1, 'a')).toBe('1 a');
    const cycle = Now.cycle();
    expect(cycle[0]).toBe(cycle);
  });

  test('what Java writes to a typed array is copied back', async () => {
    const numbers = Int32Array.of(9, 3, 1, 2, 0);
    await load('java.util.Arrays').$async.sort(numbers.subarray(1, 4));
    expect([...numbers]).toEqual([9, 1, 2, 3, 0]);
  });

  test('iterables, iterators and streams can be iterated', async () => {
    const list = load('java.util.List').of('a', 'b');
    expect([...list, ...list.iterator(), ...list.stream()].join('')).toBe('ababab');
    const seen = [];
    for await (const item of list.$async) seen.push(item);
    expect(seen).toEqual(['a', 'b']);
  });

  test('a method that asks for its caller sees the class path', () => {
    expect(load('java.lang.Class').forName('demo.Sample').getName()).toBe('demo.Sample');
    expect(load('java.util.logging.Logger').getLogger('mine').getName()).toBe('mine');
  });

  test('arguments survive collections, and too large a one is an OutOfMemoryError', () => {
    const words = Array.from({ length: 30_000 }, (_, i) => `${i}`.padEnd(100));
    for (let round = 0; round < 5; round++)
      expect(load('java.lang.String').join('', words) === words.join('')).toBe(true);
    const outOfMemory = expect.objectContaining({ name: 'java.lang.OutOfMemoryError' });
    expect(() => Now.same(new Uint8Array(2 ** 26))).toThrow(outOfMemory);
    expect(() => Now.same(Array(20_000).fill('x'.repeat(4000)))).toThrow(outOfMemory);
    expect(Now.same('still here')).toBe('still here');
  });
});

describe('mistakes', () => {
  const cyclic = [];
  cyclic.push(cyclic);
  test.each([
    [() => Now.narrow(128, 0, 'c', 0, 0), /cannot take \(number 128, .*\n {2}narrow\(byte, short, char, float, java/],
    [() => Now.clash(1, 1), /ambiguous.*\n {2}clash\(int, java.lang.Object\)\n {2}clash\(java.lang.Object, int\)/],
    [() => Now.same(undefined), /cannot take \(undefined\)/],
    [() => Now.same(2n ** 63n), /oversized bigint/],
    [() => Now.same(new Sample()), /is an await missing/],
    [() => Now.same(cyclic), /contains itself/],
    [() => Now['pick(short)'], /has no pick\(short\). It has:\n {2}pick\(int\)/],
    [() => (new Now().lable = ''), /no public field lable. It has: label, size/],
    [() => (Now.counter = 'x'), /counter must be int, not string/],
    [() => (Now.BIG = 1n), /is final/],
    [() => new Now().size.call(load('java.util.List').of()), /needs a demo.Sample as its this/],
    [() => new (load('java.util.List'))(), /is abstract/],
    [() => vm.sync.implement('demo.Sample$Greeter', { greet() {} }), /needs the methods:\n.*greet.*\n.*count/],
    [() => vm.sync.defineNatives('demo.Sample', { sub() {} }), /no native method sub. It has:\n {2}add\(int, int\)/],
    [() => load('java.util.stream.IntStream').of(1).map(String).sum(), /result of applyAsInt must be int, not string/],
  ])('%s', (mistake, message) => {
    expect(mistake).toThrow(TypeError);
    expect(mistake).toThrow(message);
  });

  test('a disposed handle, or one of another VM', async () => {
    const sample = await new Sample();
    const inProgress = Sample.typeOf(sample);
    sample[Symbol.dispose]();
    sample[Symbol.dispose]();
    expect(await inProgress).toBe('demo.Sample');
    await expect(sample.size()).rejects.toThrow(new TypeError('the handle to this demo.Sample has been disposed'));
    const Other = await (await newVm()).loadClass('demo.Sample');
    await expect(Other.same(new Now())).rejects.toThrow(/belongs to another VM/);
  });

  test('embed takes a VM that has started, and its own options', async () => {
    const started = (await startVm(['-cp', classes, '-version'])).vm;
    expect(() => api.embed(started.runtime)).toThrow(/embed takes a VM that has started/);
    expect(() => api.embed(started, { classPath: '.' })).toThrow(/classPath is not among the options of embed/);
    expect(api.embed(started).sync.loadClass('demo.Sample').same('one')).toBe('one');
  });

  test('bad options', async () => {
    await expect(createVm({ classpath: [] })).rejects.toThrow(/classpath is not among .*: classPath, jdk/);
    await expect(createVm({ maxHeapSize: '1g' })).rejects.toThrow(/maxHeapSize must be a whole number/);
    await expect(createVm({ classPath: 'absent.jar' })).rejects.toThrow(/absent.jar does not exist/);
    await expect(createVm({ collector: 'absent' })).rejects.toThrow(/unknown collector/);
    await expect(vm.loadClass('demo.Absent')).rejects.toMatchObject({ name: 'java.lang.ClassNotFoundException' });
  });
});

describe('JavaScript called from Java', () => {
  test('functions and objects implement interfaces', async () => {
    const squares = load('java.util.stream.IntStream').range(0, 10);
    expect(squares.map((x) => x * x).sum()).toBe(285);
    expect(await Sample.use({ greet: async (name) => delay(1, `<${name}>`), count: () => 2 })).toBe('<x><x>2');
    expect(Now.use({ greet: () => '', count: () => 1n, twice: () => 'own' })).toBe('own1');
    const work = () => {};
    expect(vm.isSame(...[0, 1].map(() => vm.sync.implement('java.lang.Runnable', work)))).toBe(true);
  });

  test('a function that runs on another thread is a Callable before it is a Runnable', async () => {
    const pool = await (await vm.loadClass('java.util.concurrent.Executors')).newFixedThreadPool(2);
    const future = await pool.submit(() => load('java.lang.Thread').currentThread().getName());
    expect(await future.get()).toMatch(/^pool-/);
    await pool.shutdown();
  });

  test('a synchronous call in a callback holds the monitors of its thread', () => {
    const nest = (depth) => (depth === 0 ? 'bottom' : Now.locked(() => nest(depth - 1)));
    expect(nest(20)).toBe('bottom');
    expect(() => nest(1000)).toThrow(/too deeply/);
    expect(nest(2)).toBe('bottom');
  });

  test('native methods', async () => {
    await vm.defineNatives('demo.Sample', {
      'add(int, int)': (a, b) => a + b,
      'add(long, long)': async (a, b) => a * b,
      fill(bytes) {
        bytes.fill(this.label.length);
      },
    });
    const bytes = Buffer.alloc(2);
    new Now('four').fill(bytes);
    expect([Now.add(2, 3), await Sample.add(2n, 3n), ...bytes]).toEqual([5, 6n, 4, 4]);
    await expect(Sample.missing()).rejects.toMatchObject({ name: 'java.lang.UnsatisfiedLinkError' });
  });

  test('a library of native methods, in which a named overload wins', async () => {
    const libraries = { sums: { 'demo.Sample': { add: (a, b) => a + b, 'add(long, long)': (a, b) => a * b } } };
    const own = await newVm({ libraries, stderr: collect() });
    const { add, missing } = await own.loadClass('demo.Sample');
    await expect(add(2, 3)).rejects.toMatchObject({ name: 'java.lang.UnsatisfiedLinkError' });
    await (await own.loadClass('java.lang.System')).loadLibrary('sums');
    expect([await add(2, 3), await add(2n, 3n)]).toEqual([5, 6n]);
    await expect(missing()).rejects.toMatchObject({ name: 'java.lang.UnsatisfiedLinkError' });
  });
});

describe('exceptions', () => {
  test("Java's have both stacks, a cause and their object", async function inThisTest() {
    let error;
    try {
      await Sample.fail();
    } catch (thrown) {
      error = thrown;
    }
    expect(error).toBeInstanceOf(api.JavaException);
    expect(error.stack).toMatch(/^java.lang.IllegalStateException: outer\n +at demo.Sample.fail \(Sample.java:\d+\)/);
    expect(error.stack).toContain('inThisTest');
    expect(error.cause).toMatchObject({ name: 'java.io.IOException', message: 'inner' });
    expect(error.javaObject instanceof load('java.lang.RuntimeException')).toBe(true);
    expect(Now.caught(() => Now.fail())).toMatch(/^java.lang.IllegalStateException: outer/);
    expect(() => Now.recurse(0)).toThrow(expect.objectContaining({ name: 'java.lang.StackOverflowError' }));
  });

  test("JavaScript's have both stacks, and come back as themselves", async () => {
    let error;
    function thrower() {
      throw (error = new RangeError('mine'));
    }
    expect(Now.caught(thrower)).toMatch(/JavaScriptException: RangeError: mine\[JavaScript.thrower\(.*Sample.caught/);
    const thrown = await Sample.locked(async () => thrower()).catch((caught) => caught);
    expect(thrown).toBe(error);
  });
});

describe('waiting', () => {
  test('calls that block run side by side', async () => {
    const barrier = await new (await vm.loadClass('java.util.concurrent.CyclicBarrier'))(40);
    const arrivals = await Promise.all(Array.from({ length: 40 }, () => barrier.await()));
    expect(new Set(arrivals).size).toBe(40);
    // The threads that the pool does not keep end by themselves.
    await vi.waitUntil(() => load('java.lang.Thread').activeCount() < 25, { timeout: 100_000 });
  });

  test('a synchronous call may wait for other threads, but not for the event loop', async () => {
    const future = load('java.util.concurrent.CompletableFuture').supplyAsync(() => 42);
    expect(future.join()).toBe(42);
    const { sync } = await newVm();
    expect(() => sync.loadClass('java.lang.Thread').sleep(1e9)).toThrow(api.WouldBlockError);
    expect(() => Now.locked(async () => 1)).toThrow(api.WouldBlockError);
    expect(await Sample.locked(() => 2)).toBe(2);
  });
});

describe('the life of a VM', () => {
  test.each([
    [['a', 'b c'], 0, 'a|b c<input>set\nhook\n'],
    [['exit'], 7, 'exit<input>set\nhook\n'],
    [[], 1, '<input>set\nhook\n'],
  ])('run with %j', async (args, status, printed) => {
    const [stdout, stderr] = [collect(), collect()];
    const own = await newVm({ stdin: '<input>', stdout, stderr, properties: { mark: 'set' } });
    expect([await own.run('demo.Sample', args), await own.exited, stdout.text]).toEqual([status, status, printed]);
    expect(stderr.text.includes('java.lang.Error: no arguments')).toBe(status === 1);
    await expect(own.loadClass('demo.Sample')).rejects.toMatchObject({ name: 'VmExitedError', status });
  });

  test('System.exit ends the calls in progress, and only this VM', async () => {
    const own = await newVm();
    const sleeping = (await own.loadClass('java.lang.Thread')).sleep(1e6);
    expect(() => own.sync.loadClass('java.lang.System').exit(3)).toThrow(expect.objectContaining({ status: 3 }));
    await expect(sleeping).rejects.toMatchObject({ status: 3 });
    expect(Now.same(1)).toBe(1);
  });

  test('dispose, a signal and the fuel each stop a loop', async () => {
    const spin = async (own) => ({ stopped: (await own.loadClass('demo.Sample')).spin().catch((error) => error) });
    const controller = new AbortController();
    const vms = [await newVm(), await newVm({ signal: controller.signal }), await newVm({ fuel: 5e7 })];
    const loops = await Promise.all(vms.map(spin));
    await vms[0].dispose();
    controller.abort('enough');
    const ends = await Promise.all(loops.map(({ stopped }) => stopped));
    expect(ends).toEqual([new api.VmExitedError(undefined), 'enough', expect.any(api.OutOfFuelError)]);
  });

  test('the fuel runs out inside one long copy', async () => {
    const { copy } = await (await newVm({ fuel: 2e7, maxHeapSize: 2 ** 29 })).loadClass('demo.Confined');
    await copy(1000, 1);
    await expect(copy(2 ** 27, 20)).rejects.toThrow(api.OutOfFuelError);
  });

  test('only a call keeps Node alive', async () => {
    const printed = await runScript(`const vm = await createVm({ classPath });
      await (await vm.loadClass('demo.Sample')).spinInBackground();
      await (await vm.loadClass('java.lang.Thread')).sleep(100);
      console.log('slept');`);
    expect(printed).toBe('slept\n');
  });

  test('what is dropped or disposed is freed, on both sides', async () => {
    const printed = await runScript(`
      // V8 holds on to things for a while, as when it compiles in the background.
      async function eventually(holds) {
        for (const end = Date.now() + 30_000; Date.now() < end; ) {
          await new Promise((resolve) => setTimeout(resolve, 10));
          gc();
          if (holds()) return true;
        }
        return false;
      }
      const memories = [];
      WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
        construct(Memory, args) { const made = new Memory(...args); if (made.buffer.byteLength > 2 ** 28) memories.push(new WeakRef(made.buffer)); return made; },
      });
      const vm = await createVm({ classPath });
      const [Sample, System, Weak] = ['demo.Sample', 'java.lang.System', 'java.lang.ref.WeakReference'].map((name) => vm.sync.loadClass(name));
      const weak = new Weak(new Sample());
      const callback = ((work) => (Sample.caught(work), new WeakRef(work)))(() => {});
      console.log(await eventually(() => (System.gc(), weak.refersTo(null))));
      const sweep = () => { for (let i = 0; i < 600; i++) Sample.caught(() => {}); };
      console.log(await eventually(() => !callback.deref() || (System.gc(), sweep(), false)), !memories.at(-1).deref());
      await vm.dispose();
      console.log(await eventually(() => !memories.at(-1).deref()), typeof vm, typeof weak, typeof Sample);`);
    expect(printed).toBe('true\ntrue false\ntrue object object function\n');
  });
});

describe('a policy', () => {
  test('confines files to the folders that it grants', async () => {
    const at = (name) => join(folder, name);
    for (const name of ['in', 'out', 'out-too']) mkdirSync(at(name));
    for (const name of ['in/a', 'secret', 'out-too/a']) writeFileSync(at(name), name);
    symlinkSync('../secret', at('out/link'));
    symlinkSync('../created', at('out/dangling'));
    symlinkSync('../out-too', at('out/folder'));
    const { sync } = await newVm({ policy: { read: [at('in')], write: [at('out')] } });
    const [Files, Path] = ['Files', 'Path'].map((name) => sync.loadClass(`java.nio.file.${name}`));
    const path = (name) => Path.of(`${folder}/${name}`);
    Files.writeString(path('out/b'), Files.readString(path('in/a')));
    expect(readFileSync(at('out/b'), 'utf8')).toBe('in/a');
    expect(sync.loadClass('demo.Sample').same(1)).toBe(1);

    const denied = expect.objectContaining({ name: 'java.nio.file.AccessDeniedException' });
    for (const name of ['secret', 'out/link', 'out/../secret', 'out-too/a', 'out/folder/../secret']) {
      expect(() => Files.readString(path(name)), name).toThrow(denied);
    }
    for (const name of ['in/a', 'out/dangling']) expect(() => Files.writeString(path(name), ''), name).toThrow(denied);
    expect(() => Files.createLink(path('out/hard'), path('in/a'))).toThrow(denied);
    expect(() => Files.move(path('in/a'), path('out/moved'))).toThrow(denied);
    expect(() => Files.list(path(''))).toThrow(denied);
    expect(() => new (sync.loadClass('java.io.FileInputStream'))(at('secret'))).toThrow(/Permission denied/);
    expect([existsSync(at('created')), readFileSync(at('in/a'), 'utf8')]).toEqual([false, 'in/a']);
  });

  test('can keep all other files in memory', async () => {
    const at = (name) => join(folder, name);
    writeFileSync(at('on disk'), '');
    const { sync } = await newVm({ policy: { memory: true } });
    const [Files, Path] = ['Files', 'Path'].map((name) => sync.loadClass(`java.nio.file.${name}`));
    const [parent, first, second] = ['a/b', 'a/b/first', 'a/b/secönd'].map((name) => Path.of(at(name)));
    Files.createDirectories(parent);
    Files.writeString(first, 'one');
    Files.writeString(first, ' two', sync.loadClass('java.nio.file.StandardOpenOption').APPEND);
    Files.copy(first, second);
    Files.delete(first);
    Files.move(second, first);
    const file = new (sync.loadClass('java.io.RandomAccessFile'))(`${first}`, 'rw');
    file.seek(8);
    file.write(33);
    file.close();
    expect([Files.readString(first), [...Files.list(parent)].map(String)]).toEqual(['one two\0!', [`${first}`]]);
    expect(Files.size(Files.createTempFile('a', 'b'))).toBe(0n);
    expect(() => Files.delete(parent)).toThrow(expect.objectContaining({ name: expect.stringContaining('NotEmpty') }));
    expect([Files.exists(Path.of(at('on disk'))), existsSync(at('a'))]).toEqual([false, false]);
    expect(sync.loadClass('demo.Sample').same(1)).toBe(1);
  });

  test('lets every file operation work alike in a grant and in memory', async () => {
    const at = (name) => join(folder, name);
    for (const name of ['free', 'granted', 'granted too']) mkdirSync(at(name));
    const tour = async (own, folder) => (await own.loadClass('demo.Confined')).tour(folder);
    const expected = await tour(vm, at('free'));
    expect(expected.filter((line) => line.includes('Exception')).map((line) => /\w+Exception/.exec(line)[0])).toEqual([
      'FileAlreadyExistsException',
      'FileAlreadyExistsException',
      'DirectoryNotEmptyException',
    ]);
    expect(await tour(await newVm({ policy: { write: [at('granted')] } }), at('granted'))).toEqual(expected);
    const both = await newVm({ policy: { write: [at('granted too')], memory: true } });
    expect([await tour(both, at('granted too')), await tour(both, at('in memory'))]).toEqual([expected, expected]);
  });

  test('limits open files, bytes written and memory', async () => {
    const file = join(folder, 'limited');
    const limits = { maxOpenFiles: 20, maxBytesWritten: 2 ** 20, maxMemory: 2 ** 22 };
    const stdout = collect();
    const own = await newVm({ stdout, policy: { write: [file], memory: true, ...limits } });
    const { hoard } = await own.loadClass('demo.Confined');
    for (const kind of ['files', 'pipes', 'selectors', 'files']) {
      expect(await hoard(kind, file)).toMatch(/^(9|10|1[89]|20) java.io.\w+Exception: .*Too many open files/);
    }
    expect(await hoard('bytes', file)).toBe('15 java.io.IOException: Disk quota exceeded');
    expect(await hoard('output', file)).toBe('0 java.io.IOException: Disk quota exceeded');
    expect(stdout.text.length).toBeLessThan(2 ** 16);
    expect(await hoard('deflaters', file)).toMatch(/^1\d java.lang.OutOfMemoryError/);
    expect(await hoard('bytes', '/tmp/a')).toMatch(/^6\d java.io.IOException: No space left on device/);
    const usual = await (await newVm({ policy: { memory: true } })).loadClass('demo.Confined');
    expect(await usual.hoard('files', '/tmp/a')).toMatch(/^409\d .*Too many open files/);
  });

  test('holds from the start, and for the file of a Unix socket', async () => {
    const at = (name) => join(folder, name);
    mkdirSync(at('sockets'));
    const properties = { 'java.system.class.loader': 'demo.Confined$Early', target: at('early') };
    const own = await newVm({ properties, policy: { write: [at('sockets')], network: true } });
    const { bind } = await own.loadClass('demo.Confined');
    await bind(at('sockets/a'));
    await expect(bind(at('socket'))).rejects.toThrow('Permission denied');
    expect(own.sync.loadClass('java.lang.System').getProperty('made')).toBe('false');
    expect(['early', 'socket', 'sockets/a'].map(at).map(existsSync)).toEqual([false, false, true]);
  });

  test('takes a wildcard in the class path', async () => {
    const lib = join(folder, 'lib');
    mkdirSync(lib);
    spawnSync(join(testJdk().home, 'bin/jar'), ['cf', join(lib, 'sample.jar'), '-C', classes, '.']);
    const own = await newVm({ classPath: [`${lib}/*`, `${classes}/*`], policy: {} });
    expect(own.sync.loadClass('demo.Sample').same(1)).toBe(1);
    await expect(newVm({ classPath: `${lib}/absent/*` })).rejects.toThrow('does not exist');
  });

  test('denies the network, processes and the environment, unless they are granted', async () => {
    const server = createServer((socket) => socket.destroy());
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close());
    const connect = async (own) => new (await own.loadClass('java.net.Socket'))('127.0.0.1', server.address().port);
    const spawn = async (own) => (await new (await own.loadClass('java.lang.ProcessBuilder'))('/bin/true')).start();
    const confined = await newVm({ policy: {} });
    await expect(connect(confined)).rejects.toThrow(/Permission denied/);
    await expect(spawn(confined)).rejects.toThrow(/Permission denied/);
    expect(confined.sync.loadClass('java.lang.System').getenv().size()).toBe(0);
    const free = await newVm({ policy: { network: true, processes: true } });
    expect([await (await connect(free)).isConnected(), await (await spawn(free)).waitFor()]).toEqual([true, 0]);
  });
});
