import type { NativeTable, Runtime } from '@tazza/runtime';
import { Host } from '../../hosts/index.ts';
import { newByteString } from '../../posix/text.ts';

function environ(vm: Runtime): number {
  const texts = Object.entries(vm.provided(Host).environment()).flat();
  return vm.objects.arrayOf(
    '[[B',
    texts.map((text) => newByteString(vm, text)),
  );
}

function offsetFromGmt(): string {
  const minutes = -new Date().getTimezoneOffset();
  const digits = (value: number): string => String(Math.floor(value)).padStart(2, '0');
  return minutes === 0
    ? 'GMT'
    : `GMT${minutes < 0 ? '-' : '+'}${digits(Math.abs(minutes) / 60)}:${digits(Math.abs(minutes) % 60)}`;
}

export const environmentNatives: NativeTable = {
  'java/lang/ProcessEnvironment': { environ },
  'java/util/TimeZone': {
    getSystemTimeZoneID: (vm) => vm.strings.create(vm.provided(Host).timeZone()),
    getSystemGMTOffsetID: (vm) => vm.strings.create(offsetFromGmt()),
  },
};
