// `ReadDirectoryChangesW` and the completion port that it reports to, for `WindowsWatchService`.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { type DirectoryChange, SystemError } from '../hosts/index.ts';
import { awaiting, failing } from '../posix/failures.ts';
import { filesOf } from '../posix/files.ts';
import { asWindowsException, Win32Error } from './errors.ts';
import { Handles, KernelObject, objectAt, PathHandle } from './handles.ts';
import { putWideString, viewAt } from './structures.ts';

const ACTIONS = { created: 1, deleted: 2, modified: 3 } as const;
const NOTIFY_ENUM_DIR = 1022;
/** Of a `FILE_NOTIFY_INFORMATION`, without its name. */
const HEADER_SIZE = 12;

interface Completion {
  readonly completionKey: bigint;
  readonly error: number;
  readonly bytesTransferred: number;
}

class CompletionPort extends KernelObject {
  readonly queue: Completion[] = [];
  wake: (() => void) | undefined;

  post(completionKey: bigint, error = 0, bytesTransferred = 0): void {
    this.queue.push({ completionKey, error, bytesTransferred });
    this.wake?.();
  }
}

/** Keeps a folder's changes between reads, as many as one read can take. */
class DirectoryWatch extends KernelObject {
  stop: (() => void) | undefined;
  private readonly complete: (error: number, size: number) => void;
  private changes: [action: number, name: string][] = [];
  private error = 0;
  private capacity = 0;
  private size = 0;
  private buffer: DataView | undefined;

  constructor(complete: DirectoryWatch['complete']) {
    super();
    this.complete = complete;
  }

  read(buffer: DataView): void {
    this.buffer = buffer;
    this.capacity = buffer.byteLength;
    this.deliver();
  }

  note(change: DirectoryChange, name: string): void {
    if (change === 'gone') this.error = Win32Error.AccessDenied;
    else if (change === 'overflow' || (this.size += sizeOf(name)) > this.capacity) this.error ||= NOTIFY_ENUM_DIR;
    else this.changes.push([ACTIONS[change], name]);
    this.deliver();
  }

  override close(): void {
    this.buffer = undefined;
    this.stop?.();
  }

  private deliver(): void {
    const { buffer, changes, error } = this;
    if (!buffer || (changes.length === 0 && error === 0)) return;
    [this.buffer, this.changes, this.size] = [undefined, [], 0];
    let at = 0;
    for (const [i, [action, name]] of changes.entries()) {
      buffer.setUint32(at, i === changes.length - 1 ? 0 : sizeOf(name), true);
      buffer.setUint32(at + 4, action, true);
      buffer.setUint32(at + 8, 2 * name.length, true);
      putWideString(buffer, at + HEADER_SIZE, name);
      at += sizeOf(name);
    }
    if (at === 0) this.error = 0;
    // The library reads again after an empty result, which also means that changes were lost, but not after that error.
    this.complete(at > 0 || error === NOTIFY_ENUM_DIR ? 0 : error, at);
  }
}

function sizeOf(name: string): number {
  return HEADER_SIZE + 4 * Math.ceil(name.length / 2);
}

function createPort(vm: Runtime, file: bigint, existing: bigint, key: bigint): bigint {
  if (existing === 0n) return vm.state(Handles).add(new CompletionPort());
  const port = objectAt(vm, existing, CompletionPort);
  objectAt(vm, file, PathHandle).watch = new DirectoryWatch((error, size) => port.post(key, error, size));
  return existing;
}

function readChanges(vm: Runtime, handle: bigint, address: bigint, length: number, watchesTree: number): void {
  const { path, watch } = objectAt(vm, handle, PathHandle);
  if (watchesTree || !(watch instanceof DirectoryWatch)) throw new SystemError('ENOTSUP');
  watch.read(viewAt(vm, address, length));
  watch.stop ??= filesOf(vm).watch(path, (change, name) => watch.note(change, name));
}

function* nextCompletion(vm: Runtime, handle: bigint, object: ObjectReference): Task {
  const port = objectAt(vm, handle, CompletionPort);
  const status = vm.handle(object);
  while (port.queue.length === 0) yield* awaiting(new Promise<void>((resolve) => (port.wake = resolve)));
  for (const [field, value] of Object.entries(port.queue.shift() as Completion)) {
    vm.objects.set(status.object, field, value as number | bigint);
  }
}

export const directoryChangeMethods = libraryClass(
  'sun/nio/fs/WindowsNativeDispatcher',
  {
    'static CreateEvent(ZZ)J': { callsJava: (vm) => vm.state(Handles).add(new KernelObject()) },
    'static CreateIoCompletionPort(JJJ)J': { callsJava: createPort },
    'static ReadDirectoryChangesW(JJIZIJJ)V': { callsJava: readChanges },
    'static GetQueuedCompletionStatus0(JLsun/nio/fs/WindowsNativeDispatcher$CompletionStatus;)V': {
      blocks: nextCompletion,
    },
    'static PostQueuedCompletionStatus(JJ)V': {
      callsJava: (vm, port, key) => objectAt(vm, port, CompletionPort).post(key),
    },
    // The library closes the handle next, which ends the read.
    'static CancelIo(J)V': NOTHING_TO_DO,
    'static GetOverlappedResult(JJ)I': { pure: () => 0 },
  },
  failing(asWindowsException),
);
