// `Method.invoke` and `Constructor.newInstance` where the library does not use method handles for them.

import { Access } from '@tazza/classfile';
import { langError, type Method, type Task } from '@tazza/loader';
import type { Handle, Native, NativeTable, Runtime, Value } from '@tazza/runtime';
import { box, unbox, widen } from '../../../support/boxes.ts';
import { reflectedMethod } from '../../../java/lang/reflect/members.ts';
import { illegalArgument, nonNull } from '../../../support/types.ts';

type CountMessage = (given: number, expected: number) => string;

function convertArguments(vm: Runtime, executable: number, array: number, countMessage: CountMessage): Value[] {
  const { objects, mirrors } = vm;
  const types = objects.elements(objects.get(executable, 'parameterTypes'));
  const args = array === 0 ? [] : objects.elements(array);
  if (args.length !== types.length) throw illegalArgument(countMessage(args.length, types.length));
  return args.map((argument, i) => {
    const type = mirrors.classOf(types[i]);
    if (type.isPrimitive) return widen(unbox(vm, argument), type.descriptor);
    if (argument !== 0 && !objects.isInstance(argument, type)) throw illegalArgument('argument type mismatch');
    return argument;
  });
}

/** Makes a call, and wraps what it throws. */
function* invokeTarget(vm: Runtime, call: () => Task<Value>): Task<Value> {
  try {
    return yield* call();
  } catch (error) {
    const cause = yield* vm.throwables.objectOf(error);
    const wrapper = vm.classes.boot('java/lang/reflect/InvocationTargetException');
    throw vm.throwables.wrap(yield* vm.construct(wrapper, '(Ljava/lang/Throwable;)V', cause));
  }
}

function* prepare(vm: Runtime, executable: Handle): Task<Method> {
  const method = reflectedMethod(vm, executable.object);
  if (!method.holder.isInitialized) yield* vm.initialize(method.holder);
  return method;
}

function methodAccessor(countMessage: CountMessage): Record<string, Native> {
  return {
    *invoke0(vm, ...objects: number[]): Task<number> {
      const [executable, receiver, array] = objects.map((object) => vm.handle(object));
      const method = yield* prepare(vm, executable);
      if (!method.isStatic && !vm.objects.isInstance(nonNull(receiver.object), method.holder)) {
        throw illegalArgument('object is not an instance of declaring class');
      }
      const args = convertArguments(vm, executable.object, array.object, countMessage);
      const result = yield* invokeTarget(vm, () =>
        method.isStatic ? vm.call(method, ...args) : vm.callVirtual(method, receiver.object, ...args),
      );
      return yield* box(vm, method.returnType, result);
    },
  };
}

function constructorAccessor(countMessage: CountMessage): Record<string, Native> {
  return {
    *newInstance0(vm, ...objects: number[]): Task<number> {
      const [executable, array] = objects.map((object) => vm.handle(object));
      const { holder, descriptor } = yield* prepare(vm, executable);
      if (holder.is(Access.Abstract)) throw langError('InstantiationException', holder.externalName);
      const args = convertArguments(vm, executable.object, array.object, countMessage);
      return (yield* invokeTarget(vm, () => vm.construct(holder, descriptor, ...args))) as number;
    },
  };
}

const terse: CountMessage = () => 'wrong number of arguments';
const counted: CountMessage = (given, expected) => `wrong number of arguments: ${given} expected: ${expected}`;

export const accessorNatives: NativeTable = {
  'jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor': methodAccessor(counted),
  'jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor': constructorAccessor(counted),
  'jdk/internal/reflect/NativeMethodAccessorImpl': methodAccessor(terse),
  'jdk/internal/reflect/NativeConstructorAccessorImpl': constructorAccessor(terse),
};
