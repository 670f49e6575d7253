// Owners and access control lists. Their structures are those of [MS-DTYP] 2.4, in the library's own buffers. Every
// descriptor is self-relative, but its parts may lie anywhere in memory.
import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { type FileSecurity, SystemError } from '../hosts/index.ts';
import { failing } from '../posix/failures.ts';
import { filesOf } from '../posix/files.ts';
import { freeRaw, linearAddress, rawAddress, rawBytes } from '../support/raw-memory.ts';
import { asWindowsException, throwWindowsException, Win32Error } from './errors.ts';
import { readWideString, setFields, viewAt } from './structures.ts';

const Descriptor = { SIZE: 20, control: 2, owner: 4, list: 16 } as const;
const Control = { HasList: 4, SelfRelative: 0x8000 } as const;
const List = { SIZE: 8, size: 2, count: 4, REVISION: 2 } as const;
const Entry = { SIZE: 8, flags: 1, size: 2, mask: 4 } as const;
const DACL_SECURITY_INFORMATION = 4;

function securityOf(vm: Runtime): FileSecurity {
  const { security } = filesOf(vm);
  if (!security) throw new SystemError('ENOTSUP');
  return security;
}

const shortAt = (vm: Runtime, address: bigint, at: number): number => viewAt(vm, address, at + 2).getUint16(at, true);
const sidAt = (vm: Runtime, address: bigint): Uint8Array => rawBytes(vm, address, 8 + 4 * rawBytes(vm, address, 2)[1]);

function partOf(vm: Runtime, descriptor: bigint, field: number): bigint {
  const offset = viewAt(vm, descriptor, Descriptor.SIZE).getInt32(field, true);
  return offset === 0 ? 0n : descriptor + BigInt(offset);
}

function setPart(vm: Runtime, descriptor: bigint, field: number, part: bigint): void {
  viewAt(vm, descriptor, Descriptor.SIZE).setInt32(field, Number(part - descriptor), true);
}

/** With its parts after it, as the system takes it. */
function packed(vm: Runtime, descriptor: bigint): Uint8Array {
  const [owner, list] = [Descriptor.owner, Descriptor.list].map((field) => partOf(vm, descriptor, field));
  const [sid, entries] = [owner ? sidAt(vm, owner) : [], list ? rawBytes(vm, list, shortAt(vm, list, List.size)) : []];
  const bytes = Uint8Array.from([1, ...new Uint8Array(Descriptor.SIZE - 1), ...sid, ...entries]);
  const view = new DataView(bytes.buffer);
  view.setUint16(Descriptor.control, Control.SelfRelative | (list ? Control.HasList : 0), true);
  if (owner) view.setUint32(Descriptor.owner, Descriptor.SIZE, true);
  if (list) view.setUint32(Descriptor.list, Descriptor.SIZE + sid.length, true);
  return bytes;
}

/** What gives a new file the list of that descriptor, which may be null. It fails now if the host has no such lists. */
export function listSetter(vm: Runtime, descriptor: bigint): ((path: string) => void) | undefined {
  if (descriptor === 0n) return undefined;
  const [security, bytes] = [securityOf(vm), packed(vm, descriptor)];
  return (path) => security.setDescriptor(path, DACL_SECURITY_INFORMATION, bytes);
}

function entryAt(vm: Runtime, list: bigint, index: number): bigint {
  let entry = list + BigInt(List.SIZE);
  for (let i = 0; i < index; i++) entry += BigInt(shortAt(vm, entry, Entry.size));
  return entry;
}

function addEntry(vm: Runtime, type: number, list: bigint, flags: number, mask: number, sidAddress: bigint): void {
  const [count, sid] = [shortAt(vm, list, List.count), sidAt(vm, sidAddress)];
  const [address, size] = [entryAt(vm, list, count), Entry.SIZE + sid.length];
  if (Number(address - list) + size > shortAt(vm, list, List.size)) throw new SystemError('EINVAL');
  const entry = viewAt(vm, address, size);
  entry.setUint8(0, type);
  entry.setUint8(Entry.flags, flags);
  entry.setUint16(Entry.size, size, true);
  entry.setInt32(Entry.mask, mask, true);
  rawBytes(vm, address, size).set(sid, Entry.SIZE);
  viewAt(vm, list, List.SIZE).setUint16(List.count, count + 1, true);
}

function initializeList(vm: Runtime, list: bigint, size: number): void {
  if (size > 0xffff) throw new SystemError('EINVAL');
  rawBytes(vm, list, size).fill(0)[0] = List.REVISION;
  viewAt(vm, list, List.SIZE).setUint16(List.size, size, true);
}

/** Such as `S-1-5-32-544`. The authority has six bytes, the high one first. */
function spellSid(vm: Runtime, address: bigint): string {
  const view = viewAt(vm, address, sidAt(vm, address).length);
  const parts = Array.from({ length: view.getUint8(1) }, (_, i) => view.getUint32(8 + 4 * i, true));
  return ['S', view.getUint8(0), BigInt.asUintN(48, view.getBigUint64(0)), ...parts].join('-');
}

/** It is given only what {@link spellSid} has made. */
function parseSid(vm: Runtime, text: string): bigint {
  const [, revision, authority, ...parts] = text.split('-');
  const address = rawAddress(vm.area.native.allocate(8 + 4 * parts.length));
  if (address === 0n) throw new SystemError('ENOMEM');
  const view = viewAt(vm, address, 8 + 4 * parts.length);
  view.setBigUint64(0, BigInt(authority));
  view.setUint8(0, Number(revision));
  view.setUint8(1, parts.length);
  parts.forEach((part, i) => view.setUint32(8 + 4 * i, Number(part), true));
  return address;
}

/** The library asks first how much room it needs. */
function offer(vm: Runtime, bytes: Uint8Array, address: bigint, room: number): number {
  if (bytes.length <= room) vm.memory.u8.set(bytes, linearAddress(vm, address, bytes.length));
  return bytes.length;
}

function* known<T>(vm: Runtime, found: T | undefined): Task<T> {
  return found ?? (yield* throwWindowsException(vm, Win32Error.NoneMapped));
}

export const securityMethods = libraryClass(
  'sun/nio/fs/WindowsNativeDispatcher',
  {
    'static GetFileSecurity0(JIJI)I': {
      callsJava: (vm, path, parts, into, room) =>
        offer(vm, securityOf(vm).descriptor(readWideString(vm, path), parts), into, room),
    },
    'static SetFileSecurity0(JIJ)V': {
      callsJava: (vm, path, parts, from) =>
        securityOf(vm).setDescriptor(readWideString(vm, path), parts, packed(vm, from)),
    },
    'static InitializeSecurityDescriptor(J)V': { throws: (vm, at) => void rawBytes(vm, at, Descriptor.SIZE).fill(0) },
    'static GetSecurityDescriptorOwner(J)J': { throws: (vm, at) => partOf(vm, at, Descriptor.owner) },
    'static GetSecurityDescriptorDacl(J)J': { throws: (vm, at) => partOf(vm, at, Descriptor.list) },
    'static SetSecurityDescriptorOwner(JJ)V': { throws: (vm, at, sid) => setPart(vm, at, Descriptor.owner, sid) },
    'static SetSecurityDescriptorDacl(JJ)V': { throws: (vm, at, list) => setPart(vm, at, Descriptor.list, list) },

    'static InitializeAcl(JI)V': { callsJava: initializeList },
    'static GetAclInformation0(JLsun/nio/fs/WindowsNativeDispatcher$AclInformation;)V': {
      throws: (vm, list, object) => setFields(vm, object, { aceCount: shortAt(vm, list, List.count) }),
    },
    'static GetAce(JI)J': { throws: entryAt },
    'static AddAccessAllowedAceEx(JIIJ)V': { callsJava: (vm, ...args) => addEntry(vm, 0, ...args) },
    'static AddAccessDeniedAceEx(JIIJ)V': { callsJava: (vm, ...args) => addEntry(vm, 1, ...args) },

    'static GetLengthSid(J)I': { throws: (vm, sid) => sidAt(vm, sid).length },
    'static ConvertSidToStringSid(J)Ljava/lang/String;': { throws: (vm, sid) => vm.strings.create(spellSid(vm, sid)) },
    'static ConvertStringSidToSid0(J)J': { callsJava: (vm, text) => parseSid(vm, readWideString(vm, text)) },
    'static LocalFree(J)V': { throws: (vm, address) => void (address && freeRaw(vm, address)) },
    'static LookupAccountSid0(JLsun/nio/fs/WindowsNativeDispatcher$Account;)V': {
      *callsJava(vm, sid, object) {
        const result = vm.handle(object);
        const account = yield* known(vm, securityOf(vm).account(sidAt(vm, sid)));
        setFields(vm, result.object, { ...account });
      },
    },
    'static LookupAccountName0(JJI)I': {
      *callsJava(vm, name, into, room) {
        return offer(vm, yield* known(vm, securityOf(vm).sid(readWideString(vm, name))), into, room);
      },
    },

    // With no token the library takes no privilege, and sets an owner with the rights that the process has.
    'static GetCurrentProcess|GetCurrentThread()J': { pure: () => 0n },
    'static OpenProcessToken(JI)J': { pure: () => 0n },
    'static OpenThreadToken(JIZ)J': { pure: () => 0n },
    'static LookupPrivilegeValue0(J)J': { pure: () => 0n },
  },
  failing(asWindowsException),
);
