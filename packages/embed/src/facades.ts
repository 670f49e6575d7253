// The functions that the user's objects are made of. They reach the VM through a session and name its parts by number,
// so that none holds the VM's memory.
import type { JavaObject, Mode } from './api.ts';
import { REF, type Ref, refOf, type Session } from './handles.ts';

type Callable = (this: unknown, ...args: unknown[]) => unknown;

export function methodFacade(session: Session, group: number, mode: Mode): Callable {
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

export function fieldFacade(session: Session, view: number, name: string): PropertyDescriptor {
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
export function signatureFacade(session: Session, view: number): object {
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
export function commonFacade(session: Session, view: number, description: string): object {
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

export function objectFacade(session: Session): object {
  return {
    [REF]: undefined,
    [Symbol.dispose](): void {
      session.bridge?.refs.release(refOf(this) as Ref);
    },
    [Symbol.toPrimitive](this: JavaObject): string {
      return String(this.$sync.toString());
    },
  };
}

export function classFacade(session: Session, view: number, ref: Ref): object {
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
