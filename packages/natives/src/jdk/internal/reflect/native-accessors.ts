// `Method.invoke` and `Constructor.newInstance` where the library does not use method handles for them.
import { Access } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Method, type Task } from '@tazza/loader';
import { type Handle, type JavaAccess, libraryClass, type Value } from '@tazza/runtime';
import { reflectedMethod } from '../../../java/lang/reflect/members.ts';
import { box, unbox, widen } from '../../../support/boxes.ts';
import { nonNull } from '../../../support/common.ts';
import { illegalArgument } from '../../../support/types.ts';

function convertArguments(vm: JavaAccess, executable: ObjectReference, array: ObjectReference): Value[] {
  const { objects, mirrors } = vm;
  const types = objects.elements(objects.getReference(executable, 'parameterTypes'));
  const args = array === 0 ? [] : objects.elements(array);
  if (args.length !== types.length) throw illegalArgument('wrong number of arguments');
  return args.map((argument, i) => {
    const type = mirrors.classOf(types[i]);
    if (type.isPrimitive) return widen(unbox(vm, argument), type.descriptor);
    if (argument !== 0 && !objects.isInstance(argument, type)) throw illegalArgument('argument type mismatch');
    return argument;
  });
}

/** Makes a call, and wraps what it throws. */
function* invokeTarget<T extends Value>(vm: JavaAccess, call: () => Task<T>): Task<T> {
  try {
    return yield* call();
  } catch (error) {
    const cause = yield* vm.throwables.objectOf(error);
    const wrapper = vm.classes.boot('java/lang/reflect/InvocationTargetException');
    throw vm.throwables.wrap(yield* vm.construct(wrapper, '(Ljava/lang/Throwable;)V', cause));
  }
}

function* prepare(vm: JavaAccess, executable: Handle): Task<Method> {
  const method = reflectedMethod(vm, executable.object);
  if (!method.holder.isInitialized) yield* vm.initialize(method.holder);
  return method;
}

function* invoke(vm: JavaAccess, ...objects: ObjectReference[]): Task<ObjectReference> {
  const [executable, receiver, array] = objects.map((object) => vm.handle(object));
  const method = yield* prepare(vm, executable);
  if (!method.isStatic && !vm.objects.isInstance(nonNull(receiver.object), method.holder)) {
    throw illegalArgument('object is not an instance of declaring class');
  }
  const args = convertArguments(vm, executable.object, array.object);
  const result = yield* invokeTarget(vm, () =>
    method.isStatic ? vm.call(method, ...args) : vm.callVirtual(method, receiver.object, ...args),
  );
  return yield* box(vm, method.returnType, result);
}

function* newInstance(vm: JavaAccess, ...objects: ObjectReference[]): Task<ObjectReference> {
  const [executable, array] = objects.map((object) => vm.handle(object));
  const { holder, descriptor } = yield* prepare(vm, executable);
  if (holder.is(Access.Abstract)) throw langError('InstantiationException', holder.externalName);
  const args = convertArguments(vm, executable.object, array.object);
  return yield* invokeTarget(vm, () => vm.construct(holder, descriptor, ...args));
}

export const nativeAccessorMethods = [
  libraryClass(
    ['jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor', 'jdk/internal/reflect/NativeMethodAccessorImpl'],
    {
      'static invoke0(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;': {
        callsJava: invoke,
      },
    },
  ),
  libraryClass(
    [
      'jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor',
      'jdk/internal/reflect/NativeConstructorAccessorImpl',
    ],
    {
      'static newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;': {
        callsJava: newInstance,
      },
    },
  ),
];
