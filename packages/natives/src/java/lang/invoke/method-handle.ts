// The signature polymorphic methods (JVMS 2.9.3). The VM links a call of one to other code, so only reflection gets here.
import { langError } from '@tazza/loader';
import { libraryClass } from '@tazza/runtime';

function refusal(what: string): { throws(): never } {
  return {
    throws() {
      throw langError('UnsupportedOperationException', `${what} cannot be invoked reflectively`);
    },
  };
}

export const methodHandleMethods = libraryClass('java/lang/invoke/MethodHandle', {
  'invoke([Ljava/lang/Object;)Ljava/lang/Object;': refusal('MethodHandle.invoke'),
  'invokeExact([Ljava/lang/Object;)Ljava/lang/Object;': refusal('MethodHandle.invokeExact'),
});

const ACCESS_MODE = refusal('VarHandle access mode methods');

export const varHandleMethods = libraryClass('java/lang/invoke/VarHandle', {
  'get|getVolatile|getAcquire|getOpaque([Ljava/lang/Object;)Ljava/lang/Object;': ACCESS_MODE,
  'set|setVolatile|setRelease|setOpaque([Ljava/lang/Object;)V': ACCESS_MODE,
  'compareAndSet([Ljava/lang/Object;)Z': ACCESS_MODE,
  'weakCompareAndSet|weakCompareAndSetPlain|weakCompareAndSetAcquire|weakCompareAndSetRelease([Ljava/lang/Object;)Z':
    ACCESS_MODE,
  'compareAndExchange|compareAndExchangeAcquire|compareAndExchangeRelease([Ljava/lang/Object;)Ljava/lang/Object;':
    ACCESS_MODE,
  'getAndSet|getAndSetAcquire|getAndSetRelease([Ljava/lang/Object;)Ljava/lang/Object;': ACCESS_MODE,
  'getAndAdd|getAndAddAcquire|getAndAddRelease([Ljava/lang/Object;)Ljava/lang/Object;': ACCESS_MODE,
  'getAndBitwiseOr|getAndBitwiseOrAcquire|getAndBitwiseOrRelease([Ljava/lang/Object;)Ljava/lang/Object;': ACCESS_MODE,
  'getAndBitwiseAnd|getAndBitwiseAndAcquire|getAndBitwiseAndRelease([Ljava/lang/Object;)Ljava/lang/Object;':
    ACCESS_MODE,
  'getAndBitwiseXor|getAndBitwiseXorAcquire|getAndBitwiseXorRelease([Ljava/lang/Object;)Ljava/lang/Object;':
    ACCESS_MODE,
});
