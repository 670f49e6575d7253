// Calls of Java methods, each with its arguments in three forms.
import type { ObjectReference } from '@tazza/heap-gc';
import { isReferenceType, type JavaClass, type Method, type Task } from '@tazza/loader';
import type { Value } from '@tazza/runtime';
import { Misuse } from '../misuse.ts';
import type { Arguments } from './arguments.ts';
import type { Environment } from './environment.ts';
import { forEachType, type JniFunctions, letterOf, VALUES } from './functions.ts';
import { allocateInstance } from './objects.ts';

type Form = 'variadic' | 'list' | 'array';
type Body = (env: Environment, args: Arguments, form: Form) => Task<Value>;

function inEachForm(name: string, result: string, body: Body): JniFunctions {
  return {
    [name]: [result, (env, args) => body(env, args, 'variadic')],
    [`${name}V`]: [result, (env, args) => body(env, args, 'list')],
    [`${name}A`]: [result, (env, args) => body(env, args, 'array')],
  };
}

/** HotSpot lets C ignore a result, or take one integer for another. To take one for a reference is never safe. */
function methodOf({ session }: Environment, args: Arguments, isStatic: boolean, result: string): Method {
  const known = session.methods.get(args.pointer());
  // An agent may have redefined it.
  const method = known.holder.methodAt(known.index);
  if (method.isStatic !== isStatic) {
    const [has, wanted] = isStatic ? ['Non-static', 'static'] : ['Static', 'non-static'];
    throw new Misuse(`${has} method ID passed to ${wanted} JNI call: ${method}`);
  }
  const isWrong = result === 'L' && !isReferenceType(method.returnType) && method.returnType !== 'V';
  if (isWrong || (session.isChecked && result !== 'V' && result !== letterOf(method.returnType))) {
    throw new Misuse(`Method has the wrong return type for this JNI call: ${method}`);
  }
  return method;
}

function checkHolder(type: JavaClass, method: Method): void {
  if (!type.isSubtypeOf(method.holder)) {
    throw new Misuse(`Wrong object class or methodID passed to JNI call: ${type} has no ${method}`);
  }
}

/** The class of each reference parameter that is loaded must admit its argument. */
function argumentsOf({ vm, session }: Environment, args: Arguments, form: Form, method: Method): Value[] {
  const values = args[form](method.parameters);
  if (!session.isChecked) return values;
  method.parameters.forEach((descriptor, i) => {
    if (!isReferenceType(descriptor) || values[i] === 0) return;
    const type = vm.classes.findLoaded(method.holder.loader, descriptor.replace(/^L(.*);$/, '$1'));
    const actual = vm.objects.classOf(values[i] as ObjectReference);
    if (type && !actual.isSubtypeOf(type))
      throw new Misuse(`A ${actual} passed to JNI as argument ${i + 1} of ${method}`);
  });
  return values;
}

function* givingZero(call: Task<Value>): Task<Value> {
  yield* call;
  return 0;
}

function invoke({ vm }: Environment, result: string, method: Method, values: Value[]): Task<Value> {
  const call = vm.call<Value>(method, ...values);
  return method.returnType === 'V' && result !== 'V' ? givingZero(call) : call;
}

function instanceCall(result: string, isVirtual: boolean): Body {
  return (env, args, form) => {
    const receiver = args.object();
    if (!isVirtual) args.skip();
    const method = methodOf(env, args, false, result);
    checkHolder(env.vm.objects.classOf(receiver), method);
    const values = argumentsOf(env, args, form, method);
    return invoke(env, result, isVirtual ? env.vm.select(receiver, method) : method, [receiver, ...values]);
  };
}

/** HotSpot does not look at the class, and libraries pass all sorts. */
function staticCall(result: string): Body {
  return (env, args, form) => {
    const type = env.session.isChecked ? args.class() : void args.skip();
    const method = methodOf(env, args, true, result);
    if (type) checkHolder(type, method);
    return invoke(env, result, method, argumentsOf(env, args, form, method));
  };
}

function* newObject(env: Environment, args: Arguments, form: Form): Task<Value> {
  const type = args.class();
  const constructor = methodOf(env, args, false, 'V');
  checkHolder(type, constructor);
  const object = yield* allocateInstance(env.vm, type);
  yield* env.vm.call(constructor, object.object, ...argumentsOf(env, args, form, constructor));
  return object.object;
}

export const callFunctions: JniFunctions = {
  ...inEachForm('NewObject', 'L', newObject),
  ...forEachType([...VALUES, ['Void', 'V']], (word, letter) => ({
    ...inEachForm(`Call${word}Method`, letter, instanceCall(letter, true)),
    ...inEachForm(`CallNonvirtual${word}Method`, letter, instanceCall(letter, false)),
    ...inEachForm(`CallStatic${word}Method`, letter, staticCall(letter)),
  })),
};
