// The functions that the user's objects are made of. They reach the VM through a session and name its parts by number,
// so that none holds the VM's memory.
import type { JavaObject, Mode } from './api.ts';
import type { Calls } from './calls.ts';
import { REF, type Ref, refOf, type Refs } from './handles.ts';
import type { Group, Invocation } from './invocation.ts';
import type { Session } from './session.ts';

/** The views and the groups of overloads, by their numbers. */
export interface NumberedViews {
  readonly groups: readonly Group[];
  getField(view: number, receiver: unknown, name: string): unknown;
  setField(view: number, receiver: unknown, name: string, value: unknown): void;
  overloadNamed(view: number, signature: string): unknown;
  inMode(view: number, receiver: unknown, mode: Mode): object;
  mirrorOf(view: number): object;
  isInstance(view: number, value: unknown): boolean;
}

export type FacadeSession = Session<{ refs: Refs; calls: Calls; invocation: Invocation; views: NumberedViews }>;

type Callable = (this: unknown, ...args: unknown[]) => unknown;

export function methodFacade(session: FacadeSession, group: number, mode: Mode): Callable {
  if (mode === 'sync') {
    return function (...args) {
      const { invocation, views } = session.open();
      return invocation.callNow(views.groups[group], this, args);
    };
  }
  return async function (...args) {
    const { calls, invocation, views } = session.open();
    return await calls.later(invocation.call(views.groups[group], this, args, mode));
  };
}

export function fieldFacade(session: FacadeSession, view: number, name: string): PropertyDescriptor {
  return {
    get(this: unknown): unknown {
      return session.open().views.getField(view, this, name);
    },
    set(this: unknown, value: unknown): void {
      session.open().views.setField(view, this, name, value);
    },
  };
}

/** The end of a prototype chain. It serves names such as `append(char)`, and refuses new properties. */
export function signatureFacade(session: FacadeSession, view: number): object {
  return new Proxy(
    {},
    {
      get: (target, key, receiver) =>
        typeof key === 'string' && key.endsWith(')')
          ? session.open().views.overloadNamed(view, key)
          : Reflect.get(target, key, receiver),
      set: (_, key, value, receiver) => (session.open().views.setField(view, receiver, String(key), value), true),
    },
  );
}

/** What every object and class has. */
export function commonFacade(session: FacadeSession, view: number, description: string): object {
  return {
    $get(field: string): unknown {
      return session.open().views.getField(view, this, field);
    },
    $set(field: string, value: unknown): void {
      session.open().views.setField(view, this, field, value);
    },
    get $sync(): unknown {
      return session.open().views.inMode(view, this, 'sync');
    },
    get $async(): unknown {
      return session.open().views.inMode(view, this, 'async');
    },
    [Symbol.toStringTag]: description,
    [Symbol.for('nodejs.util.inspect.custom')]: () => `[Java ${description}]`,
  };
}

export function objectFacade(session: FacadeSession): object {
  return {
    [REF]: undefined,
    [Symbol.dispose](): void {
      session.parts?.refs.release(refOf(this) as Ref);
    },
    [Symbol.toPrimitive](this: JavaObject): string {
      return String(this.$sync.toString());
    },
  };
}

export function classFacade(session: FacadeSession, view: number, ref: Ref): object {
  return {
    [REF]: ref,
    get class(): unknown {
      return session.open().views.mirrorOf(view);
    },
    [Symbol.hasInstance]: (value: unknown) => session.open().views.isInstance(view, value),
  };
}

export function constructorFacade(className: string, construct: Callable | undefined): Callable {
  return function (...args) {
    if (!construct) throw new TypeError(`${className} is abstract, or has no public constructor`);
    return construct(...args);
  };
}

/** For an `Iterator`, or for what has a method `iterator`. */
export function iterableFacade(mode: Mode, isIterator: boolean): object {
  if (mode === 'sync') {
    return {
      *[Symbol.iterator](this: JavaObject): Generator<unknown> {
        const iterator = isIterator ? this : this.iterator();
        while (iterator.hasNext()) yield iterator.next();
      },
    };
  }
  return {
    async *[Symbol.asyncIterator](this: JavaObject): AsyncGenerator<unknown> {
      const iterator = isIterator ? this : await this.iterator();
      while (await iterator.hasNext()) yield await iterator.next();
    },
  };
}
