import type { ObjectReference } from '@tazza/heap-gc';
import type { Method } from '@tazza/loader';
import type { Value } from '@tazza/runtime';
import type { Dispatcher } from './dispatcher.ts';
import type { Environment } from './env/environment.ts';
import type { Environments } from './env/environments.ts';
import { letterOf } from './env/functions.ts';
import { RefType } from './env/references.ts';
import type { Shared } from './env/shared.ts';
import { type Coroutine, placesOf, resultPlace, stackBytesOf } from './machine/coroutine.ts';
import type { NativeBody } from './native-body.ts';
import type { Routes } from './routes.ts';

interface Caller extends Shared {
  readonly routes: Routes;
  readonly environments: Environments;
  readonly dispatcher: Dispatcher;
}

/** JNI Specification, chapter 2: "Resolving Native Method Names". */
function mangle(text: string): string {
  const escapes: Record<string, string> = { '/': '_', _: '_1', ';': '_2', '[': '_3' };
  return text.replace(
    /[^A-Za-z0-9]/g,
    (unit) => escapes[unit] ?? `_0${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The short and the long name of the C function for a method. */
export function symbolsOf(className: string, name: string, descriptor: string): [string, string] {
  const short = `Java_${mangle(className)}_${mangle(name)}`;
  return [short, `${short}__${mangle(descriptor.slice(1, descriptor.lastIndexOf(')')))}`];
}

/** Under `-Xcheck:jni`. Gives the problem, if there is one. */
function checkResult({ vm, references }: Shared, method: Method, reference: number): string | undefined {
  if (reference !== 0 && references.typeOf(reference) === RefType.Invalid) return 'Bad global or local ref returned';
  const object = references.get(reference);
  const type = vm.classes.findLoaded(method.holder.loader, method.returnType.replace(/^L(.*);$/, '$1'));
  return object === 0 || !type || vm.objects.isInstance(object, type)
    ? undefined
    : `A ${vm.objects.classOf(object)} returned`;
}

/** The body of a method that is the C function at that address. */
export function nativeMethod(session: Caller, method: Method, address: number): NativeBody {
  const { references, isChecked, environments, dispatcher } = session;
  const { holder, isStatic } = method;
  const { loader } = holder;
  const route = session.routes.of(address);
  const types = [...(isStatic ? [] : ['L']), ...method.parameters.map(letterOf)];
  const [envPlace, ...places] = placesOf(['P', ...(isStatic ? ['L'] : []), ...types]);
  const stackBytes = stackBytesOf(places);
  const classPlace = isStatic ? places.shift() : undefined;
  const result = letterOf(method.returnType);
  const place = resultPlace(result);

  const finish = (env: Environment, coroutine: Coroutine): Value => {
    let value = coroutine.read(place, result === 'L' ? 'P' : result);
    if (result === 'L') {
      const problem = isChecked && env.exception.object === 0 && checkResult(session, method, value as number);
      if (problem) session.reports.fail(`${problem} from ${method}`);
      value = references.get(value as number);
    }
    env.leaveThrowing();
    return value;
  };

  const begin = (env: Environment, coroutine: Coroutine, args: readonly Value[]): void => {
    let count = 0;
    coroutine.prepare(address, stackBytes);
    coroutine.setRegister(envPlace, env.address);
    if (classPlace !== undefined) coroutine.setRegister(classPlace, references.upcoming(count++));
    for (let i = 0; i < types.length; i++) {
      coroutine.write(places[i], types[i], types[i] === 'L' && args[i] !== 0 ? references.upcoming(count++) : args[i]);
    }
  };

  /** Makes the references that `begin` has promised. */
  const addLocals = (env: Environment, args: readonly Value[]): void => {
    if (isStatic) env.local(holder.mirror);
    for (let i = 0; i < types.length; i++) if (types[i] === 'L') env.local(args[i] as ObjectReference);
  };

  return (_, ...args) => {
    const env = environments.current;
    const { fiber } = env;
    if (fiber === undefined || env.coroutine !== undefined || isChecked) {
      const coroutine = env.enter(route, loader);
      begin(env, coroutine, args);
      addLocals(env, args);
      return dispatcher.run(env, coroutine, finish);
    }
    // Nothing in the VM changes until this returns. So the call need not be recorded unless C asks for something.
    begin(env, fiber, args);
    const hasAnswered = dispatcher.resume(fiber, route);
    if (hasAnswered && fiber.hasReturned && result !== 'L') return fiber.read(place, result);
    env.enter(route, loader);
    addLocals(env, args);
    return dispatcher.serve(env, fiber, hasAnswered, finish);
  };
}
