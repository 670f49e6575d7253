import { createStore, get, keys, promisifyRequest } from 'idb-keyval';
import { Refusal } from './files.ts';
import { read, write, type Written } from './format.ts';
import { newProject, type Project } from './project.ts';

export interface Listed {
  id: string;
  name: string;
}

interface Stored extends Written {
  savedAt: number;
  /** Changes with every save. */
  revision: string;
}

/** Another tab has saved the project since this one read it. */
export class Conflict extends Error {}

const uniqueName = (): string => newProject('', {}).id;

/**
 * Projects in IndexedDB. A project is the record `ID`, and each file that is not text a record `ID/NAME` of its own,
 * so that a keystroke does not write a jar again.
 */
export class ProjectStore {
  private readonly store = createStore('tazza', 'projects');
  private readonly names = new WeakMap<Uint8Array, string>();
  private readonly revisions = new Map<string, string>();

  /** The last saved first. */
  async list(): Promise<Listed[]> {
    const ids = (await keys<string>(this.store)).filter((key) => !key.includes('/'));
    const records = await Promise.all(ids.map(async (id) => ({ ...(await get<Partial<Stored>>(id, this.store)), id })));
    records.sort((a, b) => (b.savedAt ?? 0) - (a.savedAt ?? 0));
    return records.map(({ id, name }) => ({ id, name: String(name) }));
  }

  async load(id: string): Promise<Project> {
    const record = await get<Stored>(id, this.store);
    const recall = async (name: string): Promise<Uint8Array> => {
      const bytes = await get<Uint8Array>(`${id}/${name}`, this.store);
      if (!bytes) throw new Refusal('A file of the saved project is missing.');
      this.names.set(bytes, name);
      return bytes;
    };
    const project = { ...(await read('The saved project', record, recall)), id };
    this.revisions.set(id, (record as Stored).revision);
    return project;
  }

  /** All or nothing: if this rejects, the last save stands. */
  async save(project: Project): Promise<void> {
    const { id } = project;
    const wanted = new Map<IDBValidKey, Uint8Array>();
    const keep = (bytes: Uint8Array): string => {
      const name = this.names.get(bytes) ?? uniqueName();
      this.names.set(bytes, name);
      wanted.set(`${id}/${name}`, bytes);
      return name;
    };
    const record: Stored = { ...write(project, keep), savedAt: Date.now(), revision: uniqueName() };
    await this.store('readwrite', async (records) => {
      const [old, present] = await Promise.all([
        promisifyRequest<Stored | undefined>(records.get(id)),
        promisifyRequest(records.getAllKeys(bytesRange(id))),
      ]);
      if (old && old.revision !== this.revisions.get(id)) throw new Conflict();
      for (const key of present) if (!wanted.delete(key)) records.delete(key);
      for (const [key, bytes] of wanted) records.put(bytes, key);
      records.put(record, id);
      await promisifyRequest(records.transaction);
    });
    this.revisions.set(id, record.revision);
  }

  remove(id: string): Promise<void> {
    return this.store('readwrite', (records) => {
      for (const key of [id, bytesRange(id)]) records.delete(key);
      return promisifyRequest(records.transaction);
    });
  }
}

function bytesRange(id: string): IDBKeyRange {
  return IDBKeyRange.bound(`${id}/`, `${id}/\uffff`);
}
