import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, Method, Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { classArgument } from '../../support/common.ts';

/** The protection domains of the callers, down to the innermost `doPrivileged`. Null stands for the JDK's own. */
function* getStackAccessControlContext(vm: Runtime): Task<ObjectReference> {
  const { objects, memory } = vm;
  const type = vm.classes.boot('java/security/AccessControlContext');
  if (!type.isInitialized) yield* vm.initialize(type);
  const isPrivileging = ({ name, holder }: Method): boolean =>
    name === 'executePrivileged' && holder.name === 'java/security/AccessController';
  const callers: JavaClass[] = [];
  const frame = yield* vm.findFrame((method, depth) => ((callers[depth] = method.holder), isPrivileging(method)));
  const privilegedContext = frame ? memory.referenceAt(frame.fp, 4) : 0;
  const privileged = frame ? memory.referenceAt(frame.fp, 8) : 0;
  const mirrors = [...callers.map(({ mirror }) => mirror), privileged].filter(Boolean);
  const domains = [...new Set(mirrors.map((mirror) => objects.getReference(mirror, 'protectionDomain')))].filter(
    Boolean,
  );
  if (domains.length === 0 && frame && privilegedContext === 0) return 0;
  const context = objects.newInstance(type);
  if (domains.length > 0)
    objects.set(context, 'context', objects.arrayOf('[Ljava/security/ProtectionDomain;', domains));
  objects.set(context, 'privilegedContext', privilegedContext);
  objects.set(context, 'isPrivileged', frame !== undefined);
  objects.set(context, 'isAuthorized', true);
  return context;
}

export const accessControllerMethods = libraryClass('java/security/AccessController', {
  'static getStackAccessControlContext()Ljava/security/AccessControlContext;': {
    callsJava: getStackAccessControlContext,
  },
  'static getInheritedAccessControlContext()Ljava/security/AccessControlContext;': {
    reads: (vm) => vm.objects.getReference(vm.thread.currentObject, 'inheritedAccessControlContext'),
  },
  'static getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;': {
    throws: (vm, mirror) => vm.objects.getReference(classArgument(vm, mirror).mirror, 'protectionDomain'),
  },
  'static ensureMaterializedForStackWalk(Ljava/lang/Object;)V': NOTHING_TO_DO,
});
