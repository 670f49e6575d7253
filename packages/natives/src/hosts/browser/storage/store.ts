// When changes are saved. Each transaction takes all that have been made up to one instant, so a store is always the
// files as they once were, and a rename never arrives before the writes that it follows.
import { SystemError } from '../../errors.ts';
import { FileType } from '../../files.ts';
import type { Contents, Directory, Inode, Keeper } from '../inodes.ts';
import type { Catalogue } from './catalogue.ts';
import { Changes } from './changes.ts';
import type { Database } from './database.ts';
import type { NameRecord } from './format.ts';

/** In milliseconds, from a change that nothing forces. */
const DELAY = 100;
/** Writes through a mapping are found only by comparing it all. That is given a twentieth of the time at most. */
const MAPPINGS = { delay: 500, restPerWork: 20 };
/** A writer that is this far ahead waits, and so hears of a failure. */
const MOST_UNSAVED = 8 * 2 ** 20;
/** Left free for the records that are not data. */
const RESERVE = 256 * 2 ** 10;

const isQuota = (error: unknown): boolean => (error as Error).name === 'QuotaExceededError';

export class Store implements Keeper {
  private readonly database: Database;
  private readonly catalogue: Catalogue;
  private readonly warn: (message: string) => void;
  private changes = new Changes();
  private readonly mappedFiles = new Set<Contents>();
  /** What Java may still write, as far as the browser has told. */
  private room = Infinity;
  /** Why the last transaction failed, if it did. */
  private failure: unknown;
  private hasToldJava = false;
  /** Files whose deletion may be saved ahead of all else, since it overtakes no write that Java counts on. */
  private readonly expendable = new Set<Inode>();
  private bytesBeingSaved = 0;
  /** The last transaction that was asked for, and that one again for as long as it has not begun. */
  private last: Promise<unknown> = Promise.resolve();
  private waiting: Promise<void> | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private mappingTimer: ReturnType<typeof setTimeout> | undefined;
  private closing: Promise<void> | undefined;

  constructor(database: Database, catalogue: Catalogue, warn: (message: string) => void) {
    this.database = database;
    this.catalogue = catalogue;
    this.warn = warn;
    for (const type of ['pagehide', 'visibilitychange']) globalThis.addEventListener?.(type, this.saveUnasked);
  }

  changed(inode: Inode): void {
    this.changes.inodes.add(inode);
    if (!this.closing) this.timer ??= setTimeout(this.saveUnasked, DELAY);
  }

  linked(directory: Directory, name: string, inode: Inode): void {
    this.catalogue.link(directory, name, inode);
    if (inode.type === FileType.Directory) this.changes.moved.add(inode as Directory);
    // What comes from outside the store brings data with it.
    const isEmptyFolder = inode.type === FileType.Directory && (inode as Directory).entries.size === 0;
    if (!isEmptyFolder && !this.catalogue.has(inode) && this.keeps(inode)) this.changes.bytes += inode.size;
    this.changes.addName(directory, name);
    this.changed(inode);
  }

  unlinked(directory: Directory, name: string, inode: Inode, isReplaced: boolean): void {
    const isInOrder = this.hasToldJava || this.changes.bytes + this.bytesBeingSaved === 0;
    if (inode.type === FileType.Regular && !isReplaced && isInOrder) this.expendable.add(inode);
    else this.expendable.delete(inode);
    this.catalogue.unlink(directory, name, inode);
    this.changes.addName(directory, name);
    this.changed(inode);
  }

  wrote(file: Contents, start: number, end: number): void {
    this.changes.addRange(file, start, end);
    if (this.keeps(file)) this.changes.bytes += end - start;
  }

  truncated(file: Contents, size: number): void {
    this.changes.addCut(file, size);
  }

  mapped(file: Contents): void {
    this.mappedFiles.add(file);
    this.mappingTimer ??= setTimeout(this.watchMappings, MAPPINGS.delay);
  }

  keeps(inode: Inode): boolean {
    return this.catalogue.keeps(inode);
  }

  checkRoom(length: number): void {
    if (this.failure) throw this.tellJava(this.failure);
    if (length > this.room) throw new SystemError('ENOSPC');
  }

  isBehind(length: number): boolean {
    const unsaved = this.changes.bytes + length;
    return this.failure !== undefined || unsaved > MOST_UNSAVED || unsaved + this.bytesBeingSaved > this.room;
  }

  async catchUp(): Promise<void> {
    await this.force();
    await this.measureRoom();
  }

  async measureRoom(): Promise<void> {
    // The transactions have the last word.
    this.room = (await this.database.room().catch(() => Infinity)) - RESERVE;
  }

  force(): Promise<void> {
    return this.save().catch((error: unknown) => Promise.reject(this.tellJava(error)));
  }

  close(): Promise<void> {
    return (this.closing ??= this.finish());
  }

  private async finish(): Promise<void> {
    for (const type of ['pagehide', 'visibilitychange']) globalThis.removeEventListener?.(type, this.saveUnasked);
    clearTimeout(this.mappingTimer);
    this.readMappings();
    try {
      await this.save();
    } catch (cause) {
      throw new Error(this.explain(cause), { cause });
    } finally {
      clearTimeout(this.timer);
      await this.database.close();
    }
  }

  private tellJava(error: unknown): SystemError {
    this.hasToldJava = true;
    return new SystemError(isQuota(error) ? 'ENOSPC' : 'EIO');
  }

  private explain(error: unknown): string {
    const why = isQuota(error) ? "the browser's storage is full" : (error as Error).message;
    return `the store ${this.database.name} lacks Java's latest changes: ${why}`;
  }

  private readonly saveUnasked = (): void => {
    const hadFailed = this.failure !== undefined;
    this.save().catch((error: unknown) => hadFailed || this.warn(this.explain(error)));
  };

  private readonly watchMappings = (): void => {
    const start = performance.now();
    this.readMappings();
    const delay = Math.max(MAPPINGS.delay, MAPPINGS.restPerWork * (performance.now() - start));
    this.mappingTimer = this.mappedFiles.size > 0 ? setTimeout(this.watchMappings, delay) : undefined;
  };

  private readMappings(): void {
    for (const file of this.mappedFiles) {
      if (!file.isMappedForWriting) this.mappedFiles.delete(file);
      else if (this.keeps(file)) file.writeBack();
    }
  }

  /** Those who ask while a transaction runs share the next. */
  private save(): Promise<void> {
    this.waiting ??= this.last.then(() => this.transact());
    this.last = this.waiting.catch(() => {});
    return this.waiting;
  }

  private async transact(): Promise<void> {
    this.waiting = undefined;
    try {
      await this.saveMakingRoom();
    } catch (error) {
      throw (this.failure = error);
    }
    [this.failure, this.hasToldJava] = [undefined, false];
    // A caller that cannot wait would otherwise never hear that there is room again.
    if (this.room < MOST_UNSAVED) await this.measureRoom();
  }

  private saveMakingRoom(): Promise<void> {
    return this.saveChanges().catch(async (error: unknown) => {
      if (!isQuota(error) || !(await this.saveDeletions())) throw error;
      await this.saveMakingRoom();
    });
  }

  private async saveChanges(): Promise<void> {
    const { changes } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.changes = new Changes();
    this.bytesBeingSaved = changes.bytes;
    try {
      const { batch, confirm } = this.catalogue.plan(changes);
      if (batch.length > 0) await this.database.write(batch);
      confirm();
      this.room -= changes.bytes;
      for (const inode of changes.inodes) if (!this.changes.inodes.has(inode)) this.expendable.delete(inode);
    } catch (error) {
      this.changes.addAll(changes);
      throw error;
    } finally {
      this.bytesBeingSaved = 0;
    }
  }

  /**
   * A full Chromium refuses every transaction that has anything to put. Firefox refuses puts in the one transaction that
   * follows a lack of room, so this is made even if it is empty. Resolves to whether it has deleted anything.
   */
  private async saveDeletions(): Promise<boolean> {
    const names: NameRecord[] = [];
    if (this.expendable.size > 0) await this.database.each('names', (name) => names.push(name));
    const { batch, confirm } = this.catalogue.planDeletion(names.length > 0 ? this.expendable : [], names);
    await this.database.write(batch);
    confirm();
    return batch.length > 0;
  }
}
