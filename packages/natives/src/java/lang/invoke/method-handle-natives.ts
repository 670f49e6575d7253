// `MemberName` is how `java.lang.invoke` names a field or a method to the VM.

import { Access, ReferenceKind } from '@tazza/classfile';
import { Field, type JavaClass, langError, type Method, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { box } from '../../../support/boxes.ts';
import { linkMember } from './member-linking.ts';
import { reflectedField, reflectedMethod } from '../reflect/members.ts';
import { illegalArgument } from '../../../support/types.ts';

/** The bits of `MemberName.flags` above the access flags. */
export const MemberFlag = {
  Method: 0x10000,
  Constructor: 0x20000,
  Field: 0x40000,
  CallerSensitive: 0x100000,
  TrustedFinal: 0x200000,
  Hidden: 0x400000,
} as const;
const KIND_SHIFT = 24;

/** The mode of `publicLookup`, whose lookup class has nothing to do with the types that it is asked about. */
const UNCONDITIONAL = 0x20;

function kindOf(vm: Runtime, memberName: number): number {
  return (vm.objects.get(memberName, 'flags') >>> KIND_SHIFT) & 0xf;
}

function holderOf(vm: Runtime, memberName: number): JavaClass {
  return vm.mirrors.classOf(vm.objects.get(memberName, 'clazz'));
}

/** The `type` of a MemberName is a `MethodType`, a `Class` or a descriptor. */
function descriptorOf(vm: Runtime, type: number): string {
  const { objects, mirrors } = vm;
  const { name } = objects.classOf(type);
  if (name === 'java/lang/String') return vm.strings.read(type);
  if (name === 'java/lang/Class') return mirrors.classOf(type).descriptor;
  const parameters = objects.elements(objects.get(type, 'ptypes')).map((mirror) => mirrors.classOf(mirror).descriptor);
  return `(${parameters.join('')})${mirrors.classOf(objects.get(type, 'rtype')).descriptor}`;
}

function bindField(vm: Runtime, memberName: number, field: Field, isSetter: boolean): void {
  const { GetField, GetStatic, PutField, PutStatic } = ReferenceKind;
  const kind = field.isStatic ? (isSetter ? PutStatic : GetStatic) : isSetter ? PutField : GetField;
  const flags = field.accessFlags | MemberFlag.Field | (field.isTrustedFinal ? MemberFlag.TrustedFinal : 0);
  vm.objects.set(memberName, 'flags', flags | (kind << KIND_SHIFT));
  vm.objects.set(memberName, 'clazz', field.holder.mirror);
  vm.objects.set(memberName, 'vmIndex', field.offset);
}

/** `referenced` is the class in which the method was looked up. A call that needs no selection becomes a special one. */
export function bindMethod(
  vm: Runtime,
  memberName: number,
  method: Method,
  referenced = method.holder,
  isSpecial = false,
): void {
  const inObject =
    method.holder.isInterface && method.holder.superclass?.declaredMethod(method.name, method.descriptor);
  // Every class has the public methods of Object, whatever interface repeats them.
  const target = inObject && inObject.is(Access.Public) && method.isAbstract ? inObject : method;
  let { holder } = target;
  let kind: number = ReferenceKind.InvokeVirtual;
  if (method.isStatic) kind = ReferenceKind.InvokeStatic;
  else if (isSpecial || method.isBoundStatically) kind = ReferenceKind.InvokeSpecial;
  else if (holder.isInterface && referenced.isInterface) kind = ReferenceKind.InvokeInterface;
  else if (holder.isInterface) holder = referenced;
  const flags =
    method.accessFlags |
    (method.name === '<init>' ? MemberFlag.Constructor : MemberFlag.Method) |
    (method.isCallerSensitive ? MemberFlag.CallerSensitive : 0);
  vm.objects.set(memberName, 'flags', flags | (kind << KIND_SHIFT));
  vm.objects.set(memberName, 'clazz', holder.mirror);
  vm.objects.set(memberName, 'vmTarget', method.isSignaturePolymorphic ? 0 : target.address);
}

function* resolve(vm: Runtime, self: number, callerMirror: number, mode: number): Task<number> {
  const { objects } = vm;
  if (objects.get(self, 'vmTarget') !== 0) return self;
  if (['clazz', 'name', 'type'].some((field) => objects.get(self, field) === 0))
    throw illegalArgument('nothing to resolve');
  const kind = kindOf(vm, self);
  const type = holderOf(vm, self);
  const name = vm.strings.read(objects.get(self, 'name'));
  const isField = kind <= ReferenceKind.PutStatic;
  const isConstructor = (objects.get(self, 'flags') & MemberFlag.Constructor) !== 0;
  const failure = isField
    ? langError('NoSuchFieldError', 'field resolution failed')
    : langError('NoSuchMethodError', 'method resolution failed');
  if (type.isPrimitive || name === '<clinit>' || (isConstructor && name !== '<init>')) throw failure;

  const reference = { kind, type, name, descriptor: descriptorOf(vm, objects.get(self, 'type')) };
  const caller = callerMirror === 0 ? undefined : vm.mirrors.classOf(callerMirror);
  const handle = vm.handle(self);
  const member = yield* linkMember(vm, caller, reference, (mode & UNCONDITIONAL) === 0);
  if (member instanceof Field) {
    bindField(vm, handle.object, member, kind >= ReferenceKind.PutField);
  } else {
    // The library builds its own invokers for these.
    if (member.isSignaturePolymorphic && !/^(invokeBasic|linkTo)/.test(name)) throw failure;
    bindMethod(vm, handle.object, member, type, kind === ReferenceKind.InvokeSpecial);
  }
  return handle.object;
}

function fieldOffset(vm: Runtime, memberName: number): bigint {
  return BigInt(vm.objects.get(memberName, 'vmIndex'));
}

function setTarget(vm: Runtime, callSite: number, target: number): void {
  vm.objects.set(callSite, 'target', target);
}

function refusal(what: string): () => never {
  return () => {
    throw langError('UnsupportedOperationException', `${what} cannot be invoked reflectively`);
  };
}

function accessModes(): string[] {
  const orders = (stem: string, ...others: string[]): string[] => ['', ...others].map((order) => stem + order);
  const updates = ['Set', 'Add', 'BitwiseOr', 'BitwiseAnd', 'BitwiseXor'].map((update) => `getAnd${update}`);
  return [
    ...orders('get', 'Volatile', 'Acquire', 'Opaque'),
    ...orders('set', 'Volatile', 'Release', 'Opaque'),
    'compareAndSet',
    ...orders('weakCompareAndSet', 'Plain', 'Acquire', 'Release'),
    ...['compareAndExchange', ...updates].flatMap((stem) => orders(stem, 'Acquire', 'Release')),
  ];
}

export const memberNameNatives: NativeTable = {
  'java/lang/invoke/MethodHandleNatives': {
    registerNatives(): void {},
    objectFieldOffset: fieldOffset,
    staticFieldOffset: fieldOffset,
    staticFieldBase: (vm, memberName: number) => vm.objects.get(memberName, 'clazz'),
    setCallSiteTargetNormal: setTarget,
    setCallSiteTargetVolatile: setTarget,
    // No compiled code depends on a call site's target, so there is nothing to clear.
    clearCallSiteContext(): void {},
    // Leaving the name null ends the list of constants that the library would compare with its own.
    getNamedCon: () => 0,

    init(vm, self: number, reflected: number): void {
      if (vm.objects.classOf(reflected).name === 'java/lang/reflect/Field') {
        return bindField(vm, self, reflectedField(vm, reflected), false);
      }
      const method = reflectedMethod(vm, reflected);
      if (!method.isSignaturePolymorphic) bindMethod(vm, self, method);
    },

    expand(vm, self: number): void {
      const { objects, strings } = vm;
      const target = objects.get(self, 'vmTarget');
      const offset = objects.get(self, 'vmIndex');
      const isStatic = kindOf(vm, self) % 2 === 0;
      const member =
        target === 0
          ? holderOf(vm, self).fields.find((field) => field.offset === offset && field.isStatic === isStatic)
          : vm.area.methodAt(target);
      if (!member) throw langError('InternalError', 'nothing to expand');
      if (objects.get(self, 'name') === 0) objects.set(self, 'name', strings.intern(member.name));
      if (objects.get(self, 'type') === 0) objects.set(self, 'type', strings.create(member.descriptor));
    },

    *resolve(vm, self: number, caller: number, mode: number, isSpeculative: number): Task<number> {
      try {
        return yield* resolve(vm, self, caller, mode);
      } catch (error) {
        if (isSpeculative && vm.throwables.is(error, 'java/lang/LinkageError')) return 0;
        throw error;
      }
    },

    /** For the library's assertions: an index, which is negative for a call without selection, and a target. */
    *getMemberVMInfo(vm, memberName: number): Task<number> {
      const self = vm.handle(memberName);
      const kind = kindOf(vm, memberName);
      const isField = kind <= ReferenceKind.PutStatic;
      const hasIndex = isField || kind === ReferenceKind.InvokeVirtual || kind === ReferenceKind.InvokeInterface;
      const index = yield* box(vm, 'J', hasIndex ? fieldOffset(vm, memberName) : -1n);
      return vm.objects.arrayOf('[Ljava/lang/Object;', [
        index,
        isField ? holderOf(vm, self.object).mirror : self.object,
      ]);
    },
  },

  'java/lang/invoke/MethodHandle': {
    invoke: refusal('MethodHandle.invoke'),
    invokeExact: refusal('MethodHandle.invokeExact'),
  },
  'java/lang/invoke/VarHandle': Object.fromEntries(
    accessModes().map((mode) => [mode, refusal('VarHandle access mode methods')]),
  ),
};
