// What the library's collections hold, read from their fields.
import { Header, type ObjectReference } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import type { HeapAccess } from '@tazza/runtime';

/** An element, or a key and its value. */
export type Item = readonly [element: ObjectReference] | readonly [key: ObjectReference, value: ObjectReference];

export interface Contents {
  readonly size: number;
  /** In the order of its iterator. One that is being changed may give fewer than `size`, or go round for ever. */
  items(): Iterable<Item>;
}

type Reader = (heap: Reading, object: ObjectReference) => Contents | undefined;

/** No balanced tree is deeper, and no view is wrapped more often. */
const DEEPEST = 128;

/** An object whose constructor has not finished has null in its fields, so null reads as empty. */
class Reading {
  readonly vm: HeapAccess;
  private depth = 0;

  constructor(vm: HeapAccess) {
    this.vm = vm;
  }

  get(object: ObjectReference, field: string): ObjectReference {
    return object && this.vm.objects.getReference(object, field);
  }

  int(object: ObjectReference, field: string): number {
    return object && this.vm.objects.get(object, field);
  }

  length(array: ObjectReference): number {
    return array && this.vm.objects.length(array);
  }

  contents(object: ObjectReference): Contents | undefined {
    if (object === 0 || this.depth++ > DEEPEST) return undefined;
    for (let type: JavaClass | undefined = this.vm.objects.classOf(object); type; type = type.superclass) {
      const name = type.name.replace(/^java\/util\/(concurrent\/)?/, '');
      if (type.loader.isBoot && name !== type.name && Object.hasOwn(READERS, name)) return READERS[name](this, object);
    }
    return undefined;
  }

  /** `size` elements of an array, which is a ring. */
  slice(array: ObjectReference, size = this.length(array), start = 0): Contents {
    const length = this.length(array);
    const { objects } = this.vm;
    return {
      size,
      *items() {
        for (let i = 0; i < Math.min(size, length); i++) yield [objects.element(array, (start + i) % length)];
      },
    };
  }

  *chain(first: ObjectReference, link: string): Iterable<ObjectReference> {
    let left = this.vm.heap.used / Header.SIZE;
    for (let node = first; node !== 0 && left-- > 0; node = this.get(node, link)) yield node;
  }

  *buckets(table: ObjectReference, isBackwards = false): Iterable<ObjectReference> {
    const length = this.length(table);
    for (let i = 0; i < length; i++) {
      const bin = this.vm.objects.element(table, isBackwards ? length - 1 - i : i);
      const isTree = bin !== 0 && this.vm.objects.classOf(bin).name.endsWith('$TreeBin');
      yield* this.chain(isTree ? this.get(bin, 'first') : bin, 'next');
    }
  }

  *inOrder(root: ObjectReference): Iterable<ObjectReference> {
    const path: ObjectReference[] = [];
    for (let node: ObjectReference | undefined = root; ; node = this.get(node, 'right')) {
      for (; node !== 0 && path.length < DEEPEST; node = this.get(node, 'left')) path.push(node);
      if ((node = path.pop()) === undefined) return;
      yield node;
    }
  }

  /** One or two fields of each node. Without a `size`, those with null in the last field are left out. */
  nodes(nodes: () => Iterable<ObjectReference>, fields: readonly string[], size?: number): Contents {
    const read = (node: ObjectReference): Item => fields.map((field) => this.get(node, field)) as unknown as Item;
    function* items(): Iterable<Item> {
      for (const node of nodes()) {
        const item = read(node);
        if (size !== undefined || item.at(-1) !== 0) yield item;
      }
    }
    return size === undefined ? listed([...items()]) : { size, items };
  }

  /** A table of keys, or of keys and values in turn, with null in its free places. */
  probed(table: ObjectReference, width: 1 | 2): Contents {
    const all = table === 0 ? [] : this.vm.objects.elements(table);
    return listed(
      all.flatMap((key, i): Item[] => (i % width !== 0 || key === 0 ? [] : [width === 1 ? [key] : [key, all[i + 1]]])),
    );
  }

  /** Null for the object that a map keeps in place of null. */
  unmask(object: ObjectReference, className: string, field: string): ObjectReference {
    return object === this.vm.objects.getStaticReference(this.vm.classes.boot(className), field) ? 0 : object;
  }
}

function listed(items: readonly Item[]): Contents {
  return { size: items.length, items: () => items };
}

function mapped(contents: Contents | undefined, change: (item: Item) => Item): Contents | undefined {
  return (
    contents && {
      size: contents.size,
      *items() {
        for (const item of contents.items()) yield change(item);
      },
    }
  );
}

function range(contents: Contents | undefined, from: number, size: number): Contents | undefined {
  return (
    contents && {
      size,
      *items() {
        let index = 0;
        for (const item of contents.items()) if (index++ >= from) yield item;
      },
    }
  );
}

const ENTRY = ['key', 'value'];
const array =
  (field: string, size?: string): Reader =>
  (heap, list) =>
    heap.slice(heap.get(list, field), size === undefined ? undefined : heap.int(list, size));
const wrapper =
  (field: string): Reader =>
  (heap, view) =>
    heap.contents(heap.get(view, field));
const keys =
  (field: string): Reader =>
  (heap, set) =>
    mapped(heap.contents(heap.get(set, field)), ([key]) => [key]);
const values =
  (field: string): Reader =>
  (heap, view) =>
    mapped(heap.contents(heap.get(view, field)), ([, value = 0]) => [value]);
const subList: Reader = (heap, list) =>
  range(heap.contents(heap.get(list, 'root')), heap.int(list, 'offset'), heap.int(list, 'size'));
const queue =
  (head: string): Reader =>
  (heap, list) =>
    heap.nodes(() => heap.chain(heap.get(list, head), 'next'), ['item']);
const empty: Reader = () => listed([]);
const single =
  (...fields: string[]): Reader =>
  (heap, one) =>
    heap.nodes(() => [one], fields, 1);

/** The second is an `Object` of the library's own if there is none. */
const oneOrTwo: Reader = (heap, list) => {
  const [first, second] = [heap.get(list, 'e0'), heap.get(list, 'e1')];
  return listed(heap.unmask(second, 'java/util/ImmutableCollections', 'EMPTY') === 0 ? [[first]] : [[first], [second]]);
};

function enumSet(heap: Reading, set: ObjectReference, has: (ordinal: number) => boolean): Contents {
  return listed([...heap.slice(heap.get(set, 'universe')).items()].filter((_, ordinal) => has(ordinal)));
}

/** By the name of a class of `java.util` or `java.util.concurrent`. */
const READERS: Readonly<Record<string, Reader>> = {
  ArrayList: array('elementData', 'size'),
  Vector: array('elementData', 'elementCount'),
  PriorityQueue: array('queue', 'size'),
  PriorityBlockingQueue: array('queue', 'size'),
  CopyOnWriteArrayList: array('array'),
  CopyOnWriteArraySet: wrapper('al'),
  Arrays$ArrayList: array('a'),
  ArrayList$SubList: subList,
  AbstractList$SubList: subList,
  ArrayDeque(heap, deque) {
    const [elements, head, tail] = [heap.get(deque, 'elements'), heap.int(deque, 'head'), heap.int(deque, 'tail')];
    return heap.slice(elements, tail - head + (tail < head ? heap.length(elements) : 0), head);
  },
  ArrayBlockingQueue: (heap, ring) =>
    heap.slice(heap.get(ring, 'items'), heap.int(ring, 'count'), heap.int(ring, 'takeIndex')),
  LinkedList: (heap, list) =>
    heap.nodes(() => heap.chain(heap.get(list, 'first'), 'next'), ['item'], heap.int(list, 'size')),
  LinkedBlockingQueue: queue('head'),
  LinkedBlockingDeque: queue('first'),
  ConcurrentLinkedQueue: queue('head'),
  ConcurrentLinkedDeque: queue('head'),

  HashMap: (heap, map) => heap.nodes(() => heap.buckets(heap.get(map, 'table')), ENTRY, heap.int(map, 'size')),
  LinkedHashMap: (heap, map) =>
    heap.nodes(() => heap.chain(heap.get(map, 'head'), 'after'), ENTRY, heap.int(map, 'size')),
  TreeMap: (heap, map) => heap.nodes(() => heap.inOrder(heap.get(map, 'root')), ENTRY, heap.int(map, 'size')),
  Hashtable: (heap, map) => heap.nodes(() => heap.buckets(heap.get(map, 'table'), true), ENTRY, heap.int(map, 'count')),
  Properties: wrapper('map'),
  ConcurrentHashMap: (heap, map) =>
    heap.nodes(
      function* () {
        yield* heap.buckets(heap.get(map, 'table'));
        yield* heap.buckets(heap.get(map, 'nextTable'));
      },
      ['key', 'val'],
    ),
  ConcurrentSkipListMap: (heap, map) =>
    heap.nodes(() => heap.chain(heap.get(heap.get(map, 'head'), 'node'), 'next'), ['key', 'val']),
  IdentityHashMap: (heap, map) =>
    mapped(heap.probed(heap.get(map, 'table'), 2), ([key, value = 0]) => [
      heap.unmask(key, 'java/util/IdentityHashMap', 'NULL_KEY'),
      value,
    ]),
  WeakHashMap(heap, map) {
    const { objects } = heap.vm;
    const entries: ObjectReference[] = [];
    for (const [first] of [...heap.slice(heap.get(map, 'table')).items()].reverse()) {
      // By its name alone, `next` would be that of `Reference`.
      const next = (entry: ObjectReference): ObjectReference =>
        objects.read(entry, objects.fieldOf(objects.classOf(entry), 'next').offset, 'L') as ObjectReference;
      for (let entry = first; entry !== 0; entry = next(entry))
        if (heap.get(entry, 'referent') !== 0) entries.push(entry);
    }
    const keyOf = (entry: ObjectReference): ObjectReference =>
      heap.unmask(heap.get(entry, 'referent'), 'java/util/WeakHashMap', 'NULL_KEY');
    return listed(entries.map((entry) => [keyOf(entry), heap.get(entry, 'value')]));
  },
  EnumMap(heap, map) {
    const constants = [...heap.slice(heap.get(map, 'keyUniverse')).items()];
    const all = [...heap.slice(heap.get(map, 'vals')).items()];
    return listed(
      all.flatMap(([value], i): Item[] =>
        value === 0 ? [] : [[constants[i][0], heap.unmask(value, 'java/util/EnumMap', 'NULL')]],
      ),
    );
  },

  HashSet: keys('map'),
  TreeSet: keys('m'),
  ConcurrentSkipListSet: keys('m'),
  ConcurrentHashMap$KeySetView: keys('map'),
  HashMap$KeySet: keys('this$0'),
  HashMap$Values: values('this$0'),
  TreeMap$KeySet: keys('m'),
  TreeMap$Values: values('this$0'),
  RegularEnumSet: (heap, set) =>
    enumSet(heap, set, (ordinal) => ((heap.vm.objects.getLong(set, 'elements') >> BigInt(ordinal)) & 1n) === 1n),
  JumboEnumSet(heap, set) {
    const words = heap.get(set, 'elements');
    return enumSet(
      heap,
      set,
      (ordinal) =>
        words !== 0 && ((heap.vm.memory.u8[words + Header.elements + (ordinal >> 3)] >> (ordinal & 7)) & 1) === 1,
    );
  },

  ImmutableCollections$List12: oneOrTwo,
  ImmutableCollections$Set12: oneOrTwo,
  ImmutableCollections$ListN: array('elements'),
  ImmutableCollections$SubList: subList,
  ImmutableCollections$SetN: (heap, set) => heap.probed(heap.get(set, 'elements'), 1),
  ImmutableCollections$Map1: single('k0', 'v0'),
  ImmutableCollections$MapN: (heap, map) => heap.probed(heap.get(map, 'table'), 2),
  Collections$UnmodifiableCollection: wrapper('c'),
  Collections$SynchronizedCollection: wrapper('c'),
  Collections$CheckedCollection: wrapper('c'),
  Collections$UnmodifiableMap: wrapper('m'),
  Collections$SynchronizedMap: wrapper('m'),
  Collections$CheckedMap: wrapper('m'),
  Collections$SetFromMap: keys('m'),
  Collections$EmptyList: empty,
  Collections$EmptySet: empty,
  Collections$EmptyMap: empty,
  Collections$SingletonList: single('element'),
  Collections$SingletonSet: single('element'),
  Collections$SingletonMap: single('k', 'v'),
};

/** Undefined for an object that is no collection that this knows. It is valid until the VM runs again. */
export function contentsOf(vm: HeapAccess, object: ObjectReference): Contents | undefined {
  return new Reading(vm).contents(object);
}
