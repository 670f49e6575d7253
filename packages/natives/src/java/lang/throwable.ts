import { libraryClass } from '@tazza/runtime';

export const throwableMethods = libraryClass('java/lang/Throwable', {
  'fillInStackTrace(I)Ljava/lang/Throwable;': {
    walksStack(vm, throwable) {
      vm.backtraces.fill(throwable);
      return throwable;
    },
  },
});
