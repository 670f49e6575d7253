type Properties = Record<string, unknown>;

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/**
 * What the JavaScript objects that some roots lead to hold, so that the same objects can be made to hold it again. It
 * cannot see the variables of a closure or a generator, private names, or the entries of a weak collection.
 */
export class SavedObjects {
  /** The contents of typed arrays. They may be large, so the caller keeps them. */
  readonly buffers: Uint8Array[] = [];
  private readonly arrays = new Map<unknown[], unknown[]>();
  private readonly maps = new Map<Map<unknown, unknown>, [unknown, unknown][]>();
  private readonly sets = new Map<Set<unknown>, unknown[]>();
  private readonly records = new Map<Properties, Properties>();

  /** An object for which `isLeftAlone` is true is neither saved nor followed. */
  constructor(roots: readonly object[], isLeftAlone: (object: object) => boolean) {
    // A set's iterator also visits what is added meanwhile.
    const found = new Set<object>(roots);
    const follow = (value: unknown): void => {
      if (typeof value === 'object' && value !== null) found.add(value);
    };
    for (const object of found) {
      if (isLeftAlone(object)) continue;
      if (Array.isArray(object)) {
        this.arrays.set(object, object.slice());
        object.forEach(follow);
      } else if (object instanceof Map) {
        this.maps.set(object, [...object]);
        object.forEach((value, key) => (follow(key), follow(value)));
      } else if (object instanceof Set) {
        this.sets.set(object, [...object]);
        object.forEach(follow);
      } else if (ArrayBuffer.isView(object)) {
        this.buffers.push(object instanceof Uint8Array ? object : bytesOf(object));
      } else {
        const copy: Properties = { ...object };
        this.records.set(object as Properties, copy);
        for (const key in copy) follow(copy[key]);
      }
    }
  }

  /** It writes only what has changed, since some objects are frozen. */
  restore(): void {
    for (const [array, elements] of this.arrays) {
      if (array.length !== elements.length) array.length = elements.length;
      for (let i = 0; i < elements.length; i++) if (!Object.is(array[i], elements[i])) array[i] = elements[i];
    }
    for (const [map, entries] of this.maps) {
      map.clear();
      for (const [key, value] of entries) map.set(key, value);
    }
    for (const [set, members] of this.sets) {
      set.clear();
      for (const member of members) set.add(member);
    }
    for (const [record, copy] of this.records) {
      for (const key of Object.keys(record)) if (!Object.hasOwn(copy, key)) Reflect.deleteProperty(record, key);
      for (const key in copy) if (!Object.is(record[key], copy[key])) record[key] = copy[key];
    }
  }
}
