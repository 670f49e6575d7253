// The loader with no VM above it: a boot loader of a few written classes, and user loaders that are maps.
import { Access, ClassWriter } from '@tazza/classfile';
import { Memory } from '@tazza/heap-gc';
import { Classes, JavaError, langError, Linker, MethodArea, NativeMemory, Resolver, runNow } from '../src/index.ts';

export const { Public, Private, Protected, Static, Final, Abstract } = Access;
export const OBJECT = 'java/lang/Object';
export const INTERFACE = Public | Access.Interface | Abstract;

const AREA_RECORD = 64;
const NATIVE_START = 1024;
const LINKAGE_ERROR = /(Linkage|NoClassDefFound|IllegalAccess|ClassChange|NoSuch\w+|Format|Circularity|Verify)Error$/;

/**
 * A class to be written. `methods` and `fields` map a name to flags; a method is `()V` unless the name goes on with
 * a descriptor, and a field is an int unless it goes on with `:descriptor`.
 */
export function type(name, { methods = {}, fields = {}, ...options } = {}) {
  const writer = new ClassWriter(name, { version: 61, ...options });
  for (const [signature, flags] of Object.entries(methods)) {
    const [methodName, descriptor = '()V'] = signature.split(/(?=\()/);
    writer.method(
      flags,
      methodName,
      descriptor,
      flags & Abstract ? undefined : (code) => code.op('aconst_null', 'athrow'),
    );
  }
  for (const [signature, flags] of Object.entries(fields)) {
    const [fieldName, descriptor = 'I'] = signature.split(':');
    writer.field(flags, fieldName, descriptor);
  }
  return writer;
}

export function anInterface(name, options) {
  return type(name, { accessFlags: INTERFACE, ...options });
}

/** The simple name and the message of the Java error that `work` throws. */
export function errorOf(work) {
  try {
    work();
  } catch (error) {
    if (error instanceof JavaError) return `${error.className.split('/').pop()}: ${error.message}`;
    throw error;
  }
  return 'no error';
}

export class FakeVm {
  /** What user loaders were asked for, as `loader name`. */
  asked = [];
  #loaders = new Map();
  #lastObject = 0;

  /** Given the `memory` of another, it takes over that one's method area, as after a snapshot. */
  constructor({ boot = [], memory = new Memory(2 ** 28), hiddenFields = new Map() } = {}) {
    const library = [
      type(OBJECT, { superName: null, methods: { hash: Public, clone: Protected } }),
      anInterface('java/lang/Cloneable'),
      anInterface('java/io/Serializable'),
      type('java/lang/Throwable'),
      ...boot,
    ];
    const find = (name) => {
      const writer = library.find((each) => each.name === name);
      return writer && { bytes: writer.toBytes(), module: 'java.base', location: 'library' };
    };
    this.memory = memory;
    this.area = new MethodArea(new NativeMemory(memory, NATIVE_START, memory.size), AREA_RECORD, hiddenFields);
    const options = { bootSources: [{ find }], maxMajorVersion: 69, enablePreview: false, verify: 'remote' };
    this.classes = new Classes(this.area, this.#host(), options);
    this.resolver = new Resolver(this.classes);
    this.linker = new Linker(this.classes);
  }

  /** A loader that defines its own classes, and leaves the others to its parent. `writers` may grow later. */
  loader(name, writers = [], parent = this.area.bootLoader) {
    const data = this.area.newLoader((this.#lastObject += 8), false);
    this.#loaders.set(data, { name, writers, parent });
    return data;
  }

  load(loader, name) {
    return runNow(this.classes.load(loader, name));
  }

  define(loader, writer, definition) {
    return runNow(this.classes.define(loader, writer.toBytes(), definition));
  }

  link(javaClass) {
    runNow(this.linker.link(javaClass));
  }

  *#askLoader(loader, className) {
    const { name, writers, parent } = this.#loaders.get(loader);
    this.asked.push(`${name} ${className}`);
    const writer = writers.find((each) => each.name === className);
    if (writer) return yield* this.classes.define(loader, writer.toBytes(), { name: className });
    const found = yield* this.classes.tryLoad(parent, className);
    if (!found) throw langError('ClassNotFoundException', className);
    return found;
  }

  #host() {
    const describeThrowable = ({ className, message, cause }) => ({
      className,
      message,
      cause: cause && describeThrowable(cause),
    });
    return {
      askLoader: (loader, name) => this.#askLoader(loader, name),
      classCreated: (javaClass) => (this.memory.u32[javaClass.mirrorSlot >>> 2] = this.#lastObject += 8),
      *reserveMetaspace() {},
      isThrowable: (thrown, className) =>
        thrown instanceof JavaError &&
        ([thrown.className, 'java/lang/Throwable'].includes(className) ||
          (className === 'java/lang/LinkageError' && LINKAGE_ERROR.test(thrown.className))),
      describeThrowable,
      nameOfLoader: (loader) => `'${this.#loaders.get(loader)?.name ?? 'bootstrap'}'`,
      parentOf: (loader) => this.#loaders.get(loader).parent,
      nameOfUnnamedModule: () => 'unnamed module',
      isPrivileged: (loader) => loader.isBoot,
      bypassesAccessControl: () => false,
      currentThreadId: 1,
    };
  }
}

/** Loads classes by name with one user loader in a new VM. */
export function program(...writers) {
  const vm = new FakeVm();
  const loader = vm.loader('app', writers);
  return { vm, loader, load: (name) => vm.load(loader, name) };
}
