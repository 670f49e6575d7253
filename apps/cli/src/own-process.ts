// Node takes `--env-file` from anywhere among its arguments, and stops ignoring signals before any JavaScript runs. So
// the command starts as a shell script, which ends Node's options and notes the process's state for this module.
// Node also opens a closed output on the null device. The script opens that for reading, so that writes still fail.
// Package managers can start only `bin/portable.js`, which has no shell lines. Then Linux tells what it still can.
import { readFileSync } from 'node:fs';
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

function readProc(path: string): string {
  try {
    return process.platform === 'linux' ? readFileSync(`/proc/${path}`, 'utf8') : '';
  } catch {
    return '';
  }
}

function ignoredIn(stat: string): NodeJS.Signals[] {
  const mask = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[IGNORED_FIELD] ?? 0);
  return IGNORABLE.filter((name) => mask & (1 << (constants.signals[name] - 1)));
}

/** Most shells leave the program that they ran in `_`. A script under `nohup` still ignores the signal itself. */
function isUnderNohup(): boolean {
  return /(^|\/)nohup$/.test(process.env._ ?? '') || ignoredIn(readProc(`${process.ppid}/stat`)).includes('SIGHUP');
}

/** Takes out what Node has read from a file that was meant for the program. */
function undoEnvFile(): void {
  const given = process.argv.some((word) => word.startsWith('--env-file')) && readProc('self/environ');
  if (!given || process.execArgv.some((word) => word.startsWith('--env-file'))) return;
  const names = new Set(given.split('\0').map((variable) => variable.split('=')[0]));
  for (const name of Object.keys(process.env)) if (!names.has(name)) delete process.env[name];
}

/** Undoes what Node and the shell have done to the process. */
export function claimProcess(): OwnProcess {
  const drop = (): void => {};
  const stat = take('TAZZA_STAT');
  if (!stat) undoEnvFile();
  const ignoredSignals = stat ? ignoredIn(stat) : isUnderNohup() ? ['SIGHUP' as const] : [];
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
