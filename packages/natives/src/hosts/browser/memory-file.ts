import {
  type ExtendedAttributes,
  type FileStatus,
  type MapMode,
  type Mapping,
  OpenFile,
  type OpenOptions,
  SystemError,
  type Transfer,
} from '../index.ts';
import type { Inode, Keeper } from './inodes.ts';
import { RegularFile } from './regular-file.ts';

/** An open file or directory of a file system in memory. */
export class MemoryFile extends OpenFile {
  private readonly inode: Inode;
  private readonly options: OpenOptions;
  private readonly onModified: () => void;
  private offset = 0;
  private isClosed = false;

  constructor(inode: Inode, options: OpenOptions, onModified: () => void) {
    super();
    this.inode = inode;
    this.options = options;
    this.onModified = onModified;
    inode.hold();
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

  /** Undefined unless this file is to last. */
  private get keeper(): Keeper | undefined {
    const { keeper } = this.inode;
    return keeper?.keeps(this.inode) ? keeper : undefined;
  }

  override get writesOnlyAside(): boolean {
    return this.options.sync !== undefined && this.keeper !== undefined;
  }

  override isSlow(kind: Transfer, length: number): boolean {
    return kind === 'write' && (this.writesOnlyAside || this.keeper?.isBehind(length) === true);
  }

  override async transfer(kind: Transfer, bytes: Uint8Array, position?: number): Promise<number> {
    if (kind === 'read') return this.read(bytes, position);
    if (this.keeper?.isBehind(bytes.length)) await this.keeper.catchUp();
    if (this.isClosed) throw new SystemError('EBADF');
    const count = this.write(bytes, position);
    if (this.options.sync) await this.force();
    return count;
  }

  override read(into: Uint8Array, position?: number): number {
    if (this.options.write && !this.options.read) throw new SystemError('EBADF');
    const count = this.file.read(into, position ?? this.offset);
    if (position === undefined) this.offset += count;
    return count;
  }

  override write(bytes: Uint8Array, position?: number): number {
    if (!this.options.write) throw new SystemError('EBADF');
    if (bytes.length === 0) return 0;
    this.keeper?.checkRoom(bytes.length);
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

  override async force(): Promise<void> {
    if (this.keeper && this.inode instanceof RegularFile) this.inode.writeBack();
    await this.keeper?.force();
  }

  override setMode(mode: number): void {
    this.inode.update({ permissions: mode & 0o7777 });
    this.onModified();
  }

  override setOwner(user: number, group: number): void {
    this.inode.setOwner(user, group);
  }

  override setTimes(accessed: bigint, modified: bigint): void {
    this.inode.update({ accessed, modified });
    this.onModified();
  }

  /** No other process can hold a lock. */
  override tryLock(): boolean {
    return true;
  }

  override copyIdentity(): unknown {
    return this.inode;
  }

  override map(memory: Uint8Array, position: number, mode: MapMode): Mapping {
    if (mode === 'write' && !this.options.write) throw new SystemError('EACCES');
    return this.file.map(memory, position, mode);
  }

  override extendedAttributes(): ExtendedAttributes {
    return this.inode.extendedAttributes();
  }

  close(): void {
    if (!this.isClosed) this.inode.release();
    this.isClosed = true;
  }
}
