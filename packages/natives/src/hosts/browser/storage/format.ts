// What a store holds. Every later release must open this: see "The stored format" in docs/embedding.md.

/** The version of the database. A change of the format takes the next, and converts older stores in `upgrade`. */
export const VERSION = 1;
export const BLOCK_BYTES = 16384;
export const ROOT = 1;
export const TABLES = ['inodes', 'names', 'blocks'] as const;

/** Of its database, and of its lock. */
export const resourceName = (store: string): string => `tazza-storage:${store}`;

export interface InodeRecord {
  readonly id: number;
  readonly type: 'directory' | 'file' | 'link';
  /** Of a file. */
  readonly size?: number;
  /** Of a link. */
  readonly target?: string;
  readonly permissions: number;
  /** In nanoseconds since 1970. */
  readonly accessed: bigint;
  readonly modified: bigint;
  readonly changed: bigint;
  readonly created: bigint;
  readonly attributes: Map<string, Uint8Array> | undefined;
}

export interface NameRecord {
  readonly directory: number;
  readonly name: string;
  readonly inode: number;
}

/** What no block has is zeros. */
export interface BlockRecord {
  readonly inode: number;
  readonly index: number;
  readonly bytes: Uint8Array;
}

export interface Records {
  inodes: InodeRecord;
  names: NameRecord;
  blocks: BlockRecord;
}

export function upgrade(database: IDBDatabase): void {
  database.createObjectStore('inodes', { keyPath: 'id' });
  database.createObjectStore('names', { keyPath: ['directory', 'name'] });
  database.createObjectStore('blocks', { keyPath: ['inode', 'index'] });
}
