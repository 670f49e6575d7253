import { type ClassSource, externalName, joinSources } from '@tazza/classfile';
import { Classes, type LoadingOptions } from '../classes.ts';
import { JavaError, langError, type Task } from '../errors.ts';
import { type JavaClass, type LoaderData, packageOf } from '../java-class.ts';
import { layOutStatics } from '../layout.ts';
import type { LoaderHost, SavedError } from '../loader-host.ts';
import type { MethodArea } from '../method-area.ts';

/** The superclasses, in `java.lang`, of what loading throws. They are known even where there is no class library. */
const SUPERCLASSES: Readonly<Record<string, string>> = {
  AbstractMethodError: 'IncompatibleClassChangeError',
  IllegalAccessError: 'IncompatibleClassChangeError',
  InstantiationError: 'IncompatibleClassChangeError',
  NoSuchFieldError: 'IncompatibleClassChangeError',
  NoSuchMethodError: 'IncompatibleClassChangeError',
  UnsupportedClassVersionError: 'ClassFormatError',
  ClassCircularityError: 'LinkageError',
  ClassFormatError: 'LinkageError',
  IncompatibleClassChangeError: 'LinkageError',
  NoClassDefFoundError: 'LinkageError',
  VerifyError: 'LinkageError',
  OutOfMemoryError: 'VirtualMachineError',
};

interface Delegation {
  name: string;
  parent: LoaderData;
  source: ClassSource;
}

/** A host with no heap and no Java code. Its class loaders ask their parent first, and then search a class path. */
export class DefaultHost implements LoaderHost {
  readonly classes: Classes;
  readonly currentThreadId: number = 1;
  private readonly loaders = new Map<LoaderData, Delegation>();

  constructor(area: MethodArea, options: LoadingOptions) {
    this.classes = new Classes(area, this, options);
  }

  /** Adds a class loader. Messages call it by `name`. */
  newLoader(name: string, classPath: readonly ClassSource[], parent = this.classes.area.bootLoader): LoaderData {
    const source = joinSources(classPath);
    const loader = this.classes.area.newLoader(0, true);
    this.loaders.set(loader, { name, parent, source });
    return loader;
  }

  *askLoader(loader: LoaderData, name: string): Task<JavaClass | undefined> {
    let inherited;
    try {
      inherited = yield* this.classes.tryLoad(this.parentOf(loader), name);
    } catch (error) {
      if (!this.isThrowable(error, 'java/lang/ClassNotFoundException')) throw error;
    }
    if (inherited) return inherited;
    const found = this.loaders.get(loader)?.source.find(name);
    if (!found) throw langError('ClassNotFoundException', externalName(name));
    // `ClassLoader.defineClass` refuses this before the VM would.
    if (name.startsWith('java/')) {
      throw langError('SecurityException', `Prohibited package name: ${externalName(packageOf(name))}`);
    }
    return yield* this.classes.define(loader, found.bytes, { name, source: found.location });
  }

  /** There are no mirrors, so the offsets of static fields count from 0. */
  classCreated(javaClass: JavaClass): void {
    layOutStatics(javaClass, 0);
  }

  *reserveMetaspace(): Task {}

  isThrowable(thrown: unknown, className: string): boolean {
    if (!(thrown instanceof JavaError)) return false;
    if (className === thrown.className || className === 'java/lang/Throwable') return true;
    let name = SUPERCLASSES[thrown.className.replace('java/lang/', '')];
    while (name && `java/lang/${name}` !== className) name = SUPERCLASSES[name];
    return name !== undefined;
  }

  describeThrowable(thrown: unknown): SavedError {
    const { className, message, cause } = thrown as JavaError;
    return { className, message, cause: cause ? this.describeThrowable(cause) : undefined };
  }

  nameOfLoader(loader: LoaderData): string {
    return `'${this.loaders.get(loader)?.name ?? 'bootstrap'}'`;
  }

  parentOf(loader: LoaderData): LoaderData {
    return this.loaders.get(loader)?.parent ?? this.classes.area.bootLoader;
  }

  nameOfUnnamedModule(): string {
    return 'unnamed module';
  }

  isPrivileged(loader: LoaderData): boolean {
    return loader.isBoot;
  }

  bypassesAccessControl(): boolean {
    return false;
  }
}
