import { libraryClass } from '@tazza/runtime';
import { Host } from '../../hosts/index.ts';

function offsetFromGmt(): string {
  const minutes = -new Date().getTimezoneOffset();
  const digits = (value: number): string => String(Math.floor(value)).padStart(2, '0');
  return minutes === 0
    ? 'GMT'
    : `GMT${minutes < 0 ? '-' : '+'}${digits(Math.abs(minutes) / 60)}:${digits(Math.abs(minutes) % 60)}`;
}

export const timeZoneMethods = libraryClass('java/util/TimeZone', {
  'static getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;': {
    allocates: (vm) => vm.strings.create(vm.provided(Host).timeZone()),
  },
  'static getSystemGMTOffsetID()Ljava/lang/String;': { allocates: (vm) => vm.strings.create(offsetFromGmt()) },
});
