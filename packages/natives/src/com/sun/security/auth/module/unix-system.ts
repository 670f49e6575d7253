import type { ObjectReference } from '@tazza/heap-gc';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { Host } from '../../../../../hosts/index.ts';
import { longsOf } from '../../../../../support/arrays.ts';

function getUnixInfo(vm: Runtime, system: ObjectReference): void {
  const host = vm.provided(Host);
  const { user, group, groups } = host.identity();
  const array = vm.objects.newArray('[J', groups.length);
  longsOf(vm, array).set(groups.map(BigInt));
  const fields = { uid: user, gid: group, groups: array, username: vm.strings.create(host.platform().userName) };
  for (const [name, value] of Object.entries(fields)) vm.objects.set(system, name, value);
}

export const unixSystemMethods = libraryClass('com/sun/security/auth/module/UnixSystem', {
  'getUnixInfo()V': { allocates: getUnixInfo },
});
