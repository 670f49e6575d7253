import { langError, type Task } from '@tazza/loader';
import { Misuse } from '../misuse.ts';
import type { Arguments } from './arguments.ts';
import type { Environment } from './environment.ts';
import { type JniFunctions, STATUS } from './functions.ts';

const THROWABLE = 'java/lang/Throwable';
const NOT_THROWABLE = 'JNI Throw or ThrowNew received an argument that is no Throwable or Throwable subclass';

function* throwNew({ vm, exception }: Environment, args: Arguments): Task {
  const [type, message] = [args.class(), args.optionalText()];
  if (!type.isSubtypeOf(vm.classes.boot(THROWABLE))) throw new Misuse(NOT_THROWABLE);
  const descriptor = message === undefined ? '()V' : '(Ljava/lang/String;)V';
  if (!type.declaredMethod('<init>', descriptor)) {
    const parameters = message === undefined ? '' : 'java.lang.String';
    throw langError('NoSuchMethodError', `${type}: method 'void <init>(${parameters})' not found`);
  }
  exception.object = yield* vm.construct(
    type,
    descriptor,
    ...(message === undefined ? [] : [vm.strings.create(message)]),
  );
}

function* describe({ vm, exception, session }: Environment): Task {
  const thrown = vm.handle(exception.object);
  exception.object = 0;
  if (thrown.object === 0) return;
  const name = vm.strings.read(vm.objects.getReference(vm.thread.currentObject, 'name'));
  try {
    const stream = vm.objects.getStaticReference(vm.classes.boot('java/lang/System'), 'err');
    const print = vm.method('java/io/PrintStream', 'print', '(Ljava/lang/String;)V');
    yield* vm.callVirtual(print, stream, vm.strings.create(`Exception in thread "${name}" `));
    yield* vm.callVirtual(vm.method(THROWABLE, 'printStackTrace', '()V'), thrown.object);
  } catch (error) {
    if (!vm.throwables.is(error, THROWABLE)) throw error;
    session.reports.print(
      `Exception in thread "${name}" ${vm.objects.classOf(thrown.object)}, which cannot be printed`,
    );
  }
}

export const exceptionFunctions: JniFunctions = {
  Throw: [STATUS, (env, args) => void (env.exception.object = args.instanceOf(THROWABLE, NOT_THROWABLE))],
  ThrowNew: [STATUS, throwNew],
  ExceptionOccurred: ['L', (env) => env.exception.object],
  ExceptionCheck: ['Z', (env) => env.exception.object !== 0],
  ExceptionClear: ['V', (env) => void (env.exception.object = 0)],
  ExceptionDescribe: ['V', describe],
  FatalError: [
    'V',
    (_, args) => {
      throw new Misuse(args.text());
    },
  ],
};
