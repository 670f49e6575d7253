import { ReferenceKind, Tag } from '@tazza/classfile';
import type { ObjectReference, RecordAddress } from '@tazza/heap-gc';
import { describeMethod, type JavaClass, langError, type Method, type Task } from '@tazza/loader';
import { bindHandleIntrinsic, boxConstant, classArray, linkMember } from '@tazza/natives';
import { constantSlot, type DynamicLinker, Handle, type LinkedCall, type Runtime } from '@tazza/runtime';
import { resolveType } from './call-sites.ts';
import { linkConcatenation, planConcatenation } from './concatenation.ts';
import { linkDowncall } from './downcalls.ts';
import { linkLambda } from './lambda-class.ts';
import { planLambda } from './lambda-plan.ts';

const OBJECTS = '[Ljava/lang/Object;';

/** Links ordinary lambdas and concatenations itself, and all else by calling up into `MethodHandleNatives`. */
export class InvokeLinker implements DynamicLinker {
  private readonly vm: Runtime;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  *linkCallSite(from: JavaClass, index: number): Task<LinkedCall> {
    const { vm } = this;
    const lambda = yield* this.unlessItFails(planLambda(vm, from, index));
    if (lambda) return yield* linkLambda(vm, from, lambda);
    const concatenation = yield* this.unlessItFails(planConcatenation(vm, from, index));
    if (concatenation) return yield* linkConcatenation(vm, from, concatenation);
    const appendix = this.newAppendixBox();
    return this.linkedCall(yield* this.bootstrap('linkCallSite', from, index, appendix), appendix);
  }

  *linkMethod(from: JavaClass, { holder, name }: Method, descriptor: string): Task<LinkedCall> {
    const { vm } = this;
    if (name === 'linkToNative') return yield* linkDowncall(vm, descriptor);
    const appendix = this.newAppendixBox();
    const type = yield* this.typeObject(from, descriptor);
    const args = [
      from.mirror,
      ReferenceKind.InvokeVirtual,
      holder.mirror,
      vm.strings.intern(name),
      type,
      appendix.object,
    ];
    return this.linkedCall(yield* vm.call<ObjectReference>(this.upcall('linkMethod'), ...args), appendix);
  }

  linkMemberName(memberName: ObjectReference): Task {
    return bindHandleIntrinsic(this.vm, memberName);
  }

  resolveConstant(from: JavaClass, index: number): Task<ObjectReference> {
    const { pool } = from.file;
    if (pool.tag(index) === Tag.MethodType) return this.typeObject(from, pool.methodType(index));
    if (pool.tag(index) === Tag.MethodHandle) return this.methodHandle(from, index);
    return this.bootstrap('linkDynamicConstant', from, index);
  }

  /** The library's way meets the same error, and reports it as HotSpot does. */
  private *unlessItFails<T>(plan: Task<T>): Task<T | undefined> {
    try {
      return yield* plan;
    } catch (error) {
      if (this.vm.throwables.is(error, 'java/lang/Throwable')) return undefined;
      throw error;
    }
  }

  private upcall(name: string): Method {
    return this.vm.method('java/lang/invoke/MethodHandleNatives', name);
  }

  private newAppendixBox(): Handle {
    return this.vm.handle(this.vm.objects.newArray(OBJECTS, 1));
  }

  private linkedCall(memberName: ObjectReference, appendix: Handle): LinkedCall {
    const { area, objects } = this.vm;
    const method = area.methodAt(objects.get(memberName, 'vmTarget') as RecordAddress);
    return { method, appendix: objects.element(appendix.object, 0) };
  }

  /** A `MethodType` for a method descriptor, a `Class` for a field descriptor. */
  private *typeObject(from: JavaClass, descriptor: string): Task<ObjectReference> {
    const { vm } = this;
    const isMethod = descriptor[0] === '(';
    const { parameters, result } = yield* resolveType(vm, from, isMethod ? descriptor : `()${descriptor}`);
    return isMethod
      ? yield* vm.call<ObjectReference>(this.upcall('findMethodHandleType'), result.mirror, classArray(vm, parameters))
      : result.mirror;
  }

  /** JVMS 5.4.3.5 */
  private *methodHandle(from: JavaClass, index: number): Task<ObjectReference> {
    const { vm } = this;
    const { pool } = from.file;
    const { kind, reference } = pool.methodHandle(index);
    const { classIndex, name, descriptor } = pool.memberRef(reference);
    const type = yield* vm.resolver.resolveClass(from, classIndex);
    if (pool.tag(reference) === (type.isInterface ? Tag.Methodref : Tag.InterfaceMethodref)) {
      const [found, expected] = type.isInterface ? ['', 'Interface'] : ['Interface', ''];
      throw langError(
        'IncompatibleClassChangeError',
        `Inconsistent constant pool data in classfile for class ${type.name}. Method '${describeMethod(undefined, name, descriptor)}' at index ` +
          `${index} is CONSTANT_${found}MethodRef and should be CONSTANT_${expected}MethodRef`,
      );
    }
    yield* linkMember(vm, from.current, { kind, type, name, descriptor });
    const typeObject = yield* this.typeObject(from, descriptor);
    const args = [from.mirror, kind, type.mirror, vm.strings.intern(name), typeObject];
    return yield* vm.call<ObjectReference>(this.upcall('linkMethodHandleConstant'), ...args);
  }

  private *constant(from: JavaClass, index: number): Task<Handle> {
    const { vm } = this;
    const boxing = boxConstant(vm, from.file.pool, index);
    return boxing ? vm.handle(yield* boxing) : new Handle(vm.memory.u32, yield* constantSlot(vm, from, index));
  }

  /** The library takes null for no arguments, and a lone one bare unless it could be mistaken for a list. */
  private packArguments(args: readonly ObjectReference[]): ObjectReference {
    const { objects } = this.vm;
    if (args.length === 0) return 0;
    return args.length === 1 && args[0] !== 0 && !objects.classOf(args[0]).isArray
      ? args[0]
      : objects.arrayOf(OBJECTS, args);
  }

  /** JVMS 5.4.3.6 */
  private *bootstrap(upcallName: string, from: JavaClass, index: number, appendix?: Handle): Task<ObjectReference> {
    const { vm } = this;
    const { bootstrap, name, descriptor } = from.file.pool.dynamic(index);
    const specifier = from.file.bootstrapMethods[bootstrap];
    try {
      const method = yield* this.constant(from, specifier.methodHandle);
      const type = vm.handle(yield* this.typeObject(from, descriptor));
      const staticArguments = [];
      for (const argument of specifier.args) staticArguments.push(yield* this.constant(from, argument));
      const packed = this.packArguments(staticArguments.map(({ object }) => object));
      const upcall = this.upcall(upcallName);
      const caller = upcall.parameters[1] === 'I' ? [from.mirror, index] : [from.mirror];
      const site = [method.object, vm.strings.intern(name), type.object, packed];
      return yield* vm.call<ObjectReference>(upcall, ...caller, ...site, ...(appendix ? [appendix.object] : []));
    } catch (error) {
      if (!vm.throwables.is(error, 'java/lang/Throwable') || vm.throwables.is(error, 'java/lang/Error')) throw error;
      const cause = yield* vm.throwables.objectOf(error);
      const wrapper = vm.classes.boot('java/lang/BootstrapMethodError');
      throw vm.throwables.wrap(yield* vm.construct(wrapper, '(Ljava/lang/Throwable;)V', cause));
    }
  }
}
