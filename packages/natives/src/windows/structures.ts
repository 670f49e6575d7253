// The structures that Win32's file calls fill in, at the raw addresses that the library gives.
import type { ObjectReference } from '@tazza/heap-gc';
import { fromCodeUnits } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import type { FileStatus } from '../hosts/index.ts';
import { linearAddress, rawBytes } from '../support/raw-memory.ts';

export const Attribute = {
  ReadOnly: 1,
  Hidden: 2,
  System: 4,
  Directory: 0x10,
  Archive: 0x20,
  Device: 0x40,
  ReparsePoint: 0x400,
} as const;

/** A file's status, with the attributes that Windows would give it. */
export interface FileData {
  readonly status: FileStatus;
  readonly attributes: number;
}

const SYMLINK_TAG = 0xa000000c;
/** A `FILETIME` counts 100 ns from 1601. This is 1970. */
const UNIX_EPOCH = 116_444_736_000_000_000n;

export function fromFileTime(time: bigint): bigint {
  return (time - UNIX_EPOCH) * 100n;
}

export function viewAt(vm: Runtime, address: bigint, length: number): DataView {
  return new DataView(rawBytes(vm, address, length).buffer, linearAddress(vm, address, length), length);
}

/** Some results come in the fields of an object. */
export function setFields(
  vm: Runtime,
  object: ObjectReference,
  fields: Record<string, number | bigint | string>,
): void {
  for (const [name, value] of Object.entries(fields)) {
    vm.objects.set(object, name, typeof value === 'string' ? vm.strings.create(value) : value);
  }
}

export function readWideString(vm: Runtime, address: bigint): string {
  const start = linearAddress(vm, address, 2);
  const units = new Uint16Array(vm.memory.u8.buffer, start, (vm.memory.size - start) >>> 1);
  return fromCodeUnits(units.subarray(0, units.indexOf(0)));
}

export function putWideString(view: DataView, offset: number, text: string): void {
  for (let i = 0; i < text.length; i++) view.setUint16(offset + 2 * i, text.charCodeAt(i), true);
}

function putHighAndLow(view: DataView, offset: number, value: bigint): void {
  view.setUint32(offset, Number(value >> 32n), true);
  view.setUint32(offset + 4, Number(value & 0xffffffffn), true);
}

/** All three structures begin alike. */
function putStart(view: DataView, { status, attributes }: FileData): DataView {
  view.setUint32(0, attributes, true);
  for (const [i, time] of [status.birthtimeNs, status.atimeNs, status.mtimeNs].entries()) {
    view.setBigInt64(4 + 8 * i, time / 100n + UNIX_EPOCH, true);
  }
  return view;
}

/** `WIN32_FILE_ATTRIBUTE_DATA` */
export function putAttributeData(vm: Runtime, address: bigint, data: FileData): void {
  putHighAndLow(putStart(viewAt(vm, address, 36), data), 28, data.status.size);
}

/** `WIN32_FIND_DATA`, whose name the library does not read. */
export function putFindData(vm: Runtime, address: bigint, data: FileData): void {
  putAttributeData(vm, address, data);
  viewAt(vm, address, 40).setUint32(36, SYMLINK_TAG, true);
}

/** `BY_HANDLE_FILE_INFORMATION` */
export function putFileInformation(vm: Runtime, address: bigint, data: FileData): void {
  const view = putStart(viewAt(vm, address, 52), data);
  const { dev, size, nlink, ino } = data.status;
  view.setUint32(28, Number(dev & 0xffffffffn), true);
  putHighAndLow(view, 32, size);
  view.setUint32(40, Number(nlink), true);
  putHighAndLow(view, 44, ino);
}

/** The `REPARSE_DATA_BUFFER` of a symbolic link. */
export function putReparseData(view: DataView, target: string): void {
  view.setUint32(0, SYMLINK_TAG, true);
  view.setUint16(8, 0, true);
  view.setUint16(10, 2 * target.length, true);
  putWideString(view, 20, target);
}
