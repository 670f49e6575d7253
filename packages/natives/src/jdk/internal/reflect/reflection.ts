import { langError, type Method } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';

const METHOD_INVOKE = 'java/lang/reflect/Method.invoke(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;';

/** Whether the method only passes a call on, for reflection or a method handle, and so is nobody's caller. */
function isTransparent(vm: Runtime, method: Method): boolean {
  return (
    (method.name === 'invoke' && method.key === METHOD_INVOKE) ||
    method.holder.isSubtypeOf(vm.classes.boot('jdk/internal/reflect/MethodAccessorImpl')) ||
    method.hasVmAnnotation('Ljava/lang/invoke/LambdaForm$Compiled;')
  );
}

export const reflectionNatives: NativeTable = {
  'jdk/internal/reflect/Reflection': {
    getCallerClass(vm): number {
      const caller = vm.findMethod((method, depth) => {
        if (depth === 1 && !method.isCallerSensitive) {
          throw langError('InternalError', 'CallerSensitive annotation expected at frame 1');
        }
        return depth > 1 && !isTransparent(vm, method);
      });
      return caller?.holder.mirror ?? 0;
    },
  },
};
