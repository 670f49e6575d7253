// Node takes `--env-file` from anywhere among its arguments, and stops ignoring signals before any JavaScript runs. So
// the command starts as a shell script, which ends Node's options and notes the process's state for this module.
// Node also opens a closed output on the null device. The script opens that for reading, so that writes still fail.
import { constants } from 'node:os';
import type { OwnProcess } from '@tazza/natives/node';

/** Those for which a handler that does nothing is as good as ignoring them. */
const IGNORABLE = ['SIGHUP', 'SIGINT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2', 'SIGALRM', 'SIGTSTP'] as const;
/** proc(5): `sigignore`, counted from the field after the name. */
const IGNORED_FIELD = 30;

function take(name: string): string {
  const value = process.env[name] ?? '';
  delete process.env[name];
  return value;
}

/** Undoes what Node and the shell have done to the process. */
export function claimProcess(): OwnProcess {
  const drop = (): void => {};
  const stat = take('TAZZA_STAT');
  const mask = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[IGNORED_FIELD] ?? 0);
  const ignoredSignals = IGNORABLE.filter((name) => mask & (1 << (constants.signals[name] - 1)));
  for (const name of ignoredSignals) process.on(name, drop);
  if (process.platform !== 'win32') {
    // Node would open its inspector, by which any local user can run code. Removing a handler restores the system's action.
    process.on('SIGUSR1', drop).off('SIGUSR1', drop);
    // HotSpot keeps this one for itself, and outlives it.
    process.on('SIGUSR2', drop);
  }
  // Some shells drop the variables that they could not name, such as `log.level`.
  const dropped = Buffer.from(take('TAZZA_DROPPED').replace(/\s/g, ''), 'hex').toString();
  for (const [, name, value] of dropped.matchAll(/([^=\0]+)=([^\0]*)/g)) process.env[name] = value;
  return { ignoredSignals };
}
