// Natives that look at who is on a stack.
import type { JavaClass, Method, Task } from '@tazza/loader';
import { BLOCKED, type Blocked, type NativeTable, type Runtime, SAFEPOINT } from '@tazza/runtime';
import { classArgument, nothingToDo } from '../../support/common.ts';

/** Whether the class is part of how the library makes a reflective call. */
function isAccessor(type: JavaClass | undefined): boolean {
  return (
    type !== undefined &&
    (/^jdk\/internal\/reflect\/(Method|Constructor)AccessorImpl$/.test(type.name) || isAccessor(type.superclass))
  );
}

function* latestUserDefinedLoader(vm: Runtime): Task<number> {
  const frame = yield* vm.findFrame(
    ({ holder }) => !vm.classes.host.isPrivileged(holder.loader) && !isAccessor(holder),
  );
  return frame?.method.holder.loader.object ?? 0;
}

function* getClassContext(vm: Runtime): Task<number> {
  yield SAFEPOINT;
  const isShown = (method: Method): boolean =>
    !method.isNative &&
    !isAccessor(method.holder) &&
    !(method.holder.name === 'java/lang/reflect/Method' && method.name === 'invoke') &&
    !method.hasVmAnnotation('Ljava/lang/invoke/LambdaForm$Compiled;');
  const methods = Array.from(vm.thread.stack.frames(), ({ method }) => method).filter(isShown);
  return vm.objects.arrayOf(
    '[Ljava/lang/Class;',
    methods.map(({ holder }) => holder.mirror),
  );
}

/** The protection domains of the callers, down to the innermost `doPrivileged`. Null stands for the JDK's own. */
function* getStackAccessControlContext(vm: Runtime): Task<number> {
  const { objects, memory } = vm;
  const type = vm.classes.boot('java/security/AccessControlContext');
  if (!type.isInitialized) yield* vm.initialize(type);
  const isPrivileging = ({ name, holder }: Method): boolean =>
    name === 'executePrivileged' && holder.name === 'java/security/AccessController';
  const callers: JavaClass[] = [];
  const frame = yield* vm.findFrame((method, depth) => ((callers[depth] = method.holder), isPrivileging(method)));
  const [privilegedContext, privileged] = frame ? memory.u32.subarray((frame.fp >>> 2) + 1) : [0, 0];
  const mirrors = [...callers.map(({ mirror }) => mirror), privileged].filter(Boolean);
  const domains = [...new Set(mirrors.map((mirror) => objects.get(mirror, 'protectionDomain')))].filter(Boolean);
  if (domains.length === 0 && frame && privilegedContext === 0) return 0;
  const context = objects.newInstance(type);
  if (domains.length > 0)
    objects.set(context, 'context', objects.arrayOf('[Ljava/security/ProtectionDomain;', domains));
  objects.set(context, 'privilegedContext', privilegedContext);
  objects.set(context, 'isPrivileged', frame !== undefined);
  objects.set(context, 'isAuthorized', true);
  return context;
}

/**
 * The library has marked a shared arena as closed, and will free its memory. A thread that was pre-empted between its
 * check and its access must finish first.
 */
function closeScope(vm: Runtime, _: number, scope: number): Blocked | true {
  for (const thread of vm.threads.all.values()) {
    if (thread === vm.thread) continue;
    for (const { method, fp } of thread.stack.frames()) {
      if (!method.hasVmAnnotation('Ljdk/internal/misc/ScopedMemoryAccess$Scoped;')) continue;
      if (!vm.memory.u32.subarray(fp >>> 2, (fp >>> 2) + method.argumentSlots).includes(scope)) continue;
      vm.scheduler.block(0);
      return BLOCKED;
    }
  }
  return true;
}

export const callerNatives: NativeTable = {
  'jdk/internal/misc/VM': { latestUserDefinedLoader0: latestUserDefinedLoader },
  'jdk/internal/misc/ScopedMemoryAccess': { registerNatives: nothingToDo, closeScope0: closeScope },
  'java/lang/SecurityManager': { getClassContext },
  'java/security/AccessController': {
    getStackAccessControlContext,
    getInheritedAccessControlContext: (vm) => vm.objects.get(vm.thread.currentObject, 'inheritedAccessControlContext'),
    getProtectionDomain: (vm, mirror: number) => vm.objects.get(classArgument(vm, mirror).mirror, 'protectionDomain'),
    ensureMaterializedForStackWalk: nothingToDo,
  },
};
