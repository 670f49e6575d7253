import { type Slot, slotAt } from '../addresses.ts';
import type { CollectorDefinition } from '../collector.ts';
import semispace from '../collectors/semispace.ts';
import { expectCollector } from '../expectations.ts';
import { elementSlot, Header, ShapeKind } from '../layout.ts';
import { KiB, MiB } from '../units.ts';
import { type MockOptions, MockVm, Reference } from './mock-vm.ts';
import { ensure } from './model.ts';
import { Mutator } from './mutator.ts';

export interface CheckOptions extends Pick<MockOptions, 'settings' | 'workers'> {
  /** Picks the random programs. The same seed gives the same ones. */
  readonly seed?: number;
  /** The length of each random program. */
  readonly steps?: number;
}

export interface ConformanceCheck {
  readonly name: string;
  /** Throws at the first fault. */
  run(collector: CollectorDefinition, options?: CheckOptions): void;
}

const DEFAULT_STEPS = 40_000;
const FULL = { cause: 'System.gc()', full: true };
const NEXT = Header.SIZE;
const VALUE = NEXT + 4;

function check(
  name: string,
  heap: MockOptions,
  body: (vm: MockVm, options: Required<Pick<CheckOptions, 'seed' | 'steps'>>) => void,
): ConformanceCheck {
  return {
    name,
    run(collector, { seed = 1, steps = DEFAULT_STEPS, ...shared } = {}) {
      const vm = new MockVm(collector, { stress: { poison: true }, ...heap, ...shared });
      try {
        body(vm, { seed, steps });
      } finally {
        vm.heap.dispose();
      }
    },
  };
}

function randomProgram(name: string, heap: MockOptions, salt: number, scale = 1): ConformanceCheck {
  return check(name, heap, (vm, { seed, steps }) => {
    new Mutator(vm, seed * 8 + salt, (vm.heap.maxSize / 4) * scale).run(steps * scale);
    vm.heap.collect(FULL);
  });
}

/** Pushes numbered nodes on the list in the first root, until there are `count` or memory runs out. */
function buildList(vm: MockVm, size: number, count: number): number {
  const shape = vm.defineShape({ size }, [NEXT]);
  const [head] = vm.roots;
  for (let length = 0; length < count; length++) {
    const node = vm.newInstance(shape);
    if (node === 0) return length;
    vm.inline.storeReference(node, slotAt(node, NEXT), vm.reference(head));
    vm.write(node + VALUE, length);
    vm.write(head, node);
  }
  return count;
}

function ensureList(vm: MockVm, length: number): void {
  let node = vm.reference(vm.roots[0]);
  let left = length;
  for (; node !== 0 && vm.read(node + VALUE) === left - 1; node = vm.reference(node + NEXT)) left--;
  ensure(left === 0 && node === 0, `a list of ${length} nodes is damaged, ${left} from its end`);
}

/** A reference object in root `index`, to what the first root holds. */
function refer(vm: MockVm, index: number, kind: ShapeKind, flag = 0): void {
  const reference = vm.newInstance(vm.defineReferenceShape(kind));
  ensure(reference !== 0, 'out of memory, though only soft references hold it');
  vm.heap.storeReference(reference, slotAt(reference, Reference.referent), vm.reference(vm.roots[0]));
  vm.write(reference + Reference.flag, flag);
  vm.write(vm.roots[index], reference);
}

/** What every collector that collects must pass. */
export const conformanceChecks: readonly ConformanceCheck[] = [
  randomProgram('keeps a random graph', { maxSize: 4 * MiB }, 0),
  randomProgram('keeps a random graph above 2^31', { start: 2 ** 32 - 128 * MiB, maxSize: 4 * MiB }, 1),
  randomProgram(
    'keeps a random graph under stress',
    { maxSize: 4 * MiB, stress: { collectEvery: 32 * KiB, verify: true } },
    2,
    1 / 4,
  ),

  check('goes on from an image', { maxSize: 4 * MiB, start: 3 * MiB }, (vm, { seed, steps }) => {
    const origin = new MockVm(semispace);
    const mutator = new Mutator(origin, seed, vm.heap.maxSize / 4);
    mutator.run(steps / 4);
    vm.restore(origin);
    mutator.attach(vm);
    mutator.model.compare();
    mutator.run(steps / 4);
  }),

  check('sees every reference of a bulk copy', {}, (vm) => {
    const [, target, source] = vm.roots;
    const length = KiB;
    const last = (root: Slot): Slot => elementSlot(vm.reference(root), length - 1);
    for (const operations of [vm.inline, vm.heap]) {
      vm.write(target, vm.newArray(vm.objects, length));
      vm.heap.collect(FULL);
      vm.write(source, vm.newArray(vm.objects, length));
      buildList(vm, 16, 10);
      operations.storeReference(vm.reference(source), last(source), vm.reference(vm.roots[0]));
      const [to, from] = [vm.reference(target), vm.reference(source)];
      operations.copyReferences(to, elementSlot(to, 0), elementSlot(from, 0), length);
      for (const root of [vm.roots[0], source]) vm.write(root, 0);
      vm.heap.collect({ cause: 'Allocation Failure' });
      vm.write(vm.roots[0], vm.reference(last(target)));
      ensureList(vm, 10);
      vm.write(vm.roots[0], 0);
    }
  }),

  check('grows for a long list, and contracts after it', { maxSize: 256 * MiB, stress: {} }, (vm) => {
    const length = 300_000;
    ensure(buildList(vm, 64, length) === length, 'out of memory in a heap that is mostly free');
    vm.heap.collect(FULL);
    ensureList(vm, length);
    const { used, committed } = vm.heap;
    ensure(used >= 64 * length && used <= committed, `it says that ${used} of ${committed} bytes are used`);
    vm.write(vm.roots[0], 0);
    vm.heap.collect(FULL);
    ensure(vm.heap.used < MiB, `${vm.heap.used} bytes are used, with nothing alive`);
    ensure(vm.heap.committed < committed, 'the heap did not contract');
  }),

  check('runs out of memory soon, and unharmed', { maxSize: 16 * MiB }, (vm) => {
    const { heap } = vm;
    for (const size of [48, 200 * KiB]) {
      const pauses = vm.events.length;
      const length = buildList(vm, size, Infinity);
      const filled = (length * size) / heap.maxSize;
      ensure(filled > 0.6 && filled <= 1, `memory ran out when ${Math.round(filled * 100)}% of it was filled`);
      ensure(vm.events.length - pauses < 200, 'it thrashed before giving up');
      for (let i = 0; i < 1000; i++) {
        const error = heap.allocateReserved(KiB);
        vm.write(error, vm.bytes);
        vm.write(error + Header.length, KiB - Header.elements);
      }
      ensureList(vm, length);
      vm.write(vm.roots[0], 0);
      ensure(vm.newArray(vm.bytes, heap.maxSize / 2) !== 0, 'the memory did not come back');
    }
    ensure(vm.newArray(vm.bytes, 2 ** 31 - 32) === 0, 'it allocated an array larger than the heap');
  }),

  check('clears soft references only as a last resort', { maxSize: 16 * MiB }, (vm) => {
    for (let index = 1; index < 40; index++) {
      vm.write(vm.roots[0], vm.newArray(vm.bytes, vm.heap.maxSize / 16));
      ensure(vm.reference(vm.roots[0]) !== 0, 'out of memory, though only soft references hold it');
      refer(vm, index, ShapeKind.SoftReference, 1);
      if (index !== 2) continue;
      vm.heap.collect(FULL);
      ensure(vm.read(vm.reference(vm.roots[1]) + Reference.referent) !== 0, 'a soft reference was cleared in plenty');
    }
  }),

  check('finalizes between weak and phantom references', {}, (vm) => {
    const kinds = [ShapeKind.WeakReference, ShapeKind.FinalReference, ShapeKind.PhantomReference];
    let enqueued = '';
    vm.onPause = (_, references) => {
      enqueued += vm.roots.flatMap((slot, index) => (references.includes(vm.reference(slot)) ? [index] : [])).join('');
    };
    buildList(vm, 16, 100);
    kinds.forEach((kind, index) => refer(vm, index + 1, kind));
    vm.write(vm.roots[0], 0);
    vm.heap.collect(FULL);
    ensure(enqueued === '12', 'a dead object must first have its weak and its final reference enqueued');
    vm.write(vm.roots[0], vm.read(vm.reference(vm.roots[2]) + Reference.referent));
    ensureList(vm, 100);
    for (const index of [0, 2]) vm.write(vm.roots[index], 0);
    vm.heap.collect(FULL);
    ensure((enqueued as string) === '123', 'a finalized object must then have its phantom reference enqueued');
  }),
];

/** Runs every check, and throws at the first fault. */
export function checkCollector(collector: CollectorDefinition, options?: CheckOptions): void {
  expectCollector(collector);
  for (const { name, run } of conformanceChecks) {
    try {
      run(collector, options);
    } catch (error) {
      if (error instanceof Error) error.message = `${collector.name} fails '${name}': ${error.message}`;
      throw error;
    }
  }
}
