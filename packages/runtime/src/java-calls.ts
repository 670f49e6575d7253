import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, Method, Task } from '@tazza/loader';
import type { Handle } from './heap/handles.ts';
import type { Argument, Value } from './values.ts';

/** Running Java code on the current thread, from a task. Objects may move in each task. */
export interface JavaCalls {
  /** Keeps track of an object across a `yield`, until the current native or task ends. */
  handle(object: ObjectReference): Handle;
  /** A method of a class of the boot loader. */
  method(className: string, name: string, descriptor?: string): Method;
  /** What a virtual call of `method` on `receiver` runs. */
  select(receiver: ObjectReference, method: Method): Method;
  /** JVMS 5.5 */
  initialize(javaClass: JavaClass): Task;
  /** Runs exactly that method, after initializing its class if it is static. What it throws arrives as a `Thrown`. */
  call<T extends Value = number>(method: Method, ...args: Argument[]): Task<T>;
  callVirtual<T extends Value = number>(method: Method, receiver: ObjectReference, ...args: Argument[]): Task<T>;
  /** `new`, and then the constructor with that descriptor. */
  construct(type: JavaClass, descriptor: string, ...args: Argument[]): Task<ObjectReference>;
  /** Waits for the object's monitor, and enters it. */
  enterMonitor(object: ObjectReference): Task;
}
