import { encodeModifiedUtf8 } from '@tazza/classfile';
import { fromCodeUnits, langError, type Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { Misuse } from '../misuse.ts';
import type { Arguments } from './arguments.ts';
import type { Environment } from './environment.ts';
import type { JniFunction, JniFunctions } from './functions.ts';
import { decodeUtf8 } from './utf8.ts';

/** A longer string is allocated as the program's own objects are, so that it can fail with `OutOfMemoryError`. */
const LONGEST_SMALL_STRING = 8192;

function stringOf(args: Arguments): number {
  return args.instanceOf('java/lang/String', 'JNI string operation received a non-string');
}

/** Its code units, without a copy. */
function unitsOf({ objects }: Runtime, string: number): Uint8Array | Uint16Array {
  const bytes = objects.bytes(objects.get(string, 'value'));
  return objects.get(string, 'coder') === 0 ? bytes : new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
}

function utf16(units: Uint8Array | Uint16Array): Uint8Array {
  return new Uint8Array(new Uint16Array(units).buffer);
}

function utf8(units: Uint8Array | Uint16Array): Uint8Array {
  const isAscii = units instanceof Uint8Array && units.every((unit) => unit !== 0 && unit < 0x80);
  return isAscii ? units : encodeModifiedUtf8(fromCodeUnits(units));
}

function regionOf(vm: Runtime, args: Arguments): Uint8Array | Uint16Array {
  const [units, start, length] = [unitsOf(vm, stringOf(args)), args.int(), args.int()];
  if (start < 0 || length < 0 || start + length > units.length) throw langError('StringIndexOutOfBoundsException');
  return units.subarray(start, start + length);
}

function* newLargeString(vm: Runtime, text: string): Task<number> {
  const shift = /[^\0-\xff]/.test(text) ? 1 : 0;
  const value = yield* vm.objects.allocateArray('[B', text.length << shift);
  const string = vm.objects.newInstance(vm.classes.boot('java/lang/String'));
  vm.objects.set(string, 'value', value);
  vm.objects.set(string, 'coder', shift);
  const units = unitsOf(vm, string);
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return string;
}

function newString(vm: Runtime, text: string): number | Task<number> {
  return text.length > LONGEST_SMALL_STRING ? newLargeString(vm, text) : vm.strings.create(text);
}

function newStringUtf({ vm, memory, session }: Environment, args: Arguments): number | Task<number> {
  const address = args.pointer();
  if (address === 0) return 0;
  const bytes = memory.cString(address);
  const text = decodeUtf8(bytes);
  if (session.isChecked && encodeModifiedUtf8(text).length !== bytes.length) {
    session.reports.warn('NewStringUTF was given bytes that are not modified UTF-8');
  }
  return newString(vm, text);
}

function newStringUtf16({ vm, memory }: Environment, args: Arguments): number | Task<number> {
  const [address, length] = [args.pointer(), args.int()];
  if (length < 0) throw new Misuse(`Negative length passed to JNI: ${length}`);
  return newString(vm, fromCodeUnits(new Uint16Array(memory.buffer(address, length * 2).slice().buffer)));
}

const lend = (encode: typeof utf8): JniFunction => [
  'P',
  ({ vm, session }, args) => session.loans.copy(encode(unitsOf(vm, stringOf(args))), args.pointer()),
];
const release: JniFunction = ['V', ({ session }, args) => (args.pointer(), session.loans.free(args.pointer()))];
const utf8Length: JniFunction = ['J', ({ vm }, args) => utf8(unitsOf(vm, stringOf(args))).length];

export const stringFunctions: JniFunctions = {
  NewString: ['L', newStringUtf16],
  NewStringUTF: ['L', newStringUtf],
  GetStringLength: ['I', ({ vm }, args) => unitsOf(vm, stringOf(args)).length],
  GetStringUTFLength: utf8Length,
  GetStringUTFLengthAsLong: utf8Length,
  GetStringChars: lend(utf16),
  GetStringCritical: lend(utf16),
  GetStringUTFChars: lend(utf8),
  ReleaseStringChars: release,
  ReleaseStringCritical: release,
  ReleaseStringUTFChars: release,
  GetStringRegion: [
    'V',
    ({ vm, memory }, args) => {
      const bytes = utf16(regionOf(vm, args));
      memory.buffer(args.pointer(), bytes.length).set(bytes);
    },
  ],
  GetStringUTFRegion: [
    'V',
    ({ vm, memory }, args) => {
      const bytes = utf8(regionOf(vm, args));
      const address = args.pointer();
      // The specification promises no NUL, but HotSpot writes one and libraries count on it.
      if (address !== 0 || bytes.length > 0)
        memory
          .buffer(address, bytes.length + 1)
          .fill(0, bytes.length)
          .set(bytes);
    },
  ],
};
