import { libraryClass } from '@tazza/runtime';
import { specialized } from '@tazza/semantics';

export const methodHandleImplMethods = libraryClass('java/lang/invoke/MethodHandleImpl', {
  'static isCompileConstant(Ljava/lang/Object;)Z': {
    reason: 'it is a question to the compiler',
    intrinsic: specialized((site, object) => site.int(Number(site.isConstantObject(object)))),
  },
});
