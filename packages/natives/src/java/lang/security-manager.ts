import type { ObjectReference } from '@tazza/heap-gc';
import type { Method, Task } from '@tazza/loader';
import { libraryClass, type Runtime, SAFEPOINT } from '@tazza/runtime';
import { isAccessor } from '../../jdk/internal/reflect/reflection.ts';

function* getClassContext(vm: Runtime): Task<ObjectReference> {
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

export const securityManagerMethods = libraryClass('java/lang/SecurityManager', {
  'getClassContext()[Ljava/lang/Class;': { callsJava: getClassContext },
});
