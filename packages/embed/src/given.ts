// What JavaScript hands to Java, as it was at the time of the call. Taking it apart may run the user's getters and
// iterators, which must not happen while a Java thread runs.
import type { JavaClass } from '@tazza/loader';
import type { Handle } from '@tazza/runtime';
import { refOf, type Refs } from './handles.ts';

export type Given =
  | { kind: 'null' }
  | { kind: 'boolean'; value: boolean }
  | { kind: 'int' | 'double'; value: number }
  | { kind: 'long'; value: bigint }
  | { kind: 'string'; value: string }
  | { kind: 'java'; handle: Handle; type: JavaClass }
  | { kind: 'typed'; array: ArrayBufferView; element: string }
  | { kind: 'list' | 'set'; items: Given[] }
  /** Keys and values in turn. */
  | { kind: 'map'; items: Given[] }
  | { kind: 'function'; target: (...args: unknown[]) => unknown }
  | { kind: 'object'; target: Record<string, unknown> }
  | { kind: 'other'; name: string };

/** The element types of typed arrays, as descriptors. */
const ELEMENTS: Readonly<Record<string, string>> = {
  Int8Array: 'B',
  Uint8Array: 'B',
  Uint8ClampedArray: 'B',
  Uint16Array: 'C',
  Int16Array: 'S',
  Int32Array: 'I',
  BigInt64Array: 'J',
  Float32Array: 'F',
  Float64Array: 'D',
};
const DEEPEST = 200;

export function isInt(value: unknown): value is number {
  return typeof value === 'number' && Object.is(value, value | 0);
}

function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** Some values, with roots of their own for the Java objects among them, so that `using` cannot take those away. */
export class Givens {
  readonly values: Given[];
  private readonly refs: Refs;
  private readonly roots: Handle[] = [];

  constructor(refs: Refs, values: readonly unknown[]) {
    this.refs = refs;
    try {
      this.values = values.map((value) => this.take(value, 0));
    } catch (error) {
      this.release();
      throw error;
    }
  }

  release(): void {
    for (const { slot } of this.roots.splice(0)) this.refs.vm.handles.free(slot);
  }

  private take(value: unknown, depth: number): Given {
    if (value === null || (value === undefined && depth > 0)) return { kind: 'null' };
    if (typeof value === 'number') return { kind: isInt(value) ? 'int' : 'double', value };
    if (typeof value === 'string') return { kind: 'string', value };
    if (typeof value === 'boolean') return { kind: 'boolean', value };
    if (typeof value === 'bigint') {
      return BigInt.asIntN(64, value) === value ? { kind: 'long', value } : { kind: 'other', name: 'oversized bigint' };
    }
    if (typeof value !== 'object' && typeof value !== 'function') return { kind: 'other', name: typeof value };
    const ref = refOf(value);
    if (ref) {
      const { vm } = this.refs;
      const handle = vm.handles.global(this.refs.objectOf(ref));
      this.roots.push(handle);
      return { kind: 'java', handle, type: vm.objects.classOf(handle.object) };
    }
    if (typeof value === 'function') return { kind: 'function', target: value as () => unknown };
    return this.takeObject(value, depth);
  }

  private takeObject(value: object, depth: number): Given {
    if (depth > DEEPEST) throw new TypeError(`a value contains itself, or is nested more than ${DEEPEST} deep`);
    const take = (item: unknown): Given => this.take(item, depth + 1);
    const tag = tagOf(value);
    if (tag === 'Promise') return { kind: 'other', name: 'Promise (is an await missing?)' };
    if (ArrayBuffer.isView(value)) {
      const element = ELEMENTS[tag];
      return element ? { kind: 'typed', array: value, element } : { kind: 'other', name: tag };
    }
    if (tag === 'Map') return { kind: 'map', items: [...(value as Map<unknown, unknown>)].flat().map(take) };
    if (Symbol.iterator in value) {
      return { kind: tag === 'Set' ? 'set' : 'list', items: Array.from(value as Iterable<unknown>, take) };
    }
    const prototype: unknown = Object.getPrototypeOf(value);
    const entries = prototype === null || Object.getPrototypeOf(prototype) === null ? Object.entries(value) : undefined;
    if (entries?.every(([, item]) => typeof item !== 'function' || refOf(item))) {
      return { kind: 'map', items: entries.flat().map(take) };
    }
    return { kind: 'object', target: value as Record<string, unknown> };
  }
}

/** As an error names an argument. */
export function describeGiven(given: Given): string {
  switch (given.kind) {
    case 'java':
      return given.type.externalName;
    case 'typed':
      return tagOf(given.array);
    case 'other':
      return given.name;
    case 'int':
    case 'double':
      return `number ${given.value}`;
    case 'long':
      return 'bigint';
    case 'list':
      return 'array';
    default:
      return given.kind;
  }
}
