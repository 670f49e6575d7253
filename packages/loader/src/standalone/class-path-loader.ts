import { type ClassSource, expectInternalName, JImage, parseClass, Tag, wrongArgument } from '@tazza/classfile';
import { type Address, Memory, type RecordAddress } from '@tazza/heap-gc';
import type { LoadingOptions } from '../classes.ts';
import type { Task } from '../errors.ts';
import { type Field, JavaClass, type LoaderData, type Method, packageOf } from '../java-class.ts';
import { Linker } from '../linking.ts';
import { NativeMemory } from '../memory/native-memory.ts';
import { MethodArea } from '../method-area.ts';
import { Resolver } from '../resolver.ts';
import { DefaultHost } from './default-host.ts';
import { JdkModules } from './jdk-modules.ts';
import { LinkageError, runOrThrow } from './linkage-error.ts';
import { referencesOf } from './references.ts';

/** What a {@link ClassPathLoader} loads from, and how. */
export interface ClassPathOptions {
  /** The class library: what `openJdk` gives, or any source that has `java/lang/Object`. */
  jdk: ClassSource;
  /** Where to look for other classes, in order. */
  classPath?: readonly ClassSource[];
  /** Which classes get format checks and verification. By default it is `remote`: all but the JDK's. */
  verify?: LoadingOptions['verify'];
  /** Whether to accept classes that use preview features of the JDK's release. */
  enablePreview?: boolean;
}

/** An error that a JVM would throw on loading or linking a class, or on running one of its instructions. */
export interface LinkageProblem {
  error: LinkageError;
  /** Undefined if the class itself does not load or link. */
  method?: Method;
  /** The offset of the instruction in that method. */
  bci?: number;
}

/** Reserved, and touched only as classes fill it. */
const MEMORY_BYTES = 2 ** 30;
const AREA_RECORD = 64 as RecordAddress;
const NATIVE_START = 1024 as Address;

/** A JDK and a class path, loaded as `java -cp` would, with no VM. Its methods throw {@link LinkageError}. */
export class ClassPathLoader {
  readonly host: DefaultHost;
  readonly linker: Linker;
  readonly resolver: Resolver;
  /** The loader of the class path, which messages call `'app'`. */
  readonly app: LoaderData;

  constructor(options: ClassPathOptions) {
    const { jdk, classPath = [], verify = 'remote', enablePreview = false } = options ?? {};
    const object = typeof jdk?.find === 'function' && !Array.isArray(jdk) && jdk.find('java/lang/Object');
    if (!object) throw wrongArgument('The option `jdk`', 'a source of java/lang/Object, as `openJdk` gives', jdk);
    if (!['remote', 'all', 'none'].includes(verify)) {
      throw wrongArgument('The option `verify`', '"remote", "all" or "none"', verify);
    }
    const memory = new Memory(MEMORY_BYTES);
    const area = new MethodArea(
      new NativeMemory(memory, NATIVE_START, MEMORY_BYTES as Address),
      AREA_RECORD,
      new Map(),
    );
    const maxMajorVersion = parseClass(object.bytes).majorVersion;
    const loading = { maxMajorVersion, enablePreview, verify };
    this.host =
      jdk instanceof JImage
        ? new ModularHost(area, { ...loading, bootSources: [jdk] }, new JdkModules(area, jdk))
        : new DefaultHost(area, { ...loading, bootSources: [asJavaBase(jdk)] });
    this.linker = new Linker(this.host.classes);
    this.resolver = new Resolver(this.host.classes);
    this.app = this.host.newLoader('app', classPath);
  }

  /** Loads a class or array class, and its supertypes (JVMS 5.3). */
  load(name: string): JavaClass {
    expectInternalName(name, 'The name of a class');
    return runOrThrow(this.host.classes.load(this.app, name));
  }

  /** Derives a class from a class file, as if that were on the class path. */
  define(bytes: Uint8Array): JavaClass {
    return runOrThrow(this.host.classes.define(this.app, bytes));
  }

  /** Verifies and prepares a class and its supertypes (JVMS 5.4.1, 5.4.2). */
  link(type: JavaClass | string): JavaClass {
    const loaded = this.classOf(type);
    runOrThrow(this.linker.link(loaded));
    return loaded;
  }

  /** Resolves the class, field or method that an entry of a class's constant pool names (JVMS 5.4.3). */
  resolve(type: JavaClass | string, index: number): JavaClass | Field | Method {
    const from = this.classOf(type);
    switch (from.hasFile && from.file.pool.tag(index)) {
      case Tag.Class:
        return runOrThrow(this.resolver.resolveClass(from, index));
      case Tag.Fieldref:
        return runOrThrow(this.resolver.resolveField(from, index));
      case Tag.Methodref:
      case Tag.InterfaceMethodref:
        return runOrThrow(this.resolver.resolveMethod(from, index));
      default:
        throw wrongArgument('The index', `that of a class, field or method in the constant pool of ${from}`, index);
    }
  }

  /** Loads and links a class, and resolves all that its code names. It returns the errors, and does not throw them. */
  check(type: JavaClass | string): LinkageProblem[] {
    const problems: LinkageProblem[] = [];
    const attempt = <T>(work: () => T, place?: { method: Method; bci: number }): T | undefined => {
      try {
        return work();
      } catch (error) {
        if (!(error instanceof LinkageError)) throw error;
        problems.push({ error, ...place });
        return undefined;
      }
    };
    for (const method of attempt(() => this.link(type))?.methods ?? []) {
      for (const { bci, link } of referencesOf(this.resolver, this.linker, method))
        attempt(() => runOrThrow(link), { method, bci });
    }
    return problems;
  }

  private classOf(type: JavaClass | string): JavaClass {
    if (typeof type === 'string') return this.load(type);
    if (type instanceof JavaClass && type.area === this.host.classes.area) return type;
    throw wrongArgument('The class', 'an internal name, or a class that this loader gave', type);
  }
}

/** Defines a module of the JDK before the first class that it holds is asked for. */
class ModularHost extends DefaultHost {
  private readonly modules: JdkModules;

  constructor(area: MethodArea, options: LoadingOptions, modules: JdkModules) {
    super(area, options);
    this.modules = modules;
  }

  override askLoader(loader: LoaderData, name: string): Task<JavaClass | undefined> {
    this.modules.provide(packageOf(name));
    return super.askLoader(loader, name);
  }
}

/** A library that knows no modules. */
function asJavaBase(source: ClassSource): ClassSource {
  return {
    find(name) {
      const found = source.find(name);
      return found && { ...found, module: 'java.base' };
    },
  };
}
