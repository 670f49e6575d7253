// Programs for the mock VM. Each builds its live objects and returns a function that does one round of work.
import { Header } from '@tazza/heap-gc';

function randomNumbers() {
  let state = 1;
  return (bound) => ((state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 4) % bound;
}

const element = (array, index) => array + Header.elements + 4 * index;

function treeBuilder(vm) {
  const shape = vm.defineShape({ size: 24 }, [8, 12]);
  const build = (size, depth = 1) => {
    if (size === 0) return 0;
    const [left, right] = [vm.roots[2 * depth], vm.roots[2 * depth + 1]];
    vm.write(left, build(size >> 1, depth + 1));
    vm.write(right, build((size - 1) >> 1, depth + 1));
    const node = vm.newInstance(shape);
    vm.heap.storeReference(node, node + 8, vm.read(left));
    vm.heap.storeReference(node, node + 12, vm.read(right));
    vm.write(left, 0);
    vm.write(right, 0);
    return node;
  };
  return build;
}

/** Short-lived trees, beside one of 29 MB. */
function trees(vm) {
  const build = treeBuilder(vm);
  vm.write(vm.roots[0], build(1_200_000));
  return () => {
    for (const size of [20, 400, 8000, 160_000]) for (let done = 0; done < 1_280_000; done += size) build(size);
  };
}

/** 200 MB of trees of 2 KB, which are replaced at random. */
function forest(vm) {
  const [build, random, count, [table]] = [treeBuilder(vm), randomNumbers(), 100_000, vm.roots];
  vm.write(table, vm.newArray(vm.objects, count));
  const replace = (index) => {
    const tree = build(87);
    vm.heap.storeReference(vm.read(table), element(vm.read(table), index), tree);
  };
  for (let index = 0; index < count; index++) replace(index);
  return () => {
    for (let i = 0; i < 20_000; i++) {
      if (i % 4 === 0) replace(random(count));
      else build(87);
      if (i % 256 === 0) vm.heap.step();
    }
  };
}

/** A random graph of 50 MB, whose nodes are replaced one by one. */
function graph(vm) {
  const [random, count, degree, [table, edges, data]] = [randomNumbers(), 400_000, 6, vm.roots];
  const shape = vm.defineShape({ size: 24 }, [8, 12]);
  const store = (object, slot, value) => vm.heap.storeReference(object, slot, value);
  const nodeAt = (index) => vm.read(element(vm.read(table), index));
  const connect = (from, edge, to) => store(vm.read(from + 8), element(vm.read(from + 8), edge), to);
  const create = (index) => {
    vm.write(edges, vm.newArray(vm.objects, degree));
    vm.write(data, vm.newArray(vm.bytes, 8 + 4 * (index % 16)));
    const node = vm.newInstance(shape);
    store(node, node + 8, vm.read(edges));
    store(node, node + 12, vm.read(data));
    const old = nodeAt(index);
    store(vm.read(table), element(vm.read(table), index), node);
    for (let edge = 0; old !== 0 && edge < degree; edge++) {
      const neighbour = vm.read(element(vm.read(old + 8), edge));
      connect(node, edge, neighbour);
      connect(neighbour, edge ^ 1, node);
    }
  };
  vm.write(table, vm.newArray(vm.objects, count));
  for (let index = 0; index < count; index++) create(index);
  for (let index = 0; index < count * 3; index++) {
    const [edge, from] = [2 * (index % 3), Math.floor(index / 3)];
    const to = (from * [7919, 104_729, 15_485_863][index % 3] + 1) % count;
    connect(nodeAt(from), edge, nodeAt(to));
    connect(nodeAt(to), edge + 1, nodeAt(from));
  }
  return () => {
    for (let i = 0; i < 30_000; i++) create(random(count));
  };
}

/** 100 MB of arrays of 2 KB to 4 MB, which die in no order. */
function arrays(vm) {
  const [random, count, [table]] = [randomNumbers(), 200, vm.roots];
  vm.write(table, vm.newArray(vm.objects, count));
  return () => {
    for (let i = 0; i < 400; i++) {
      const magnitude = 2048 << random(11);
      const bytes = magnitude + random(magnitude);
      const array = i % 4 === 0 ? vm.newArray(vm.objects, bytes >> 2) : vm.newArray(vm.bytes, bytes);
      vm.heap.storeReference(vm.read(table), element(vm.read(table), random(count)), array);
    }
  };
}

/** Nothing but whole-heap collections of the forest, a twentieth of which has died each time. */
function full(vm) {
  const round = forest(vm);
  return () => {
    round();
    vm.heap.collect({ cause: 'System.gc()', full: true });
  };
}

export const workloads = { trees, forest, graph, arrays, full };
