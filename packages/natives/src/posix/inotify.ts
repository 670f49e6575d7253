import {
  type DirectoryChange,
  type FileStatus,
  type FileSystem,
  OpenFile,
  type Quota,
  Ready,
  WOULD_BLOCK,
} from '../hosts/index.ts';
import { encodeName } from '../hosts/names.ts';

/** `IN_MODIFY`, `IN_CREATE`, `IN_DELETE`, `IN_Q_OVERFLOW` and `IN_IGNORED` */
const MASKS: Readonly<Record<DirectoryChange, number>> = {
  modified: 0x2,
  created: 0x100,
  deleted: 0x200,
  overflow: 0x4000,
  gone: 0x8000,
};
/** Linux's default. */
const MOST_EVENTS = 16384;
/** The most that the host holds for one. */
const EVENT_COST = 512;
/** `struct inotify_event` */
export const InotifyEvent = { watch: 0, mask: 4, cookie: 8, length: 12, name: 16 } as const;

interface Watch {
  readonly id: number;
  readonly identity: string;
  readonly cancel: () => void;
  mask: number;
}

/** Linux's `inotify`, over the host's watching of directories. */
export class Inotify extends OpenFile {
  private readonly watches = new Map<number, Watch>();
  private readonly byIdentity = new Map<string, Watch>();
  private readonly events: Uint8Array[] = [];
  private lastId = 0;
  /** The last event in the queue says that some were lost. */
  private hasOverflowed = false;
  private readonly quota: Quota;
  /** How many of the events the quota was charged for. */
  private charged = 0;

  constructor(quota: Quota) {
    super();
    this.quota = quota;
  }

  /** A directory has one watch, by whatever path it is named. */
  add(files: FileSystem, path: string, { dev, ino }: FileStatus, mask: number): number {
    const identity = `${dev}:${ino}`;
    // This comes first, since it may bring word that a directory which had the same identity is gone.
    const cancel = files.watch(path, (change, name) => this.report(watch, change, name));
    const known = this.byIdentity.get(identity);
    if (known) cancel();
    const watch = known ?? { id: ++this.lastId, identity, mask, cancel };
    watch.mask = mask;
    this.watches.set(watch.id, watch);
    this.byIdentity.set(identity, watch);
    return watch.id;
  }

  remove(id: number): void {
    const watch = this.watches.get(id);
    if (!watch) return;
    watch.cancel();
    this.watches.delete(id);
    this.byIdentity.delete(watch.identity);
  }

  override read(into: Uint8Array): number {
    let [size, count] = [0, 0];
    for (
      ;
      count < this.events.length && size + this.events[count].length <= into.length;
      size += this.events[count++].length
    ) {
      into.set(this.events[count], size);
    }
    this.drop(count);
    this.hasOverflowed &&= this.events.length > 0;
    return size || WOULD_BLOCK;
  }

  override poll(): number {
    return this.events.length > 0 ? Ready.In : 0;
  }

  close(): void {
    for (const id of this.watches.keys()) this.remove(id);
    this.drop(this.events.length);
  }

  private drop(count: number): void {
    this.events.splice(0, count);
    const freed = Math.max(this.charged - this.events.length, 0);
    this.charged -= freed;
    this.quota.give(freed * EVENT_COST);
  }

  private report({ id, mask }: Watch, change: DirectoryChange, name: string): void {
    if (change === 'gone') this.remove(id);
    else if (change === 'overflow' || this.events.length >= MOST_EVENTS) return this.overflow();
    else if ((mask & MASKS[change]) === 0) return;
    if (this.quota.free < EVENT_COST) return this.overflow();
    this.quota.take(EVENT_COST, 'ENOMEM');
    this.charged++;
    this.queue(id, MASKS[change], name);
  }

  private overflow(): void {
    if (!this.hasOverflowed) this.queue(-1, MASKS.overflow, '');
    this.hasOverflowed = true;
  }

  private queue(id: number, mask: number, name: string): void {
    const bytes = encodeName(name);
    const length = name === '' ? 0 : (bytes.length + 4) & ~3;
    const event = new Uint8Array(InotifyEvent.name + length);
    new Int32Array(event.buffer).set([id, mask, 0, length]);
    event.set(bytes, InotifyEvent.name);
    this.events.push(event);
    this.hasOverflowed = false;
    this.notify();
  }
}
