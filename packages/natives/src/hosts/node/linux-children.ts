// Children by `posix_spawn`. Node's own inherit stray descriptors, get their arguments and environment only as UTF-8,
// stop ignoring SIGHUP, and seem to have succeeded when a real-time signal kills them.
import fs from 'node:fs';
import { constants } from 'node:os';
import { attempt } from '../errors.ts';
import type { Command } from '../index.ts';
import { encodeName } from '../names.ts';
import { Errno, failure, type Linux } from './linux.ts';
import type { Poller } from './poller.ts';

/** More than any C library needs for its file actions, its attributes, a set of signals or a `struct sigaction`. */
const OPAQUE_BYTES = 512;
/** `POSIX_SPAWN_SETSIGDEF` and `POSIX_SPAWN_SETSIGMASK` */
const SETS_SIGNALS = 4 | 8;
const SIG_IGN = 1;
const SYS_PIDFD_OPEN = 434;
const WNOHANG = 1;
/** How often to look for a child's end where no descriptor tells of it, in milliseconds. */
const EXIT_POLL = 10;
const SHELL = '/bin/sh';

function cString(text: string): Uint8Array {
  return encodeName(`${text}\0`);
}

export function canSpawn(linux: Linux): boolean {
  return linux.has('posix_spawn_file_actions_addchdir_np');
}

function describeFiles(linux: Linux, actions: Buffer, fds: readonly number[], directory: string | undefined): void {
  const check = (errno: number): void => {
    if (errno !== 0) throw failure(errno, 'posix_spawn');
  };
  for (const [target, fd] of fds.entries()) {
    if (fd === target) linux.keepOnExec(fd);
    else check(linux.call('posix_spawn_file_actions_adddup2', actions, fd, target));
  }
  if (directory !== undefined) check(linux.call('posix_spawn_file_actions_addchdir_np', actions, cString(directory)));
  if (linux.has('posix_spawn_file_actions_addclosefrom_np')) {
    return check(linux.call('posix_spawn_file_actions_addclosefrom_np', actions, fds.length));
  }
  for (const fd of attempt(() => fs.readdirSync('/proc/self/fd').map(Number)) ?? []) {
    if (fd >= fds.length) linux.call('posix_spawn_file_actions_addclose', actions, fd);
  }
}

/** A child ignores only what its parent ignores as it starts, and Node handles a signal in order to drop it. */
function whileIgnoring<T>(linux: Linux, signals: readonly NodeJS.Signals[], action: () => T): T {
  const ignore = Buffer.concat([Buffer.of(SIG_IGN)], OPAQUE_BYTES);
  const saved = signals.map((name) => [constants.signals[name], Buffer.alloc(OPAQUE_BYTES)] as const);
  for (const [number, before] of saved) linux.call('sigaction', number, ignore, before);
  try {
    return action();
  } finally {
    for (const [number, before] of saved) linux.call('sigaction', number, before, null);
  }
}

/** Runs the file at `path` with `fds` as its standard streams, and returns its id. */
export function startChild(
  linux: Linux,
  path: string,
  { program, args, environment, directory }: Command,
  fds: readonly number[],
  ignored: readonly NodeJS.Signals[],
): number {
  const [actions, attributes, defaults] = [1, 2, 3].map(() => Buffer.alloc(OPAQUE_BYTES));
  const { SIGPIPE, SIGXFSZ } = constants.signals;
  // Node ignores these two for its own sake.
  defaults.writeUInt32LE((1 << (SIGPIPE - 1)) | (1 << (SIGXFSZ - 1)));
  linux.call('posix_spawnattr_init', attributes);
  linux.call('posix_spawnattr_setsigdefault', attributes, defaults);
  linux.call('posix_spawnattr_setflags', attributes, SETS_SIGNALS);
  const vector = (texts: readonly string[]): (Uint8Array | null)[] => [...texts.map(cString), null];
  const variables = vector(Object.entries(environment).map(([name, value]) => `${name}=${value}`));
  const pid = new Int32Array(1);
  const run = (file: string, argv: readonly string[]): number =>
    whileIgnoring(linux, ignored, () =>
      linux.call('posix_spawn', pid, cString(file), actions, attributes, vector(argv), variables),
    );
  linux.call('posix_spawn_file_actions_init', actions);
  try {
    describeFiles(linux, actions, fds, directory);
    let errno = run(path, [program, ...args]);
    // As for `execvp`, a file that the kernel cannot run is a script.
    if (errno === Errno.ENOEXEC) errno = run(SHELL, [SHELL, path, ...args]);
    if (errno !== 0) throw failure(errno, 'posix_spawn');
    return pid[0];
  } finally {
    linux.call('posix_spawn_file_actions_destroy', actions);
  }
}

/** The exit status, or 128 and the number of the signal. The wait does not keep the process alive. */
export function exitOf(poller: Poller, pid: number): Promise<number> {
  const { linux } = poller;
  return new Promise((resolve) => {
    const opened = linux.attempt('syscall', SYS_PIDFD_OPEN, 'int', pid, 'int', 0);
    const fd = opened < 0 ? undefined : linux.register(opened);
    const look = (): void => {
      const status = new Int32Array(1);
      if (linux.attempt('waitpid', pid, status, WNOHANG) === 0) return;
      clearInterval(timer);
      if (fd !== undefined) {
        poller.remove(fd);
        fs.closeSync(fd);
      }
      const signal = status[0] & 0x7f;
      resolve(signal === 0 ? (status[0] >> 8) & 0xff : 128 + signal);
    };
    const timer = fd === undefined ? setInterval(look, EXIT_POLL).unref() : undefined;
    if (fd !== undefined) poller.add(fd, look);
  });
}
