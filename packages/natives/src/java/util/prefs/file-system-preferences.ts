// The few natives of the modules that programs use without a screen.
import type { NativeTable, Runtime } from '@tazza/runtime';
import { codeOf, errorNumber } from '../../../hosts/errors.ts';
import { Host, SystemError } from '../../../hosts/index.ts';
import { longsOf, newInts } from '../../../support/arrays.ts';
import { Descriptors } from '../../../posix/descriptors.ts';
import { translatedAll } from '../../../posix/failures.ts';
import { filesOf } from '../../io/unix-file-system.ts';

/** Returns a descriptor, or 0 and an `errno`. */
function lockPreferences(vm: Runtime, name: number, mode: number, isShared: number): number {
  try {
    const file = filesOf(vm).open(
      vm.strings.read(name),
      isShared ? { read: true } : { write: true, create: true, mode },
    );
    if (file.tryLock(isShared ? 'shared' : 'exclusive', 0n, 0n))
      return newInts(vm, [vm.state(Descriptors).add(file), 0]);
    file.close();
    throw new SystemError('EAGAIN');
  } catch (error) {
    return newInts(vm, [0, errorNumber(codeOf(error))]);
  }
}

function getUnixInfo(vm: Runtime, system: number): void {
  const host = vm.provided(Host);
  const { user, group, groups } = host.identity();
  const array = vm.objects.newArray('[J', groups.length);
  longsOf(vm, array).set(groups.map(BigInt));
  const fields = { uid: user, gid: group, groups: array, username: vm.strings.create(host.platform().userName) };
  for (const [name, value] of Object.entries(fields)) vm.objects.set(system, name, value);
}

export const otherModuleNatives: NativeTable = {
  'java/util/prefs/FileSystemPreferences': {
    lockFile0: lockPreferences,
    ...translatedAll(errorNumber, {
      chmod: (vm, name: number, mode: number) => (filesOf(vm).setMode(vm.strings.read(name), mode), 0),
      unlockFile0: (vm, fd: number) => (vm.state(Descriptors).close(fd), 0),
    }),
  },
  'com/sun/security/auth/module/UnixSystem': { getUnixInfo },
  'sun/rmi/transport/GC': {
    maxObjectInspectionAge: (vm) => Math.floor(vm.scheduler.now() - vm.collector.lastFullCollection),
  },
};
