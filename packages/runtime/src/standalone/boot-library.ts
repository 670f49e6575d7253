// What the VM supplies for the classes of `boot-classes.ts`.
import { Header, type ObjectReference } from '@tazza/heap-gc';
import { langError } from '@tazza/loader';
import type { HeapAccess } from '../access.ts';
import type { Library } from '../interfaces.ts';
import { libraryClass } from '../library-methods.ts';
import type { LibraryClass } from '../method-table.ts';

function lengthOf({ objects }: HeapAccess, string: ObjectReference): number {
  return objects.length(objects.getReference(string, 'value')) >> objects.get(string, 'coder');
}

export function bootMethods(): LibraryClass[] {
  return [
    libraryClass('java/lang/Object', {
      'hashCode()I': { writes: ({ objects }, object) => objects.identityHash(object) },
      'getClass()Ljava/lang/Class;': { reads: ({ objects }, object) => objects.classOf(object).mirror },
      'clone()Ljava/lang/Object;': {
        callsJava({ objects, classes }, object) {
          if (objects.isInstance(object, classes.boot('java/lang/Cloneable'))) return objects.clone(object);
          throw langError('CloneNotSupportedException', objects.classOf(object).externalName);
        },
      },
    }),
    libraryClass('java/lang/String', {
      'length()I': { reads: lengthOf },
      'charAt(I)C': {
        throws(vm, string, index) {
          const length = lengthOf(vm, string);
          if (index < 0 || index >= length)
            throw langError('StringIndexOutOfBoundsException', `Index ${index} out of bounds for length ${length}`);
          const [bytes, coder] = [vm.objects.getReference(string, 'value'), vm.objects.get(string, 'coder')];
          return vm.objects.read(bytes, Header.elements + (index << coder), coder === 0 ? 'Z' : 'C') as number;
        },
      },
    }),
    libraryClass('java/lang/Throwable', {
      'fillInStackTrace()Ljava/lang/Throwable;': { walksStack: (vm, thrown) => (vm.backtraces.fill(thrown), thrown) },
    }),
    libraryClass('java/lang/Thread', {
      'dispatchUncaughtException(Ljava/lang/Throwable;)V': {
        writes: (vm, _, thrown) => vm.options.warn(`Exception in a thread: ${vm.objects.classOf(thrown)}`),
      },
    }),
  ];
}

function needsJdk(what: string): () => never {
  return () => {
    throw langError('BootstrapMethodError', `${what} needs the JDK's class library, which this runtime does not have`);
  };
}

export function bootLibrary({ objects }: HeapAccess): Library {
  return {
    fillMirror() {},
    setThreadStatus: (thread, status) => objects.set(thread, 'threadStatus', status),
    threadFields: (thread) => thread,
    isVirtualThread: () => false,
    subgroupsOf: () => [],
    bypassesAccessControl: () => false,
    attachSystemThread: needsJdk('a system thread'),
    linkCallSite: needsJdk('invokedynamic'),
    linkMethod: needsJdk('a method handle'),
    linkMemberName: needsJdk('a method handle'),
    resolveConstant: needsJdk('a method type, a method handle or a dynamic constant'),
  };
}
