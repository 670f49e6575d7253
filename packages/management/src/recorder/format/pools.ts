import { Bytes } from './bytes.ts';
import type { Type, Types, Values } from './types.ts';

interface Pool {
  readonly type: Type;
  /** What this epoch has been given. */
  readonly keys: Set<number>;
  readonly keysByText: Map<string, number>;
  readonly unwritten: Bytes;
  unwrittenCount: number;
}

/**
 * The constants that events refer to. An epoch is a stretch of events that needs no constants but its own. A reader keeps
 * a key's value from one chunk to the next, so no key ever has two meanings.
 */
export class Pools {
  epoch = 0;
  unwrittenBytes = 0;
  private readonly types: Types;
  private readonly pools = new Map<string, Pool>();
  private lastKey = 0;

  constructor(types: Types) {
    this.types = types;
  }

  newKey(): number {
    return ++this.lastKey;
  }

  /** Returns the key. `describe` is called once in an epoch, and may add other constants, of this type too. */
  add(typeName: string, key: number, describe: () => Values | string): number {
    const pool = this.poolOf(typeName);
    if (pool.keys.has(key)) return key;
    pool.keys.add(key);
    const value = describe();
    const out = pool.unwritten;
    const before = out.length;
    out.varint(key);
    if (typeof value === 'string') out.string(value);
    else this.types.write(out, pool.type, value, this.intern);
    pool.unwrittenCount++;
    this.unwrittenBytes += out.length - before;
    return key;
  }

  readonly intern = (typeName: string, text: string): number => {
    const { keysByText } = this.poolOf(typeName);
    let key = keysByText.get(text);
    if (key === undefined) keysByText.set(text, (key = this.add(typeName, this.newKey(), () => text)));
    return key;
  };

  /** What has been added since the last call, as a checkpoint lists it. */
  take(): Uint8Array {
    const filled = [...this.pools.values()].filter(({ unwrittenCount }) => unwrittenCount > 0);
    const out = new Bytes().varint(filled.length);
    for (const pool of filled) {
      out.varint(pool.type.id).varint(pool.unwrittenCount).append(pool.unwritten.take());
      pool.unwrittenCount = 0;
    }
    this.unwrittenBytes = 0;
    return out.contents;
  }

  beginEpoch(): void {
    this.epoch++;
    this.pools.clear();
    this.unwrittenBytes = 0;
  }

  private poolOf(typeName: string): Pool {
    let pool = this.pools.get(typeName);
    if (pool) return pool;
    const type = this.types.named(typeName);
    pool = { type, keys: new Set(), keysByText: new Map(), unwritten: new Bytes(), unwrittenCount: 0 };
    this.pools.set(typeName, pool);
    return pool;
  }
}
