// File calls that would hold up every thread, and so run on another thread of the host.
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { type Background, backgrounds, type FileCall, type PathCall } from '../hosts/background.ts';
import {
  type ExtendedAttributes,
  type FileSystem,
  Host,
  type OpenFile,
  SystemError,
  type Transfer,
} from '../hosts/index.ts';
import { Descriptors } from './descriptors.ts';

/** Objects move meanwhile, so the bytes of an array pass through a buffer of up to this size. */
const LARGEST_PART = 4 * 2 ** 20;

/** Memory that stays where it is, or else a function that is asked again after each wait. */
type Bytes = Uint8Array | (() => Uint8Array);

/** A caller that cannot wait for the event loop, and a schedule that must repeat, leave no choice but to block. */
function canGoAside(vm: Runtime): boolean {
  return vm.scheduler.isInTurn && !vm.options.eventLoop.advance;
}

export function goesAside(vm: Runtime, file: OpenFile, kind: Transfer, length: number): boolean {
  return canGoAside(vm) ? file.isSlow(kind, length) : kind === 'write' && file.writesOnlyAside;
}

function backgroundOf(vm: Runtime): Background | undefined {
  return canGoAside(vm) ? backgrounds.get(vm.provided(Host).files) : undefined;
}

/** Most such calls end within a moment, and should not then wait for the end of another thread's turn. */
function* awaitingSoon<T>(vm: Runtime, promise: Promise<T>): Task<T> {
  if (canGoAside(vm)) vm.scheduler.expectEvent();
  return (yield promise) as T;
}

/** A call of the host's file system, during which other threads may run and objects move. */
export function* onPath<Name extends PathCall>(
  vm: Runtime,
  name: Name,
  ...args: Parameters<FileSystem[Name]>
): Task<ReturnType<FileSystem[Name]>> {
  const { files } = vm.provided(Host);
  const background = backgroundOf(vm);
  const outcome = background ? background.onPath(name, args) : Reflect.apply(files[name], files, args);
  return outcome instanceof Promise ? yield* awaitingSoon(vm, outcome) : outcome;
}

/** The same, for a call of an open file. */
export function* onFile<Name extends FileCall>(
  vm: Runtime,
  file: OpenFile,
  name: Name,
  ...args: Parameters<OpenFile[Name]>
): Task<ReturnType<OpenFile[Name]>> {
  const outcome = backgroundOf(vm)?.onFile(file, name, args);
  return outcome ? yield* awaitingSoon(vm, outcome) : Reflect.apply(file[name], file, args);
}

/** The same, for its extended attributes. */
export function* onAttributes<Name extends keyof ExtendedAttributes>(
  vm: Runtime,
  file: OpenFile,
  name: Name,
  ...args: Parameters<ExtendedAttributes[Name]>
): Task<ReturnType<ExtendedAttributes[Name]>> {
  const outcome = backgroundOf(vm)?.onAttributes(file, name, args);
  if (outcome) return yield* awaitingSoon(vm, outcome);
  const attributes = file.extendedAttributes();
  return Reflect.apply(attributes[name], attributes, args);
}

/** The number is free at once, though closing a file may have to wait for its server. */
export function closeDescriptor(vm: Runtime, fd: number): Task | void {
  const descriptors = vm.state(Descriptors);
  const { file, references } = descriptors.get(fd);
  const closing = references === 1 ? backgroundOf(vm)?.onFile(file, 'close', []) : undefined;
  descriptors.close(fd);
  return closing && awaitingSoon(vm, closing);
}

export function* forceFile(vm: Runtime, file: OpenFile, withMetadata: boolean): Task {
  yield* awaitingSoon(vm, file.force(withMetadata, vm.options.eventLoop.advance !== undefined));
}

/**
 * Moves all the bytes, or fewer at the end of the file, and returns their count. `onPart` hears of each count, for a
 * caller that must know how far a failed write came.
 */
export function* transferAside(
  vm: Runtime,
  fd: number,
  kind: Transfer,
  bytes: Bytes,
  position?: number,
  onPart?: (count: number) => void,
): Task<number> {
  const descriptors = vm.state(Descriptors);
  const { file } = descriptors.get(fd);
  const moves = typeof bytes === 'function';
  const { length } = moves ? bytes() : bytes;
  const buffer = moves ? new Uint8Array(Math.min(length, LARGEST_PART)) : bytes;
  let done = 0;
  while (done < length) {
    if (descriptors.find(fd)?.file !== file) throw new SystemError('EBADF');
    const part = moves ? buffer.subarray(0, length - done) : buffer.subarray(done, done + LARGEST_PART);
    if (moves && kind === 'write') part.set(bytes().subarray(done, done + part.length));
    const count = yield* awaitingSoon(
      vm,
      file.transfer(kind, part, position === undefined ? undefined : position + done),
    );
    if (moves && kind === 'read') bytes().set(part.subarray(0, count), done);
    done += count;
    onPart?.(count);
    if (kind === 'read' && count < part.length) break;
  }
  return done;
}

/** A read whose end of file is -1, as both `java.io` and `IOStatus` have it. */
export function* readAside(vm: Runtime, fd: number, bytes: Bytes, position?: number): Task<number> {
  return (yield* transferAside(vm, fd, 'read', bytes, position)) || -1;
}
