// Java methods whose bodies are JavaScript. An interface is implemented by a generated class of native methods.
import { Access, ClassWriter } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError, type Method, type Task } from '@tazza/loader';
import type { Argument, Native, Runtime, Value } from '@tazza/runtime';
import type { JavaFunction, Mode, NativeLibrary } from './api.ts';
import type { Calls } from './calls.ts';
import { bytesOf, type Conversions } from './conversions.ts';
import type { Exceptions } from './exceptions.ts';
import { Givens } from './given.ts';
import type { Refs } from './handles.ts';
import { ID_FIELD, type Kept } from './kept.ts';
import { isNamedBy, listSignatures } from './members.ts';
import type { Overloads } from './overloads.ts';
import type { SystemClasses } from './system-classes.ts';

interface Implementations {
  /** By the mode, and the names of the default methods that they override. */
  readonly classes: Map<string, JavaClass>;
  /** One value gives one object, so that Java can find a listener again to remove it. */
  readonly ids: Record<Mode, WeakMap<object, number>>;
}

interface Parts {
  readonly vm: Runtime;
  readonly classes: SystemClasses;
  readonly refs: Refs;
  readonly kept: Kept;
  readonly overloads: Overloads;
  readonly conversions: Conversions;
  readonly exceptions: Exceptions;
  readonly calls: Calls;
  wrap(object: ObjectReference, mode: Mode): object;
}

export class Callbacks {
  private readonly parts: Parts;
  private readonly vm: Runtime;
  private readonly byInterface = new WeakMap<JavaClass, Implementations>();

  constructor(parts: Parts) {
    this.parts = parts;
    this.vm = parts.vm;
  }

  /** The target must fit the interface. */
  *implement(type: JavaClass, target: object, mode: Mode): Task<ObjectReference> {
    const { vm } = this;
    const { kept, overloads } = this.parts;
    let known = this.byInterface.get(type);
    known ??= { classes: new Map(), ids: { sync: new WeakMap(), async: new WeakMap() } };
    this.byInterface.set(type, known);
    const existing = yield* kept.ownerOf(known.ids[mode].get(target));
    if (existing !== 0) return existing;

    const { required, optional } = overloads.methodsOf(type);
    const overridden = optional.filter(
      ({ name }) => typeof target !== 'function' && typeof Reflect.get(target, name) === 'function',
    );
    const key = [mode, ...overridden.map(({ name }) => name)].join();
    const implementation = known.classes.get(key) ?? (yield* this.generate(type, [...required, ...overridden], mode));
    known.classes.set(key, implementation);
    const object = vm.handle(vm.objects.newInstance(implementation));
    known.ids[mode].set(target, yield* kept.add(object, target));
    return object.object;
  }

  defineNatives(type: JavaClass, bodies: readonly [string, JavaFunction][], mode: Mode): void {
    const natives = type.methods.filter((method) => method.isNative);
    const bindings = bodies.flatMap(([key, body]) => {
      const methods = natives.filter((method) => (key.includes('(') ? isNamedBy(method, key) : method.name === key));
      if (methods.length > 0) return methods.map((method) => ({ method, body }));
      throw new TypeError(`${type} has no native method ${key}. It has:${listSignatures(natives) || ' none'}`);
    });
    for (const { method, body } of bindings) this.vm.natives.bind(method, this.withReceiver(method, mode, body));
  }

  /** A key that names the overload wins over the bare name. */
  findIn(library: NativeLibrary, method: Method): Native | undefined {
    const { externalName } = method.holder;
    const bodies = Object.entries(Object.hasOwn(library, externalName) ? library[externalName] : {});
    const found =
      bodies.find(([key]) => key.includes('(') && isNamedBy(method, key)) ??
      bodies.find(([key]) => key === method.name);
    return found && this.withReceiver(method, 'async', found[1]);
  }

  private withReceiver(method: Method, mode: Mode, body: JavaFunction): Native {
    return this.nativeOf(method, mode, (receiver) =>
      body.bind(receiver === 0 ? undefined : this.parts.wrap(receiver, mode)),
    );
  }

  private *generate(type: JavaClass, methods: readonly Method[], mode: Mode): Task<JavaClass> {
    const { parts, vm } = this;
    // Beside an interface of the class path, which need not be public.
    const isBeside = type.module.name === undefined && !type.loader.isBoot;
    const name = parts.classes.newClassName(isBeside ? `${type.name}$JavaScript` : 'tazza/embed/JavaScript');
    const writer = new ClassWriter(name, { interfaces: [type.name] }).field(Access.Private, ID_FIELD, 'I');
    for (const method of methods) writer.method(Access.Public | Access.Native, method.name, method.descriptor);
    const generated = yield* parts.classes.define(
      writer,
      isBeside || !type.loader.isPermanent ? type.loader : undefined,
    );
    for (const method of generated.methods) {
      const native = this.nativeOf(method, mode, (receiver) => {
        const target = parts.kept.valueOf(receiver) as JavaFunction | Record<string, JavaFunction> | undefined;
        if (!target) throw langError('IllegalStateException', 'the JavaScript side of this object has been freed');
        return typeof target === 'function' ? target : (...args) => target[method.name](...args);
      });
      vm.natives.bind(method, native);
    }
    return generated;
  }

  private nativeOf(method: Method, mode: Mode, bodyOf: (receiver: ObjectReference) => JavaFunction): Native {
    return (_vm: Runtime, ...values: Value[]) =>
      this.call(method, mode, bodyOf(method.isStatic ? 0 : (values.shift() as ObjectReference)), values);
  }

  private *call(method: Method, mode: Mode, body: JavaFunction, values: Value[]): Task<Argument | undefined> {
    const { parts, vm } = this;
    const { conversions, exceptions } = parts;
    const args = values.map((value, i) => conversions.toJs(value, method.parameters[i], mode));
    const arrays = args.flatMap((copy, i) =>
      ArrayBuffer.isView(copy) ? [{ copy, original: vm.handle(values[i] as ObjectReference) }] : [],
    );
    const { hasFailed, value } = yield* parts.calls.callOut(() => body(...args));
    for (const { copy, original } of arrays) {
      if (copy.byteLength > 0) conversions.contentsOf(original.object).set(bytesOf(copy));
    }
    if (hasFailed) throw vm.throwables.wrap(yield* exceptions.toJava(value));
    if (method.returnType === 'V') return undefined;

    const type = yield* vm.classes.loadType(method.holder.loader, method.returnType);
    let result: Givens | undefined;
    try {
      result = new Givens(parts.refs, [type.isPrimitive ? value : (value ?? null)]);
      return yield* conversions.checkedToJava(result.values[0], type, mode, `the result of ${method.name}`);
    } catch (error) {
      throw error instanceof Error ? vm.throwables.wrap(yield* exceptions.toJava(error)) : error;
    } finally {
      result?.release();
    }
  }
}
