import fs from 'node:fs';
import { attempt } from '../errors.ts';
import { type MapMode, type Mapping, SystemError } from '../index.ts';
import { onThread } from './file-threads.ts';
import { IS_LINUX } from './system.ts';
import type { Resources } from './resources.ts';

const Protection = { Read: 1, ReadWrite: 3 } as const;
const MapFlag = { Shared: 1, Private: 2, Fixed: 0x10, Anonymous: IS_LINUX ? 0x20 : 0x1000 } as const;
const MS_SYNC = IS_LINUX ? 4 : 0x10;
/** Linux limits the mappings of a process, and V8 ends one that has none left. This many are kept for it. */
const SPARE = 4096;
/** A mapping of more than this lies alone, and so also splits the memory around it in two. */
const LARGE = 64 * 1024;

let room: number | undefined;

function mostMappings(): number {
  const limit = Number(attempt(() => fs.readFileSync('/proc/sys/vm/max_map_count', 'latin1')) ?? Infinity);
  return Math.max(limit - SPARE, limit / 2);
}

/** The file's pages take the place of the memory's own. */
export function mapFile(
  { libc, open }: Resources,
  { fd, isRemote }: { fd: number; isRemote: boolean },
  memory: Uint8Array,
  position: number,
  mode: MapMode,
): Mapping {
  const cost = memory.length > LARGE ? 2 : 1;
  if ((room ??= mostMappings()) < cost) throw new SystemError('ENOMEM');
  const protection = mode === 'read' ? Protection.Read : Protection.ReadWrite;
  const sharing = mode === 'private' ? MapFlag.Private : MapFlag.Shared;
  const blank = (): number =>
    libc.call(
      'mmap',
      memory,
      memory.length,
      Protection.ReadWrite,
      MapFlag.Private | MapFlag.Anonymous | MapFlag.Fixed,
      -1,
      0,
    );
  try {
    libc.call('mmap', memory, memory.length, protection, sharing | MapFlag.Fixed, fd, position);
  } catch (error) {
    // A file system that refuses may do so after the memory's own pages are gone.
    attempt(blank);
    throw error;
  }
  room -= cost;
  const mapping = {
    force(start = 0, end = memory.length, atOnce = false): void | Promise<void> {
      const args = [memory.subarray(start), end - start, MS_SYNC];
      if (atOnce) return void libc.call('msync', ...args);
      return onThread(isRemote, async () => void (await libc.callInBackground('msync', ...args)));
    },
    unmap: () => mapping.close(),
    close(): void {
      if (!open.delete(mapping)) return;
      room = (room as number) + cost;
      blank();
    },
  };
  open.add(mapping);
  return mapping;
}
