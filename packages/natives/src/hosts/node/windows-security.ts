// The owners and access control lists of files, and the accounts that they name.
import { toNamespacedPath } from 'node:path';
import type { Account, FileSecurity } from '../index.ts';
import { mustWin32, win32 } from './win32.ts';

/** Two lists and two identifiers at their longest. */
const LARGEST_DESCRIPTOR = 2 ** 17 + 256;
const LARGEST_SID = 68;
const LONGEST_NAME = 512;

/** Room for a name, and its length in characters. */
const nameBuffer = (): [Buffer, Uint32Array] => [Buffer.alloc(2 * LONGEST_NAME), Uint32Array.of(LONGEST_NAME)];
const textOf = ([buffer, [length]]: [Buffer, Uint32Array]): string => buffer.toString('utf16le', 0, 2 * length);

export const windowsSecurity: FileSecurity = {
  descriptor(path, parts) {
    const [buffer, size] = [Buffer.allocUnsafe(LARGEST_DESCRIPTOR), new Uint32Array(1)];
    mustWin32('GetFileSecurityW', toNamespacedPath(path), parts, buffer, buffer.length, size);
    return buffer.subarray(0, size[0]);
  },

  setDescriptor(path, parts, descriptor) {
    mustWin32('SetFileSecurityW', toNamespacedPath(path), parts, descriptor);
  },

  account(sid): Account | undefined {
    const [name, domain, use] = [nameBuffer(), nameBuffer(), new Int32Array(1)];
    if (!win32('LookupAccountSidW', null, sid, ...name, ...domain, use)) return undefined;
    return { name: textOf(name), domain: textOf(domain), use: use[0] };
  },

  sid(name) {
    const [sid, use] = [new Uint8Array(LARGEST_SID), new Int32Array(1)];
    if (!win32('LookupAccountNameW', null, name, sid, Uint32Array.of(sid.length), ...nameBuffer(), use))
      return undefined;
    return sid.subarray(0, 8 + 4 * sid[1]);
  },
};
