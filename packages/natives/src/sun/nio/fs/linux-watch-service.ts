import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import {
  type DirectoryChange,
  type FileStatus,
  type FileSystem,
  Host,
  OpenFile,
  type Quota,
  Ready,
  SystemError,
  WOULD_BLOCK,
} from '../../../hosts/index.ts';
import { encodeName } from '../../../hosts/names.ts';
import { newInts } from '../../../support/arrays.ts';
import { Descriptors, fileAt } from '../../../posix/descriptors.ts';
import { translatedAll } from '../../../posix/failures.ts';
import { filesOf } from '../../../java/io/unix-file-system.ts';
import { newPipe } from '../../../posix/pipes.ts';
import { fileAs } from '../ch/epoll.ts';
import { onPath } from '../../../posix/slow-calls.ts';
import { readCString } from '../../../posix/text.ts';
import { asUnixException } from './unix-native-dispatcher.ts';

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
const Event = { watch: 0, mask: 4, cookie: 8, length: 12, name: 16 } as const;

interface Watch {
  readonly id: number;
  readonly identity: string;
  readonly cancel: () => void;
  mask: number;
}

/** Linux's `inotify`, over the host's watching of directories. */
class Inotify extends OpenFile {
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
    const event = new Uint8Array(Event.name + length);
    new Int32Array(event.buffer).set([id, mask, 0, length]);
    event.set(bytes, Event.name);
    this.events.push(event);
    this.hasOverflowed = false;
    this.notify();
  }
}

function* addWatch(vm: Runtime, fd: number, address: bigint, mask: number): Task<number> {
  const path = readCString(vm, address);
  const status = yield* onPath(vm, 'status', path, true);
  if (!status) throw new SystemError('ENOENT');
  return fileAs(vm, fd, Inotify).add(filesOf(vm), path, status, mask);
}

function poll(vm: Runtime, ...fds: number[]): Task<number> {
  const files = (): OpenFile[] => fds.map((fd) => fileAt(vm, fd));
  return vm.state(Descriptors).waitUntil(files, -1, () => files().filter((file) => file.poll() & Ready.In).length);
}

export const watchNatives: NativeTable = {
  'sun/nio/fs/LinuxWatchService': translatedAll(asUnixException, {
    eventSize: () => Event.name,
    eventOffsets: (vm) => newInts(vm, Object.values(Event)),
    inotifyInit: (vm) => vm.state(Descriptors).add(new Inotify(vm.provided(Host).memoryQuota)),
    inotifyAddWatch: addWatch,
    inotifyRmWatch: (vm, fd: number, id: number) => fileAs(vm, fd, Inotify).remove(id),
    configureBlocking: (vm, fd: number, isBlocking: number) =>
      void (vm.state(Descriptors).get(fd).isBlocking = isBlocking !== 0),
    socketpair(vm, fds: number) {
      vm.state(Descriptors).checkRoom(2);
      vm.objects.ints(fds).set(newPipe().map((end) => vm.state(Descriptors).add(end)));
    },
    poll,
  }),
};
