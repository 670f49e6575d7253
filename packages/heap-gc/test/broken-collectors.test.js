import { expect, test } from 'vitest';
import {
  builtInCollectors,
  BumpSpace,
  COLLECTOR_BITS,
  forwardingAddress,
  Header,
  moveObject,
  sizeOf,
  Trace,
  wasm,
} from '../src/index.ts';
import { checkCollector, MockVm } from '../src/testing/index.ts';

/** A sound copying collector, but for the one `fault`. */
function copying(fault) {
  return {
    name: 'broken',
    usableFraction: 0.5,
    create(context) {
      const { memory } = context;
      let [from, to] = [new BumpSpace(context), new BumpSpace(context)];
      let visits = 0;
      return {
        get used() {
          return from.used;
        },
        allocate: (size) => (fault === 'dirty memory' ? from.take(size) : from.allocate(size)),
        collect() {
          const trace = new Trace(context, fault === 'immortal loaders' ? 'partial' : 'whole');
          let scanned = to.top;
          const visit = (slot) => {
            const object = memory.u32[slot >>> 2];
            if (fault === 'signed addresses' ? !from.contains(object | 0) : !from.contains(object)) return;
            const isShared = forwardingAddress(memory, object) !== 0;
            if (fault === 'lost object' && !isShared && ++visits === 500) return;
            if (fault === 'stale pointer' && isShared && ++visits === 50) return;
            if (!isShared) {
              const size = sizeOf(memory, object);
              moveObject(memory, object, to.take(size), size);
            }
            const copy = (memory.u32[slot >>> 2] = forwardingAddress(memory, object));
            if (fault === 'lost hash') memory.u32[(copy + Header.status) >>> 2] &= COLLECTOR_BITS;
          };
          trace.run({
            visit,
            drain() {
              for (; scanned < to.top; scanned += sizeOf(memory, scanned)) trace.scan(scanned, visit);
            },
            survivor: (object) => (from.contains(object) ? forwardingAddress(memory, object) : object),
          });
          from.reset();
          [from, to] = [to, from];
          return from.used;
        },
      };
    },
  };
}

/** A built-in collector with part of its barrier replaced. */
async function withBarrier(name, change) {
  const sound = await builtInCollectors[name]();
  return {
    ...sound,
    create(context) {
      const collector = sound.create(context);
      collector.barrier = { ...collector.barrier, ...change(collector.barrier) };
      return collector;
    },
  };
}

test('the collector that the others are broken from passes', () => checkCollector(copying(), { steps: 2000 }));

test.each([
  ['lost object', /'keeps a random graph'.*should refer to object \d+, but/],
  ['stale pointer', /'keeps a random graph'.*has been moved, freed or overwritten/],
  ['lost hash', /'keeps a random graph'/],
  ['dirty memory', /newly allocated bytes are not zero/],
  ['immortal loaders', /a dead class loader was kept/],
  ['signed addresses', /'keeps a random graph above 2\^31'/],
])('the kit catches: %s', (fault, message) => {
  expect(() => checkCollector(copying(fault))).toThrow(message);
});

test.each([
  ['no barrier', 'serial', () => ({ after: undefined })],
  ['no barrier in emitted code', 'serial', ({ after }) => ({ after: { ...after, emit: () => wasm.seq() } })],
  ['no barrier in the VM', 'serial', ({ after }) => ({ after: { ...after, run() {} } })],
  [
    'a barrier for only the first slot of a copy',
    'serial',
    ({ after }) => ({ after: { ...after, run: (object, slot) => after.run(object, slot, 1) } }),
    100,
  ],
  ['no snapshot barrier', 'g1', () => ({ before: undefined })],
])('the kit catches: %s', async (_, name, change, steps) => {
  const collector = await withBarrier(name, change);
  expect(() => checkCollector(collector, { steps })).toThrow(new RegExp(`^${name} fails`));
});

test.each(['lost object', 'stale pointer'])('verification finds a %s without a model', (fault) => {
  const vm = new MockVm(copying(fault), { stress: { verify: true } });
  const shape = vm.defineShape({ size: 16 }, [8, 12]);
  for (let i = 0; i < 1000; i++) {
    const node = vm.newInstance(shape);
    vm.write(node + 8, vm.read(vm.roots[0]));
    if (fault === 'stale pointer') vm.write(node + 12, node);
    vm.write(vm.roots[0], node);
  }
  expect(() => vm.heap.collect({ cause: 'System.gc()' })).toThrow(
    /collector broken failed verification after GC\(\d+\).*freed or overwritten/,
  );
});
