import { attempt, type FileStatus, FileType, type OpenFile, type Quota, typeOf } from '@tazza/natives';

/** What a name costs, so that empty files are bounded too. */
const BLOCK = 4096;

interface OpenInode {
  size: number;
  /** Open files and mappings. While there is one, deleting the file frees nothing. */
  holders: number;
  /** Writes on other threads, which the file's own size does not show yet. */
  pending: number;
  isDeleted: boolean;
}

const keyOf = ({ dev, ino }: FileStatus): string => `${dev}:${ino}`;

/** Counts what a VM adds to the disk, less what it removes. A hole counts, since a mapping can fill it unseen. */
export class DiskUsage {
  private readonly quota: Quota;
  private readonly open = new Map<string, OpenInode>();

  constructor(quota: Quota) {
    this.quota = quota;
  }

  get free(): number {
    return this.quota.free;
  }

  /** Runs what makes a name. */
  adding<T>(action: () => T): T {
    this.quota.take(BLOCK, 'EDQUOT');
    try {
      return action();
    } catch (error) {
      this.quota.give(BLOCK);
      throw error;
    }
  }

  /** A name has gone. `status` is from just before. */
  removed(status: FileStatus): void {
    this.quota.give(BLOCK);
    if (typeOf(status) !== FileType.Regular || status.nlink > 1n) return;
    const inode = this.open.get(keyOf(status));
    if (inode) inode.isDeleted = true;
    else this.quota.give(Number(status.size));
  }

  /** Makes a file that has just been opened count what it grows by. It had `sizeBefore`, and may have been emptied. */
  meter(file: OpenFile, sizeBefore: number): void {
    const { quota, open } = this;
    const key = keyOf(file.status());
    const inode = open.get(key) ?? { size: sizeBefore, holders: 0, pending: 0, isDeleted: false };
    open.set(key, inode);
    const growTo = (size: number): void => {
      quota.take(Math.max(size - inode.size, 0), 'EDQUOT');
      inode.size = Math.max(size, inode.size);
    };
    const shrinkToFit = (): void => {
      if (inode.pending > 0) return;
      const size = Math.min(Number(attempt(() => file.status())?.size ?? Infinity), inode.size);
      quota.give(inode.size - size);
      inode.size = size;
    };
    const hold = (): (() => void) => {
      let isHeld = true;
      inode.holders++;
      return () => {
        if (!isHeld) return;
        isHeld = false;
        if (--inode.holders === 0 && open.delete(key) && inode.isDeleted) quota.give(inode.size);
      };
    };
    const beforeWriting = ({ length }: Uint8Array, position?: number): void => {
      if (length > 0) growTo((file.isAppending ? inode.size : (position ?? file.position())) + length);
    };
    shrinkToFit();
    const release = hold();
    // In place, since the host tells its own files by their classes.
    const { write, transfer, truncate, map, close } = file;
    const metered: Partial<OpenFile> = {
      write: (bytes, position) => (beforeWriting(bytes, position), write.call(file, bytes, position)),
      transfer(kind, bytes, position) {
        if (kind === 'read') return transfer.call(file, kind, bytes, position);
        beforeWriting(bytes, position);
        inode.pending++;
        return transfer.call(file, kind, bytes, position).finally(() => inode.pending--);
      },
      truncate(size) {
        growTo(size);
        try {
          truncate.call(file, size);
        } finally {
          shrinkToFit();
        }
      },
      map(...args) {
        const mapping = map.apply(file, args);
        const releaseMapping = hold();
        return { force: mapping.force.bind(mapping), unmap: () => (mapping.unmap(), releaseMapping()) };
      },
      close: () => (release(), close.call(file)),
    };
    Object.assign(file, metered);
  }

  addAttribute(name: string, value: Uint8Array): void {
    this.quota.take(name.length + value.length, 'EDQUOT');
  }
}
