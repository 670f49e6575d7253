// The calls of Windows that Node lacks, through koffi. A handle or an address of the system's is an `intptr_t`.
import type { KoffiFunction } from 'koffi';
import { type ErrorCode, SystemError } from '../index.ts';
import { load } from './lazy.ts';
import { IS_NODE, IS_WINDOWS } from './system.ts';

const PROTOTYPES = {
  // Node's own, since its descriptors belong to the C library that is linked into it.
  node: {
    uv_get_osfhandle: 'intptr_t (int)',
    uv_open_osfhandle: 'int (intptr_t)',
  },
  'kernel32.dll': {
    CloseHandle: 'int (intptr_t)',
    CreateFileMappingW: 'intptr_t (intptr_t, void *, uint32, uint32, uint32, void *)',
    CreateFileW: 'intptr_t (str16, uint32, uint32, void *, uint32, uint32, intptr_t)',
    CreateNamedPipeW: 'intptr_t (str16, uint32, uint32, uint32, uint32, uint32, uint32, void *)',
    CreateProcessW: 'int (str16, void *, void *, void *, int, uint32, void *, str16, void *, void *)',
    CreateToolhelp32Snapshot: 'intptr_t (uint32, uint32)',
    DuplicateHandle: 'int (intptr_t, intptr_t, intptr_t, void *, uint32, int, uint32)',
    GetConsoleWindow: 'intptr_t ()',
    GetExitCodeProcess: 'int (intptr_t, void *)',
    GetLastError: 'uint32 ()',
    GetProcessTimes: 'int (intptr_t, void *, void *, void *, void *)',
    LockFileEx: 'int (intptr_t, uint32, uint32, uint32, uint32, void *)',
    MapViewOfFile: 'intptr_t (intptr_t, uint32, uint32, uint32, size_t)',
    OpenProcess: 'intptr_t (uint32, int, uint32)',
    Process32FirstW: 'int (intptr_t, void *)',
    Process32NextW: 'int (intptr_t, void *)',
    QueryFullProcessImageNameW: 'int (intptr_t, uint32, void *, void *)',
    ReadProcessMemory: 'int (intptr_t, intptr_t, void *, size_t, void *)',
    UnlockFileEx: 'int (intptr_t, uint32, uint32, uint32, void *)',
    UnmapViewOfFile: 'int (intptr_t)',
    WaitForSingleObject: 'uint32 (intptr_t, uint32)',
    WriteProcessMemory: 'int (intptr_t, intptr_t, void *, size_t, void *)',
  },
  'advapi32.dll': {
    GetFileSecurityW: 'int (str16, uint32, void *, uint32, void *)',
    GetTokenInformation: 'int (intptr_t, int, void *, uint32, void *)',
    LookupAccountNameW: 'int (void *, str16, void *, void *, void *, void *, void *)',
    LookupAccountSidW: 'int (void *, void *, void *, void *, void *, void *, void *)',
    OpenProcessToken: 'int (intptr_t, uint32, void *)',
    SetFileSecurityW: 'int (str16, uint32, void *)',
  },
} as const;

type Name = { [Library in keyof typeof PROTOTYPES]: keyof (typeof PROTOTYPES)[Library] }[keyof typeof PROTOTYPES];

/** What `GetCurrentProcess` gives. */
export const OWN_PROCESS = -1;

/** By the numbers of `GetLastError`. */
const CODES: Readonly<Record<number, ErrorCode>> = {
  2: 'ENOENT',
  3: 'ENOENT',
  4: 'EMFILE',
  5: 'EACCES',
  6: 'EBADF',
  8: 'ENOMEM',
  19: 'EROFS',
  32: 'EBUSY',
  33: 'EAGAIN',
  50: 'ENOTSUP',
  87: 'EINVAL',
  123: 'ENOENT',
  193: 'ENOEXEC',
  206: 'ENAMETOOLONG',
  216: 'ENOEXEC',
  267: 'ENOTDIR',
  740: 'EACCES',
  1307: 'EPERM',
  1314: 'EPERM',
};

const functions = new Map<Name, KoffiFunction>();
let koffi: typeof import('koffi') | null | undefined;

/** Whether these calls can be made. The callers' structures are those of 64 bits. */
export function hasWin32(): boolean {
  if (koffi !== undefined) return koffi !== null;
  try {
    koffi = IS_WINDOWS && IS_NODE && process.arch !== 'ia32' ? load('koffi') : null;
    // Binding a function would change the last error.
    if (koffi) (['uv_get_osfhandle', 'GetLastError'] as const).forEach(bind);
  } catch {
    koffi = null;
  }
  return koffi !== null;
}

function bind(name: Name): KoffiFunction {
  const [library, table] = Object.entries(PROTOTYPES).find(([, names]) => name in names) as [string, object];
  const prototype = (Reflect.get(table, name) as string).replace('(', `${name}(`);
  const bound = (koffi as typeof import('koffi')).load(library === 'node' ? null : library).func(prototype);
  functions.set(name, bound);
  return bound;
}

export function win32(name: Name, ...args: unknown[]): number {
  return Number((functions.get(name) ?? bind(name))(...args));
}

/** For a call that fails with 0 or `INVALID_HANDLE_VALUE`. */
export function mustWin32(name: Name, ...args: unknown[]): number {
  const result = win32(name, ...args);
  if (result === 0 || result === -1) throw new SystemError(CODES[win32('GetLastError')] ?? 'EIO');
  return result;
}

/** Closes the handle after its use. */
export function withHandle<T>(handle: number, use: (handle: number) => T): T {
  try {
    return use(handle);
  } finally {
    win32('CloseHandle', handle);
  }
}
