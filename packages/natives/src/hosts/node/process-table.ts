// The machine's processes where there is no /proc to tell of them.
import { codeOf } from '../errors.ts';
import { milliseconds } from './file-threads.ts';
import { load } from './lazy.ts';
import { IS_WINDOWS } from './system.ts';
import { hasWin32 } from './win32.ts';
import { parentsOnWindows } from './windows-process-table.ts';

/** Asking starts a process, so an answer is believed for this many milliseconds. */
const LIFE = 200;
const COLUMNS = ['pid=', 'ppid=', 'uid=', 'comm='];

export interface ProcessEntry {
  readonly parent: number;
  readonly user?: number;
  readonly program?: string;
}

let table = new Map<number, ProcessEntry>();
let expiry = 0;

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** By id. Where there is neither `ps` nor a way to ask Windows, it has only this process. */
export function readProcessTable(): Map<number, ProcessEntry> {
  const options = ['-A', '-ww', ...COLUMNS.flatMap((column) => ['-o', column])];
  const ps = IS_WINDOWS ? undefined : load('node:child_process').spawnSync('/bin/ps', options, { encoding: 'utf8' });
  table = new Map(Array.from(hasWin32() ? parentsOnWindows() : [], ([pid, parent]) => [pid, { parent }]));
  for (const [, pid, parent, user, program] of (ps?.stdout ?? '').matchAll(/^ *(\d+) +(\d+) +(-?\d+) +(.*)$/gm)) {
    if (Number(pid) !== ps?.pid) table.set(Number(pid), { parent: Number(parent), user: Number(user), program });
  }
  table.set(process.pid, { parent: process.ppid, user: process.geteuid?.() ?? 0, program: process.execPath });
  expiry = milliseconds() + LIFE;
  return table;
}

export function findProcess(pid: number): ProcessEntry | undefined {
  return (milliseconds() < expiry ? table.get(pid) : undefined) ?? readProcessTable().get(pid);
}
