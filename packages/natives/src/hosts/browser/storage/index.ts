// Makes a browser's files last, in IndexedDB. It shares no class with the host, so that a bundle can keep it apart.
import type { BrowserHost } from '../browser-host.ts';
import { Catalogue } from './catalogue.ts';
import { Database, deleteDatabase } from './database.ts';
import { load } from './load.ts';
import { Store } from './store.ts';

function checkName(name: unknown): void {
  if (typeof name !== 'string' || name === '')
    throw new TypeError('the name of a store must be a string that is not empty');
}

/**
 * Lays a store's files over the host's, and keeps all changes there until the host is disposed. What the host has by
 * now is stored only once it changes. A store that does not exist is made.
 */
export async function openStorage(host: BrowserHost, name: string, signal?: AbortSignal): Promise<void> {
  if (typeof host?.files?.mount !== 'function') throw new TypeError('host must be a BrowserHost');
  checkName(name);
  await host.files.mount(async (tree) => {
    const database = await Database.open(name, signal);
    try {
      const { ids, lastId } = await load(database, tree);
      const store = new Store(database, new Catalogue(tree.root, ids, lastId), (why) =>
        host.writeLine(2, `tazza: ${why}`),
      );
      await store.measureRoom();
      return store;
    } catch (error) {
      await database.close();
      throw error;
    }
  });
}

/** Deletes a store with all its files, if there is one. It rejects while a VM uses the store. */
export async function deleteStorage(name: string): Promise<void> {
  checkName(name);
  await deleteDatabase(name);
}
