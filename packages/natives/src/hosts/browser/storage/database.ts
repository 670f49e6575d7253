// A store's database, and the lock that gives it to one VM.
import { type Records, resourceName, TABLES, upgrade, VERSION } from './format.ts';

/** A page that is reloaded lets go of its lock a moment after the new one has started. */
const LOCK_WAIT = 3000;
const RECORDS_AT_ONCE = 1024;

/** The changes of one transaction, in order. */
export type Batch = ({ table: keyof Records } & ({ put: object } | { delete: IDBValidKey | IDBKeyRange }))[];

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Resolves to a function that gives the lock back. */
async function lock(name: string, signal: AbortSignal | undefined): Promise<() => Promise<void>> {
  if (!globalThis.navigator?.locks || !globalThis.indexedDB) {
    throw new Error(`the store ${name} needs IndexedDB and Web Locks, which a page has only on HTTPS or localhost`);
  }
  const timeout = AbortSignal.timeout(LOCK_WAIT);
  const options = { signal: signal ? AbortSignal.any([signal, timeout]) : timeout };
  return new Promise((resolve, reject) => {
    const hold = (): Promise<void> => new Promise((release) => resolve(async () => (release(), void (await held))));
    const held: Promise<unknown> = navigator.locks.request(resourceName(name), options, hold).catch((error: Error) => {
      if (signal?.aborted) return reject(signal.reason);
      const why = timeout.aborted
        ? 'is in use by another VM, in this tab or another'
        : `cannot be opened: ${error.message}`;
      reject(new Error(`the store ${name} ${why}`, { cause: error }));
    });
  });
}

export async function deleteDatabase(name: string): Promise<void> {
  const unlock = await lock(name, undefined);
  try {
    await resultOf(indexedDB.deleteDatabase(resourceName(name)));
  } finally {
    await unlock();
  }
}

export class Database {
  readonly name: string;
  private readonly connection: IDBDatabase;
  private readonly unlock: () => Promise<void>;

  private constructor(name: string, connection: IDBDatabase, unlock: () => Promise<void>) {
    this.name = name;
    this.connection = connection;
    this.unlock = unlock;
  }

  static async open(name: string, signal: AbortSignal | undefined): Promise<Database> {
    const unlock = await lock(name, signal);
    try {
      const request = indexedDB.open(resourceName(name), VERSION);
      request.onupgradeneeded = () => upgrade(request.result);
      return new Database(name, await resultOf(request), unlock);
    } catch (cause) {
      await unlock();
      const { name: kind, message } = cause as Error;
      const why = kind === 'VersionError' ? 'it is from a newer release of Tazza' : message || kind;
      throw new Error(`the store ${name} cannot be opened: ${why}`, { cause });
    }
  }

  /** In the order of their keys. */
  async each<Table extends keyof Records>(table: Table, visit: (record: Records[Table]) => void): Promise<void> {
    for (let rest: IDBKeyRange | undefined; ;) {
      const store = this.connection.transaction(table).objectStore(table);
      const records = await resultOf(store.getAll(rest, RECORDS_AT_ONCE));
      for (const record of records) visit(record);
      if (records.length < RECORDS_AT_ONCE) return;
      const [last, { keyPath }] = [records.at(-1), store];
      rest = IDBKeyRange.lowerBound(
        Array.isArray(keyPath) ? keyPath.map((it) => last[it]) : last[keyPath as string],
        true,
      );
    }
  }

  /** Makes all the changes or none. It copies the records before it returns, and resolves when they are on the disk. */
  write(batch: Batch): Promise<void> {
    return new Promise((resolve, reject) => {
      const transaction = this.connection.transaction([...TABLES], 'readwrite', { durability: 'strict' });
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error ?? new Error('the browser has aborted the transaction'));
      try {
        for (const change of batch) {
          const store = transaction.objectStore(change.table);
          if ('put' in change) store.put(change.put);
          else store.delete(change.delete);
        }
        // Or else it would wait for the page, which may be closing, to hear of each request.
        transaction.commit();
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  }

  /** The bytes that the browser says are left for this origin. */
  async room(): Promise<number> {
    const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
    return quota - usage;
  }

  close(): Promise<void> {
    this.connection.close();
    return this.unlock();
  }
}
