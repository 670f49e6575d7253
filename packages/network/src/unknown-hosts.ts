// `InetSocketAddress` swallows the failure of a look-up, so a socket could not say why it has no address to connect to.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { type LibraryClass, libraryClass, type Runtime } from '@tazza/runtime';
import type { Names } from './names.ts';

const reason = 'without a relay a page has no names, and says so';

function construct(vm: Runtime, superclass: string, self: ObjectReference, message?: string): Task<number> {
  return vm.call(vm.method(superclass, '<init>', '(Ljava/lang/String;)V'), self, vm.strings.create(message));
}

export function explainingMethods(names: Names): LibraryClass[] {
  const explained = (): string | undefined => names.refused && `${names.refused}: ${names.access.whyNoSockets}`;
  return [
    libraryClass('java/net/UnknownHostException', {
      '<init>(Ljava/lang/String;)V': {
        reason,
        callsJava(vm, self, text) {
          const message = vm.strings.readOptional(text);
          return construct(vm, 'java/io/IOException', self, message === names.refused ? explained() : message);
        },
      },
    }),
    libraryClass('java/nio/channels/UnresolvedAddressException', {
      '<init>()V': {
        reason,
        callsJava: (vm, self) => construct(vm, 'java/lang/IllegalArgumentException', self, explained()),
      },
    }),
  ];
}
