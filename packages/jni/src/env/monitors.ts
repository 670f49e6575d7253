// C may hold a monitor after its method has returned, while bytecode counts on the top of the lock stack being its own.
// So the entries of `MonitorEnter` lie at the bottom.
import { langError, type Task } from '@tazza/loader';
import { LockEntry } from '@tazza/runtime';
import type { Arguments } from './arguments.ts';
import type { Environment } from './environment.ts';
import { type JniFunctions, STATUS } from './functions.ts';

/** The address of an entry, counting from 0 above the bottom marker. */
function entryAt({ thread }: Environment, index: number): number {
  return thread.locks.base + (index + 1) * LockEntry.SIZE;
}

/** Moves an entry, and leaves the lowest one for its object as that whose removal releases the monitor. */
function move(env: Environment, from: number, to: number): void {
  const { u8, u32 } = env.vm.memory;
  const object = u32[from >>> 2];
  if (from > to) u8.copyWithin(to + LockEntry.SIZE, to, from);
  else u8.copyWithin(from, from + LockEntry.SIZE, to + LockEntry.SIZE);
  u32[to >>> 2] = object;
  let seen = 0;
  for (let entry = entryAt(env, 0); entry <= env.thread.locks.top; entry += LockEntry.SIZE) {
    if (u32[entry >>> 2] === object) u32[(entry + LockEntry.isRecursive) >>> 2] = Number(seen++ > 0);
  }
}

function* enter(env: Environment, args: Arguments): Task {
  yield* env.vm.enterMonitor(args.object());
  move(env, env.thread.locks.top, entryAt(env, env.thread.locks.nativeCount++));
}

function exit(env: Environment, args: Arguments): void {
  const { memory, monitors } = env.vm;
  const object = args.object();
  let index = env.thread.locks.nativeCount - 1;
  while (index >= 0 && memory.u32[entryAt(env, index) >>> 2] !== object) index--;
  if (index < 0) throw langError('IllegalMonitorStateException', 'current thread is not owner');
  env.thread.locks.nativeCount--;
  move(env, entryAt(env, index), env.thread.locks.top);
  monitors.exit(object);
}

export const monitorFunctions: JniFunctions = { MonitorEnter: [STATUS, enter], MonitorExit: [STATUS, exit] };
