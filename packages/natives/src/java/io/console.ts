import { libraryClass } from '@tazza/runtime';
import { Host } from '../../hosts/index.ts';
import { asIoException, failing } from '../../posix/failures.ts';

/** A bit for each standard stream that is a terminal. */
function terminals(host: Host): number {
  return ([0, 1, 2] as const).reduce<number>((bits, fd) => bits | (Number(host.isTerminal(fd)) << fd), 0);
}

export const consoleMethods = libraryClass(
  ['java/io/Console', 'jdk/internal/io/JdkConsoleImpl'],
  {
    'static istty()Z': { reads: (vm) => vm.provided(Host).isTerminal(0) && vm.provided(Host).isTerminal(1) },
    'static ttyStatus()I': { reads: (vm) => terminals(vm.provided(Host)) },
    'static encoding()Ljava/lang/String;': { pure: () => 0 },
    'static echo(Z)Z': { throws: (vm, isOn) => vm.provided(Host).setEcho(isOn !== 0) },
  },
  failing(asIoException),
);
