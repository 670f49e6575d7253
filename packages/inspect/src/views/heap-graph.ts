import { sizeOf } from '@tazza/heap-gc';
import type { Inspector } from '../inspector.ts';
import { isOfProgram, sourceName } from './names.ts';
import { objectType, summarize, type ValueView, viewValue } from './values.ts';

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
  /** How many fields or elements it has, shown or not. */
  readonly slotCount: number;
  /** Undefined if it is closed. A long array has only its first elements. */
  readonly slots: readonly { readonly name: string; readonly value: ValueView }[] | undefined;
}

export interface HeapGraph {
  /** Breadth first. */
  readonly objects: readonly ObjectView[];
  /** False if the limit has left some out. */
  readonly isComplete: boolean;
}

export interface GraphOptions {
  /** Objects of the program, arrays and the collections of `java.util` are open unless this says otherwise. */
  readonly isOpen?: ReadonlyMap<number, boolean>;
  readonly limit?: number;
}

const ELEMENTS = 16;

function viewObject(inspector: Inspector, id: number, depth: number, wantsOpen: boolean | undefined): ObjectView {
  const { vm, ids, objects } = inspector;
  const type = objects.classOf(id);
  const summary = summarize(inspector, id);
  const fields = objects.fieldsOf(type);
  const slotCount = type.isArray ? objects.length(id) : fields.length;
  const isPlain = type.isArray || isOfProgram(type) || type.packageName === 'java/util';
  const slots = (): ObjectView['slots'] =>
    type.isArray
      ? objects
          .elements(id, 0, Math.min(slotCount, ELEMENTS))
          .map((value, index) => ({ name: `[${index}]`, value: viewValue(inspector, value) }))
      : fields.map((field) => ({ name: field.name, value: viewValue(inspector, objects.getField(id, field)) }));
  const address = ids.require(id);
  return {
    id,
    address,
    size: sizeOf(vm.memory, address),
    className: sourceName(type),
    type: objectType(inspector, id),
    summary,
    depth,
    slotCount,
    slots: (wantsOpen ?? (isPlain && summary === undefined)) ? slots() : undefined,
  };
}

/** The objects with the ids in `roots`, and all that the open ones lead to (JVMS 2.5.3). */
export function viewHeapGraph(
  inspector: Inspector,
  roots: readonly number[],
  { isOpen, limit = 60 }: GraphOptions = {},
): HeapGraph {
  // A map's iterator also visits the entries that are added meanwhile.
  const depths = new Map(roots.filter((id) => inspector.ids.addressOf(id) !== 0).map((id) => [id, 0]));
  const objects: ObjectView[] = [];
  for (const [id, depth] of depths) {
    if (objects.length === limit) break;
    const view = viewObject(inspector, id, depth, isOpen?.get(id));
    objects.push(view);
    for (const { value } of view.slots ?? [])
      if (value.object !== undefined && !depths.has(value.object)) depths.set(value.object, depth + 1);
  }
  return { objects, isComplete: objects.length === depths.size };
}
