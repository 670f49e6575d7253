import type { ObjectReference } from '@tazza/heap-gc';
import { type Field, langError, type Method, type Task } from '@tazza/loader';

/** What JNI needs of a JDK's class library. Much of it differs between releases. */
export interface ClassLibrary {
  /** The folder of the JDK, whose own shared libraries may be loaded. */
  readonly home: string;
  /** The newest version of JNI that it knows. */
  readonly jniVersion: number;
  /** The address of a symbol in the libraries that the loader of the method's class has loaded, or 0. */
  findNative(method: Method, symbol: string): Task<bigint>;
  newDirectByteBuffer(address: bigint, capacity: bigint): Task<ObjectReference>;
  /** Makes a `java.lang.reflect.Method` or `Constructor`. */
  reflectMethod(method: Method): Task<ObjectReference>;
  reflectField(field: Field): Task<ObjectReference>;
  /** Gives the running thread a `Thread`. A null group stands for the main one. */
  attachThread(group: ObjectReference, name: string | undefined, isDaemon: boolean): Task;
}

/** For the functions of JNI that cannot do without one. */
export function requireLibrary(library: ClassLibrary | undefined, name: string): ClassLibrary {
  if (!library) throw langError('UnsupportedOperationException', `${name} needs a bridge with a class library`);
  return library;
}
