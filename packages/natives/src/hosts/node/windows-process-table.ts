// The machine's processes, as Windows tells of them.
import type { ProcessCommand, ProcessStatus } from '../index.ts';
import { mustWin32, win32, withHandle } from './win32.ts';
import { windowsSecurity } from './windows-security.ts';

const SNAP_PROCESSES = 2;
/** `PROCESSENTRY32W` */
const Entry = { SIZE: 568, pid: 8, parent: 32 } as const;
const QUERY_LIMITED_INFORMATION = 0x1000;
const [TOKEN_QUERY, TOKEN_USER] = [8, 1];
/** The identifier of a `TOKEN_USER` lies after it. */
const SIZE_OF_TOKEN_USER = 16;
const LONGEST_PATH = 32768;
/** The unit of a `FILETIME` is 100 ns, and its start is 1601. */
const [TICKS_PER_MILLISECOND, UNIX_EPOCH] = [10_000n, 11_644_473_600_000];

/** The parent of each process. */
export function parentsOnWindows(): Map<number, number> {
  return withHandle(mustWin32('CreateToolhelp32Snapshot', SNAP_PROCESSES, 0), (snapshot) => {
    const [parents, entry] = [new Map<number, number>(), Buffer.alloc(Entry.SIZE)];
    entry.writeUInt32LE(Entry.SIZE);
    for (let is = win32('Process32FirstW', snapshot, entry); is; is = win32('Process32NextW', snapshot, entry)) {
      parents.set(entry.readUInt32LE(Entry.pid), entry.readUInt32LE(Entry.parent));
    }
    return parents;
  });
}

/** Undefined if the process is gone, or closed to this one. */
function ask<T>(pid: number, question: (process: number) => T): T | undefined {
  const handle = win32('OpenProcess', QUERY_LIMITED_INFORMATION, 0, pid);
  return handle === 0 ? undefined : withHandle(handle, question);
}

export function timesOnWindows(pid: number): ProcessStatus | undefined {
  return ask(pid, (handle) => {
    const times = Array.from({ length: 4 }, () => new BigUint64Array(1));
    if (!win32('GetProcessTimes', handle, ...times)) return undefined;
    const [created, , kernel, user] = times.map(([ticks]) => Number(ticks / TICKS_PER_MILLISECOND));
    return { startTime: created - UNIX_EPOCH, cpuTime: kernel + user };
  });
}

function userOf(handle: number): string | undefined {
  const [token, user] = [new BigInt64Array(1), new Uint8Array(256)];
  if (!win32('OpenProcessToken', handle, TOKEN_QUERY, token)) return undefined;
  const isKnown = withHandle(Number(token[0]), (opened) =>
    win32('GetTokenInformation', opened, TOKEN_USER, user, user.length, new Uint32Array(1)),
  );
  const account = isKnown ? windowsSecurity.account(user.subarray(SIZE_OF_TOKEN_USER)) : undefined;
  return account && `${account.domain}\\${account.name}`;
}

/** As on HotSpot, without the arguments. */
export function commandOnWindows(pid: number): ProcessCommand | undefined {
  return ask(pid, (handle) => {
    const [path, length] = [Buffer.allocUnsafe(2 * LONGEST_PATH), Uint32Array.of(LONGEST_PATH)];
    const isKnown = win32('QueryFullProcessImageNameW', handle, 0, path, length);
    return { program: isKnown ? path.toString('utf16le', 0, 2 * length[0]) : undefined, userName: userOf(handle) };
  });
}
