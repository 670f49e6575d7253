import type { ClassWriter } from '@tazza/classfile';
import { type JavaClass, langError, type LoaderData, type Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';

/** The classes of the system class loader: those that JavaScript names, and those that are generated for it. */
export class SystemClasses {
  readonly loader: LoaderData;
  private readonly vm: Runtime;
  private readonly classNames = new Map<string, number>();

  constructor(vm: Runtime) {
    this.vm = vm;
    this.loader = vm.mirrors.loaderOf(vm.objects.getStaticReference(vm.classes.boot('java/lang/ClassLoader'), 'scl'));
  }

  /** Loads a class by its binary name, without initializing it. */
  *load(name: string): Task<JavaClass> {
    const isName = !/[/;[]/.test(name);
    const type = isName ? yield* this.vm.classes.tryLoad(this.loader, name.replaceAll('.', '/')) : undefined;
    if (!type) throw langError('ClassNotFoundException', name);
    return type;
  }

  /** `stem`, with a number from its second use on. */
  newClassName(stem: string): string {
    const uses = this.classNames.get(stem) ?? 0;
    this.classNames.set(stem, uses + 1);
    return uses === 0 ? stem : `${stem}$${uses}`;
  }

  *define(writer: ClassWriter, loader = this.loader): Task<JavaClass> {
    const type = yield* this.vm.classes.define(loader, writer.toBytes());
    yield* this.vm.initialize(type);
    return type;
  }
}
