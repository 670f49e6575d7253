import { type ObjectReference, sizeOf } from '@tazza/heap-gc';
import { check, checkInspector } from '../checks.ts';
import type { Inspector } from '../inspector.ts';
import { type Contents, contentsOf } from './collections.ts';
import { isOfProgram, sourceName } from './names.ts';
import { isShownWhole, objectType, summarize, type ValueView, viewValue } from './values.ts';

/** A field, an element, or with a `key` an entry of a map. */
export interface ObjectSlot {
  readonly name: string;
  readonly key?: ValueView;
  readonly value: ValueView;
}

export interface ObjectView {
  readonly id: number;
  /** It changes when a collector moves the object. */
  readonly address: number;
  readonly size: number;
  readonly className: string;
  /** `Point`, or `int[3]`. */
  readonly type: string;
  readonly summary: string | undefined;
  /** The fewest references that lead to it from a root. */
  readonly depth: number;
  /** Whether it can be read as its contents. It is, unless its fields are asked for. */
  readonly isCollection: boolean;
  readonly shows: 'fields' | 'elements';
  /** How many of those it has, shown or not. */
  readonly slotCount: number;
  /** The index of the first that is shown. */
  readonly from: number;
  /** Undefined if it is closed. Elements come a page at a time. */
  readonly slots: readonly ObjectSlot[] | undefined;
}

export interface HeapGraph {
  /** Breadth first. */
  readonly objects: readonly ObjectView[];
  /** False if the limit has left some out. */
  readonly isComplete: boolean;
  /** How many elements an object shows at once. */
  readonly pageSize: number;
}

/** How to show one object. */
export interface ObjectOptions {
  /** The index of an element to begin at. */
  readonly from?: number;
  /** For a collection: its fields, in place of its contents. */
  readonly showsFields?: boolean;
}

export interface GraphOptions {
  /** Objects of the program, arrays, collections and the small ones of `java.util` are open unless this says otherwise. */
  readonly isOpen?: ReadonlyMap<number, boolean>;
  readonly shown?: ReadonlyMap<number, ObjectOptions>;
  readonly limit?: number;
}

const PAGE_SIZE = 16;
/** That takes in the nodes of collections, and leaves out a `Scanner`. */
const MOST_PLAIN_FIELDS = 12;
const LONGEST_TEXT = 100_000;

function viewContents(inspector: Inspector, contents: Contents, from: number): ObjectSlot[] {
  // A short string or a box reads better in its place than at the end of an arrow.
  const view = (address: ObjectReference): ValueView => {
    const id = inspector.ids.idOf(address);
    const value = viewValue(inspector, { type: 'L', id });
    return id !== 0 && isShownWhole(inspector, id) ? { type: value.type, text: value.text } : value;
  };
  const slots: ObjectSlot[] = [];
  let index = 0;
  for (const [first, second] of contents.items()) {
    if (index === Math.min(from + PAGE_SIZE, contents.size)) break;
    const name = `[${index}]`;
    if (index++ < from) continue;
    slots.push(second === undefined ? { name, value: view(first) } : { name, key: view(first), value: view(second) });
  }
  return slots;
}

function viewObject(inspector: Inspector, id: number, depth: number, options: GraphOptions): ObjectView {
  const { vm, ids, objects } = inspector;
  const { from: wanted = 0, showsFields = false } = options.shown?.get(id) ?? {};
  const address = ids.require(id);
  const type = objects.classOf(id);
  const summary = summarize(inspector, id, LONGEST_TEXT);
  const fields = objects.fieldsOf(type);
  const collection = contentsOf(vm, address);
  const contents = showsFields ? undefined : collection;
  const elementCount = type.isArray ? objects.length(id) : contents?.size;
  const from = Math.max(Math.min(wanted, (elementCount ?? 0) - 1), 0);
  const slots = (): ObjectSlot[] => {
    if (contents) return viewContents(inspector, contents, from);
    if (elementCount === undefined)
      return fields.map((field) => ({ name: field.name, value: viewValue(inspector, objects.getField(id, field)) }));
    return objects
      .elements(id, from, Math.min(elementCount - from, PAGE_SIZE))
      .map((value, index) => ({ name: `[${from + index}]`, value: viewValue(inspector, value) }));
  };
  const isPlain =
    type.isArray ||
    isOfProgram(type) ||
    (type.packageName === 'java/util' && fields.length <= MOST_PLAIN_FIELDS) ||
    collection !== undefined;
  return {
    id,
    address,
    size: sizeOf(vm.memory, address),
    className: sourceName(type),
    type: objectType(inspector, id),
    summary,
    depth,
    isCollection: collection !== undefined,
    shows: elementCount === undefined ? 'fields' : 'elements',
    slotCount: elementCount ?? fields.length,
    from,
    slots: (options.isOpen?.get(id) ?? (isPlain && summary === undefined)) ? slots() : undefined,
  };
}

/** The objects with the ids in `roots`, and all that the open ones lead to (JVMS 2.5.3). */
export function viewHeapGraph(inspector: Inspector, roots: readonly number[], options: GraphOptions = {}): HeapGraph {
  checkInspector(inspector);
  check(Array.isArray(roots), 'roots', 'an array of ids');
  const { limit = 60 } = options;
  // A map's iterator also visits the entries that are added meanwhile.
  const depths = new Map(roots.filter((id) => inspector.ids.addressOf(id) !== 0).map((id) => [id, 0]));
  const objects: ObjectView[] = [];
  for (const [id, depth] of depths) {
    if (objects.length === limit) break;
    const view = viewObject(inspector, id, depth, options);
    objects.push(view);
    for (const { key, value } of view.slots ?? [])
      for (const object of [key?.object, value.object])
        if (object !== undefined && !depths.has(object)) depths.set(object, depth + 1);
  }
  return { objects, isComplete: objects.length === depths.size, pageSize: PAGE_SIZE };
}
