// Lays a store's files over those that are there.
import { FileType } from '../../files.ts';
import type { Contents, Directory, Inode } from '../inodes.ts';
import type { Tree } from '../memory-file-system.ts';
import type { Database } from './database.ts';
import { BLOCK_BYTES, type InodeRecord, type NameRecord, ROOT } from './format.ts';

/** Resolves to the id of each inode that is stored, and the highest id. */
export async function load(database: Database, tree: Tree): Promise<{ ids: Map<Inode, number>; lastId: number }> {
  const records = new Map<number, InodeRecord>();
  const names = new Map<number, NameRecord[]>();
  await database.each('inodes', (record) => records.set(record.id, record));
  await database.each(
    'names',
    (record) => names.get(record.directory)?.push(record) ?? names.set(record.directory, [record]),
  );

  // Going on would save a store that lacks what could not be read.
  const damaged = (why: string): never => {
    throw new Error(`the store ${database.name} is damaged (${why}). deleteStorage removes it`);
  };
  const recordOf = (id: number): InodeRecord => records.get(id) ?? damaged(`it has no inode ${id}`);
  const create = ({ id, type, target }: InodeRecord, given: Inode | undefined): Inode => {
    if (type === 'directory') return given?.type === FileType.Directory ? given : tree.newDirectory();
    if (type === 'link' && typeof target === 'string') return tree.newLink(target);
    return type === 'file' ? tree.newFile() : damaged(`inode ${id} is of no known type`);
  };

  const inodes = new Map<number, Inode>(records.size > 0 ? [[recordOf(ROOT).id, tree.root]] : []);
  // The map grows as it is walked.
  for (const [id, directory] of inodes) {
    if (directory.type !== FileType.Directory) continue;
    for (const { name, inode: child } of names.get(id) ?? []) {
      if (inodes.get(child)?.type === FileType.Directory) damaged(`the folder ${name} has two names`);
      const given = (directory as Directory).entries.get(name);
      const inode = inodes.get(child) ?? create(recordOf(child), given);
      inodes.set(child, inode);
      if (inode !== given) (directory as Directory).add(name, inode);
    }
  }
  await database.each('blocks', ({ inode: id, index, bytes }) => {
    const file = inodes.get(id);
    if (file?.type === FileType.Regular) (file as Contents).write(bytes, index * BLOCK_BYTES);
  });
  for (const [id, inode] of inodes) {
    if (inode.type === FileType.Regular) (inode as Contents).resize(recordOf(id).size ?? 0);
    inode.metadata = recordOf(id);
  }
  return { ids: new Map([...inodes].map(([id, inode]) => [inode, id])), lastId: [...records.keys()].at(-1) ?? ROOT };
}
