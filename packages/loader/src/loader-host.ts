import type { ClassFile } from '@tazza/classfile';
import type { Task } from './errors.ts';
import type { JavaClass, LoaderData, RuntimeModule } from './java-class.ts';

/** What loading needs from the layers above it. */
export interface LoaderHost {
  /** A class file, which has passed its checks, with any members that the VM adds. */
  extendClass?(file: ClassFile, superclass: JavaClass | undefined): ClassFile;
  /** Calls `loadClass` on a user-defined loader. Undefined if that finds nothing and throws nothing. */
  askLoader(loader: LoaderData, name: string): Task<JavaClass | undefined>;
  /** Makes the mirror of a new class and tells whoever listens. */
  classCreated(javaClass: JavaClass, source: string | undefined): void;
  classLinked?(javaClass: JavaClass): void;
  /** Makes room for a class, or throws `OutOfMemoryError`. */
  reserveMetaspace(loader: LoaderData, bytes: number): Task;
  /** Whether `thrown` is a Java exception of that class or a subclass. */
  isThrowable(thrown: unknown, className: string): boolean;
  /** The class, message and cause of a Java exception, so that it can be thrown again. */
  describeThrowable(thrown: unknown): SavedError;
  /** As in HotSpot's messages: `'app'`, or `MyLoader @1b6d3586`. */
  nameOfLoader(loader: LoaderData): string;
  /** The loader that a user-defined one names as its parent. */
  parentOf(loader: LoaderData): LoaderData;
  /** As in HotSpot's messages: `unnamed module @0x1b6d3586`. */
  nameOfUnnamedModule(module: RuntimeModule): string;
  /** Whether the VM honours annotations in the loader's classes: the boot and platform loaders. */
  isPrivileged(loader: LoaderData): boolean;
  /** Whether the library generated the class to reach members past access control. */
  bypassesAccessControl(javaClass: JavaClass): boolean;
  readonly currentThreadId: number;
}

/** What is kept of a failed resolution, to throw it again (JVMS 5.4.3). */
export interface SavedError {
  className: string;
  message?: string;
  cause?: SavedError;
}
