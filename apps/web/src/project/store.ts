import { createStore, get, keys, promisifyRequest } from 'idb-keyval';
import { read, write, type Written } from './format.ts';
import { type Contents, newProject, type Project } from './project.ts';
import { Refusal } from './refusal.ts';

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

/** By path. A name stands for the same contents for ever. */
type KeptFiles = Map<string, { name: string; contents: Contents }>;

const uniqueName = (): string => newProject('', {}).id;

/**
 * Projects in IndexedDB. A project is the record `ID`, and each file a record `ID/NAME` of its own, so that a keystroke
 * writes one file again.
 */
export class ProjectStore {
  private readonly store = createStore('tazza', 'projects');
  /** Of the project that was last read or written. */
  private kept: KeptFiles = new Map();
  private readonly revisions = new Map<string, string>();

  /** The last saved first. */
  async list(): Promise<Listed[]> {
    const ids = (await keys<string>(this.store)).filter((key) => !key.includes('/'));
    const records = await Promise.all(ids.map(async (id) => ({ ...(await get<Partial<Stored>>(id, this.store)), id })));
    records.sort((a, b) => (b.savedAt ?? 0) - (a.savedAt ?? 0));
    return records.map(({ id, name }) => ({ id, name: String(name) }));
  }

  async load(id: string): Promise<Project> {
    const [record, keys, values] = await this.store('readonly', (records) =>
      Promise.all([
        promisifyRequest<Stored>(records.get(id)),
        promisifyRequest(records.getAllKeys(filesRange(id))),
        promisifyRequest<Contents[]>(records.getAll(filesRange(id))),
      ]),
    );
    const byKey = new Map(keys.map((key, i) => [key, values[i]]));
    const files: KeptFiles = new Map();
    const recall = (name: string, path: string): Contents => {
      const contents = byKey.get(`${id}/${name}`);
      if (contents === undefined) throw new Refusal('A file of the saved project is missing.');
      files.set(path, { name, contents });
      return contents;
    };
    const project = { ...read('The saved project', record, recall), id };
    this.revisions.set(id, record.revision);
    this.kept = files;
    return project;
  }

  /** All or nothing: if this rejects, the last save stands. */
  async save(project: Project): Promise<void> {
    const { id } = project;
    const wanted = new Map<IDBValidKey, Contents>();
    const files: KeptFiles = new Map();
    const keep = (contents: Contents, path: string): string => {
      const known = this.kept.get(path);
      const name = known?.contents === contents ? known.name : uniqueName();
      files.set(path, { name, contents });
      wanted.set(`${id}/${name}`, contents);
      return name;
    };
    const record: Stored = { ...write(project, keep), savedAt: Date.now(), revision: uniqueName() };
    await this.store('readwrite', async (records) => {
      const [old, present] = await Promise.all([
        promisifyRequest<Stored | undefined>(records.get(id)),
        promisifyRequest(records.getAllKeys(filesRange(id))),
      ]);
      if (old && old.revision !== this.revisions.get(id)) throw new Conflict();
      for (const key of present) if (!wanted.delete(key)) records.delete(key);
      for (const [key, contents] of wanted) records.put(contents, key);
      records.put(record, id);
      await promisifyRequest(records.transaction);
    });
    this.revisions.set(id, record.revision);
    this.kept = files;
  }

  saveStart({ id, main, isMainPinned }: Project): Promise<void> {
    return this.store('readwrite', async (records) => {
      const record = await promisifyRequest<Stored | undefined>(records.get(id));
      if (record) records.put({ ...record, main, isMainPinned }, id);
      await promisifyRequest(records.transaction);
    });
  }

  remove(id: string): Promise<void> {
    return this.store('readwrite', (records) => {
      for (const key of [id, filesRange(id)]) records.delete(key);
      return promisifyRequest(records.transaction);
    });
  }
}

function filesRange(id: string): IDBKeyRange {
  return IDBKeyRange.bound(`${id}/`, `${id}/\uffff`);
}
