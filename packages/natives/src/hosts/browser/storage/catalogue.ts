// Which inodes a store has, which it should have, and the records that take it from the one to the other.
import { FileType } from '../../files.ts';
import type { Contents, Directory, Inode, SymbolicLink } from '../inodes.ts';
import type { Changes } from './changes.ts';
import type { Batch } from './database.ts';
import { BLOCK_BYTES, type InodeRecord, type NameRecord, ROOT } from './format.ts';

/** Nothing at or under these paths is stored. Each VM gets them anew. */
const VOLATILE = [['tmp'], ['dev'], ['opt', 'jdk'], ['opt', 'jars']];

interface Plan {
  readonly batch: Batch;
  /** To be called once the batch has been written. */
  confirm(): void;
}

type Place = readonly [directory: Directory, name: string];

const isDirectory = (inode: Inode): inode is Directory => inode.type === FileType.Directory;
const isFile = (inode: Inode): inode is Contents => inode.type === FileType.Regular;

/** The keys that start with an id, from some block on. Arrays come after all other keys. */
const keysOf = (id: number, first = 0): IDBKeyRange => IDBKeyRange.bound([id, first], [id, []]);

function recordOf(inode: Inode, id: number): InodeRecord {
  if (isDirectory(inode)) return { id, type: 'directory', ...inode.metadata };
  if (isFile(inode)) return { id, type: 'file', size: inode.size, ...inode.metadata };
  return { id, type: 'link', target: (inode as SymbolicLink).target, ...inode.metadata };
}

function* entriesBelow(top: Directory): Generator<[Directory, string, Inode]> {
  const directories = [top];
  for (const directory of directories) {
    for (const [name, inode] of directory.entries) {
      yield [directory, name, inode];
      if (isDirectory(inode)) directories.push(inode);
    }
  }
}

export class Catalogue {
  private readonly root: Directory;
  private readonly ids: Map<Inode, number>;
  private readonly places = new WeakMap<Inode, Place[]>();
  private lastId: number;

  constructor(root: Directory, ids: Map<Inode, number>, lastId: number) {
    this.root = root;
    this.ids = ids;
    this.lastId = lastId;
    for (const entry of entriesBelow(root)) this.link(...entry);
  }

  link(directory: Directory, name: string, inode: Inode): void {
    const places = this.places.get(inode) ?? [];
    places.push([directory, name]);
    this.places.set(inode, places);
  }

  unlink(directory: Directory, name: string, inode: Inode): void {
    const others = this.places.get(inode)?.filter((place) => place[0] !== directory || place[1] !== name);
    this.places.set(inode, others ?? []);
  }

  has(inode: Inode): boolean {
    return this.ids.has(inode);
  }

  /** Whether the store should have it, once it has changed. */
  keeps(inode: Inode): boolean {
    if (inode.type === FileType.CharacterDevice || (isFile(inode) && inode.source)) return false;
    return inode === this.root || (this.places.get(inode) ?? []).some((place) => this.lasts(place));
  }

  plan(changes: Changes): Plan {
    for (const directory of changes.moved) this.addArrivalsAndDepartures(directory, changes);
    const batch: Batch = [];
    /** The new ids, and undefined for those that leave. */
    const planned = new Map<Inode, number | undefined>();
    // The set grows as it is walked: what enters the store brings the folders above it.
    for (const inode of changes.inodes) {
      const stored = this.ids.get(inode);
      if (this.keeps(inode)) {
        const id = stored ?? (inode === this.root ? ROOT : ++this.lastId);
        if (stored === undefined) this.addNewcomer(inode, changes);
        planned.set(inode, id);
        if (isFile(inode)) this.planBlocks(batch, inode, id, changes);
        batch.push({ table: 'inodes', put: recordOf(inode, id) });
      } else if (stored !== undefined) {
        planned.set(inode, undefined);
        batch.push({ table: 'inodes', delete: stored });
        batch.push({ table: isDirectory(inode) ? 'names' : 'blocks', delete: keysOf(stored) });
      }
    }
    const idOf = (inode: Inode | undefined): number | undefined =>
      inode && (planned.has(inode) ? planned : this.ids).get(inode);
    for (const [parent, names] of changes.names) {
      const directory = idOf(parent);
      if (directory === undefined) continue;
      for (const name of names) {
        const inode = this.lasts([parent, name]) ? idOf(parent.entries.get(name)) : undefined;
        batch.push({
          table: 'names',
          ...(inode ? { put: { directory, name, inode } } : { delete: [directory, name] }),
        });
      }
    }
    const confirm = (): void => {
      for (const [inode, id] of planned) {
        if (id === undefined) this.ids.delete(inode);
        else this.ids.set(inode, id);
      }
    };
    return { batch, confirm };
  }

  /** A plan that only deletes those of these files that are stored and have no name left. */
  planDeletion(files: Iterable<Inode>, names: readonly NameRecord[]): Plan {
    const gone = [...files].filter((file) => file.links === 0 && this.ids.has(file));
    const ids = new Set(gone.map((file) => this.ids.get(file) as number));
    const batch: Batch = [];
    for (const id of ids) batch.push({ table: 'inodes', delete: id }, { table: 'blocks', delete: keysOf(id) });
    for (const { directory, name, inode } of names) {
      if (ids.has(inode)) batch.push({ table: 'names', delete: [directory, name] });
    }
    return { batch, confirm: () => gone.forEach((file) => this.ids.delete(file)) };
  }

  private lasts([directory, name]: Place): boolean {
    if (directory.links === 0) return false;
    // The first two names of the path.
    let [first, second] = [name, ''];
    for (let at = directory; at.parent; at = at.parent) [first, second] = [at.name, first];
    return !VOLATILE.some(([top, next = second]) => top === first && next === second);
  }

  private addArrivalsAndDepartures(top: Directory, changes: Changes): void {
    for (const [directory, name, inode] of entriesBelow(top)) {
      const moves = this.keeps(inode) !== this.ids.has(inode);
      if (moves) changes.inodes.add(inode);
      // A file that is stored under another name may get this one too.
      if (moves || !this.ids.has(directory)) changes.addName(directory, name);
    }
  }

  private addNewcomer(inode: Inode, changes: Changes): void {
    for (const place of this.places.get(inode) ?? []) {
      if (!this.lasts(place)) continue;
      changes.addName(...place);
      if (!this.ids.has(place[0])) changes.inodes.add(place[0]);
    }
    if (isFile(inode)) for (const [start, end] of inode.extents()) changes.addRange(inode, start, end);
  }

  private planBlocks(batch: Batch, file: Contents, id: number, { files }: Changes): void {
    const { blocks = [], cut = Infinity } = files.get(file) ?? {};
    const isStored = this.ids.has(file);
    if (isStored && cut < Infinity) batch.push({ table: 'blocks', delete: keysOf(id, cut) });
    for (const index of blocks) {
      const position = index * BLOCK_BYTES;
      if (position >= file.size) continue;
      const bytes = new Uint8Array(Math.min(file.size - position, BLOCK_BYTES));
      file.read(bytes, position);
      if (bytes.some((byte) => byte !== 0)) batch.push({ table: 'blocks', put: { inode: id, index, bytes } });
      else if (isStored && index < cut) batch.push({ table: 'blocks', delete: [id, index] });
    }
  }
}
