// A host fails with the names of POSIX. Windows' classes expect the numbers and the words of Win32.
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import type { ErrorCode } from '../hosts/errors.ts';
import type { Translation } from '../posix/failures.ts';

export const Win32Error = {
  FileNotFound: 2,
  PathNotFound: 3,
  AccessDenied: 5,
  NotSupported: 50,
  BadProgram: 193,
  NotADirectory: 267,
  PrivilegeNotHeld: 1314,
  NoneMapped: 1332,
  NotAReparsePoint: 4390,
} as const;

const NUMBERS: Partial<Record<ErrorCode, number>> = {
  ENOENT: 2,
  ENOTDIR: 3,
  EMFILE: 4,
  EACCES: 5,
  EPERM: 5,
  EISDIR: 5,
  EBADF: 6,
  ENOMEM: 8,
  EXDEV: 17,
  EROFS: 19,
  EBUSY: 32,
  ENOSYS: 50,
  ENOTSUP: 50,
  EEXIST: 80,
  EINVAL: 87,
  ENOSPC: 112,
  ENOTEMPTY: 145,
  ENOEXEC: 193,
  E2BIG: 206,
  ENAMETOOLONG: 206,
  ELOOP: 1921,
};
const IO_DEVICE = 1117;

const MESSAGES: Readonly<Record<number, string>> = {
  2: 'The system cannot find the file specified',
  3: 'The system cannot find the path specified',
  4: 'The system cannot open the file',
  5: 'Access is denied',
  6: 'The handle is invalid',
  8: 'Not enough memory resources are available to process this command',
  17: 'The system cannot move the file to a different disk drive',
  19: 'The media is write protected',
  32: 'The process cannot access the file because it is being used by another process',
  50: 'The request is not supported',
  80: 'The file exists',
  87: 'The parameter is incorrect',
  112: 'There is not enough space on the disk',
  145: 'The directory is not empty',
  193: '%1 is not a valid Win32 application',
  206: 'The filename or extension is too long',
  267: 'The directory name is invalid',
  1117: 'The request could not be performed because of an I/O device error',
  1314: 'A required privilege is not held by the client',
  1332: 'No mapping between account names and security IDs was done',
  1921: 'The name of the file cannot be resolved by the system',
  4390: 'The file or directory is not a reparse point',
};

export function win32Error(code: ErrorCode): number {
  return NUMBERS[code] ?? IO_DEVICE;
}

/** As `FormatMessage` words it in English. */
export function describeWin32Error(error: number): string | undefined {
  return MESSAGES[error];
}

/** A text in place of a number makes the library throw a plain `IOException`. */
export function* throwWindowsException(vm: Runtime, error: number | string): Task<never> {
  const type = vm.classes.boot('sun/nio/fs/WindowsException');
  throw vm.throwables.wrap(
    yield* typeof error === 'number'
      ? vm.construct(type, '(I)V', error)
      : vm.construct(type, '(Ljava/lang/String;)V', vm.strings.create(error)),
  );
}

export const asWindowsException: Translation = (code, vm) => throwWindowsException(vm, win32Error(code));
