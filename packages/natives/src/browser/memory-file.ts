import { type FileStatus, type MapMode, type Mapping, OpenFile, type OpenOptions, SystemError } from '../host/index.ts';
import { type Inode, RegularFile } from './inodes.ts';

/** An open file or directory of a file system in memory. */
export class MemoryFile extends OpenFile {
  private readonly inode: Inode;
  private readonly options: OpenOptions;
  private readonly onModified: () => void;
  private offset = 0;

  constructor(inode: Inode, options: OpenOptions, onModified: () => void) {
    super();
    this.inode = inode;
    this.options = options;
    this.onModified = onModified;
  }

  override get type(): number {
    return this.inode.type;
  }

  override get isAppending(): boolean {
    return this.options.append === true;
  }

  private get file(): RegularFile {
    if (this.inode instanceof RegularFile) return this.inode;
    throw new SystemError('EISDIR');
  }

  override read(into: Uint8Array, position?: number): number {
    if (this.options.write && !this.options.read) throw new SystemError('EBADF');
    const count = this.file.read(into, position ?? this.offset);
    if (position === undefined) this.offset += count;
    return count;
  }

  override write(bytes: Uint8Array, position?: number): number {
    if (!this.options.write) throw new SystemError('EBADF');
    const at = this.isAppending ? this.inode.size : (position ?? this.offset);
    this.file.write(bytes, at);
    if (position === undefined) this.offset = at + bytes.length;
    this.onModified();
    return bytes.length;
  }

  override available(): number {
    return Math.max(this.inode.size - this.offset, 0);
  }

  override position(): number {
    return this.offset;
  }

  override seek(position: number): void {
    if (position < 0) throw new SystemError('EINVAL');
    this.offset = position;
  }

  override status(): FileStatus {
    return this.inode.status();
  }

  override truncate(size: number): void {
    if (!this.options.write || size < 0) throw new SystemError('EINVAL');
    this.file.resize(size);
    this.onModified();
  }

  override force(): Promise<void> {
    return Promise.resolve();
  }

  override setMode(mode: number): void {
    this.inode.permissions = mode & 0o7777;
  }

  override setOwner(user: number, group: number): void {
    this.inode.setOwner(user, group);
  }

  override setTimes(accessed: bigint, modified: bigint): void {
    Object.assign(this.inode, { accessed, modified });
  }

  /** No other process can hold a lock. */
  override tryLock(): boolean {
    return true;
  }

  override map(memory: Uint8Array, position: number, mode: MapMode): Mapping {
    return this.file.map(memory, position, mode);
  }

  close(): void {}
}
