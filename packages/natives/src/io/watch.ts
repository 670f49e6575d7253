import type { Task } from '@tazza/loader/internal';
import type { NativeTable, Runtime } from '@tazza/runtime/internal';
import { type DirectoryChange, type FileSystem, OpenFile, Ready, SystemError, WOULD_BLOCK } from '../host/index.ts';
import { encodeName } from '../host/names.ts';
import { newInts } from './arrays.ts';
import { Descriptors, fileAt } from './descriptors.ts';
import { translatedAll } from './failures.ts';
import { filesOf } from './file-system.ts';
import { newPipe } from './pipes.ts';
import { fileAs } from './selectors.ts';
import { readCString } from './text.ts';
import { asUnixException } from './unix-calls.ts';

/** `IN_MODIFY`, `IN_CREATE`, `IN_DELETE` and `IN_IGNORED` */
const MASKS: Readonly<Record<DirectoryChange, number>> = {
  modified: 0x2,
  created: 0x100,
  deleted: 0x200,
  gone: 0x8000,
};
const IN_Q_OVERFLOW = 0x4000;
/** Linux's default. */
const MOST_EVENTS = 16384;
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
  private readonly events: Uint8Array[] = [];
  private lastId = 0;

  /** A directory has one watch, by whatever path it is named. */
  add(files: FileSystem, path: string, mask: number): number {
    const status = files.status(path, true);
    if (!status) throw new SystemError('ENOENT');
    const identity = `${status.dev}:${status.ino}`;
    const watch: Watch = [...this.watches.values()].find((known) => known.identity === identity) ?? {
      id: ++this.lastId,
      identity,
      mask,
      cancel: files.watch(path, (change, name) => this.report(watch, change, name)),
    };
    watch.mask = mask;
    this.watches.set(watch.id, watch);
    return watch.id;
  }

  remove(id: number): void {
    this.watches.get(id)?.cancel();
    this.watches.delete(id);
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
    this.events.splice(0, count);
    return size || WOULD_BLOCK;
  }

  override poll(): number {
    return this.events.length > 0 ? Ready.In : 0;
  }

  close(): void {
    for (const id of this.watches.keys()) this.remove(id);
  }

  private report({ id, mask }: Watch, change: DirectoryChange, name: string): void {
    if (change === 'gone') this.remove(id);
    else if ((mask & MASKS[change]) === 0 || this.events.length > MOST_EVENTS) return;
    const bytes = encodeName(name);
    const length = name === '' ? 0 : (bytes.length + 4) & ~3;
    const event = new Uint8Array(Event.name + length);
    new Int32Array(event.buffer).set([
      id,
      this.events.length === MOST_EVENTS ? IN_Q_OVERFLOW : MASKS[change],
      0,
      length,
    ]);
    event.set(bytes, Event.name);
    this.events.push(event);
    this.notify();
  }
}

function poll(vm: Runtime, ...fds: number[]): Task<number> {
  const files = (): OpenFile[] => fds.map((fd) => fileAt(vm, fd));
  return vm.state(Descriptors).waitUntil(files, -1, () => files().filter((file) => file.poll() & Ready.In).length);
}

export const watchNatives: NativeTable = {
  'sun/nio/fs/LinuxWatchService': translatedAll(asUnixException, {
    eventSize: () => Event.name,
    eventOffsets: (vm) => newInts(vm, Object.values(Event)),
    inotifyInit: (vm) => vm.state(Descriptors).add(new Inotify()),
    inotifyAddWatch: (vm, fd: number, path: bigint, mask: number) =>
      fileAs(vm, fd, Inotify).add(filesOf(vm), readCString(vm, path), mask),
    inotifyRmWatch: (vm, fd: number, id: number) => fileAs(vm, fd, Inotify).remove(id),
    configureBlocking: (vm, fd: number, isBlocking: number) =>
      void (vm.state(Descriptors).get(fd).isBlocking = isBlocking !== 0),
    socketpair: (vm, fds: number) => vm.objects.ints(fds).set(newPipe().map((end) => vm.state(Descriptors).add(end))),
    poll,
  }),
};
