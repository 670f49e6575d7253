import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { errorNumber } from '../../../hosts/errors.ts';
import type { FileStatus } from '../../../hosts/index.ts';
import { Release } from '../../../support/release.ts';

const NANOSECONDS = 1_000_000_000n;

/** Fields of `UnixFileAttributes`. Names that are put together at each call would take longer to look up than `stat` takes. */
const INT_FIELDS = (['mode', 'nlink', 'uid', 'gid'] as const).map((name) => [name, `st_${name}`] as const);
const LONG_FIELDS = (['ino', 'dev', 'rdev', 'size'] as const).map((name) => [name, `st_${name}`] as const);
const TIME_FIELDS = (['atime', 'mtime', 'ctime', 'birthtime'] as const).map(
  (name) => [`${name}Ns`, `st_${name}_sec`, `st_${name}_nsec`] as const,
);

function fillAttributes(vm: Runtime, attributes: ObjectReference, status: FileStatus): void {
  const { objects } = vm;
  for (const [name, field] of INT_FIELDS) objects.set(attributes, field, Number(status[name]));
  for (const [name, field] of LONG_FIELDS) objects.set(attributes, field, status[name]);
  const { birthTime } = vm.provided(Release);
  if (birthTime.hasFlag) objects.set(attributes, 'birthtime_available', status.birthtimeNs !== 0n);
  for (const [name, seconds, nanoseconds] of TIME_FIELDS) {
    const time = name === 'birthtimeNs' ? status.birthtimeNs || status.mtimeNs : status[name];
    const fraction = ((time % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
    objects.set(attributes, seconds, (time - fraction) / NANOSECONDS);
    if (name !== 'birthtimeNs' || birthTime.hasNanoseconds) objects.set(attributes, nanoseconds, fraction);
  }
}

/** Fills in the attributes, unless there is no such file. Gives the `errno`. */
export function* stat(vm: Runtime, call: Task<FileStatus | undefined>, object: ObjectReference): Task<number> {
  const attributes = vm.handle(object);
  const status = yield* call;
  if (status) fillAttributes(vm, attributes.object, status);
  return status ? 0 : errorNumber('ENOENT');
}
