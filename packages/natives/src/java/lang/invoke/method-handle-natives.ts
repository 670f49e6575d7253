import { ReferenceKind } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { Field, langError, type Task } from '@tazza/loader';
import { type HeapAccess, type JavaAccess, libraryClass, NOTHING_TO_DO } from '@tazza/runtime';
import { box } from '../../../support/boxes.ts';
import { illegalArgument } from '../../../support/types.ts';
import { reflectedField, reflectedMethod } from '../reflect/members.ts';
import { linkMember } from './member-linking.ts';
import { bindField, bindMethod, descriptorOf, holderOf, kindOf, MemberFlag, targetOf } from './member-name.ts';

/** The mode of `publicLookup`, whose lookup class has nothing to do with the types that it is asked about. */
const UNCONDITIONAL = 0x20;

function* resolve(
  vm: JavaAccess,
  self: ObjectReference,
  callerMirror: ObjectReference,
  mode: number,
): Task<ObjectReference> {
  const { objects } = vm;
  if (objects.get(self, 'vmTarget') !== 0) return self;
  if (['clazz', 'name', 'type'].some((field) => objects.get(self, field) === 0))
    throw illegalArgument('nothing to resolve');
  const kind = kindOf(vm, self);
  const type = holderOf(vm, self);
  const name = vm.strings.read(objects.getReference(self, 'name'));
  const isField = kind <= ReferenceKind.PutStatic;
  const isConstructor = (objects.get(self, 'flags') & MemberFlag.Constructor) !== 0;
  const failure = isField
    ? langError('NoSuchFieldError', 'field resolution failed')
    : langError('NoSuchMethodError', 'method resolution failed');
  if (type.isPrimitive || name === '<clinit>' || (isConstructor && name !== '<init>')) throw failure;

  const reference = { kind, type, name, descriptor: descriptorOf(vm, objects.getReference(self, 'type')) };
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

function fieldOffset(vm: HeapAccess, memberName: ObjectReference): bigint {
  return BigInt(vm.objects.get(memberName, 'vmIndex'));
}

function setTarget(vm: HeapAccess, callSite: ObjectReference, target: ObjectReference): void {
  vm.objects.set(callSite, 'target', target);
}

function* tryResolve(
  vm: JavaAccess,
  self: ObjectReference,
  caller: ObjectReference,
  mode: number,
  isSpeculative: number,
): Task<ObjectReference> {
  try {
    return yield* resolve(vm, self, caller, mode);
  } catch (error) {
    if (isSpeculative && vm.throwables.is(error, 'java/lang/LinkageError')) return 0;
    throw error;
  }
}

function init(vm: HeapAccess, self: ObjectReference, reflected: ObjectReference): void {
  if (vm.objects.classOf(reflected).name === 'java/lang/reflect/Field') {
    return bindField(vm, self, reflectedField(vm, reflected), false);
  }
  const method = reflectedMethod(vm, reflected);
  if (!method.isSignaturePolymorphic) bindMethod(vm, self, method);
}

function expand(vm: HeapAccess, self: ObjectReference): void {
  const { objects, strings } = vm;
  const offset = objects.get(self, 'vmIndex');
  const isStatic = kindOf(vm, self) % 2 === 0;
  const member =
    targetOf(vm, self) ??
    holderOf(vm, self).fields.find((field) => field.offset === offset && field.isStatic === isStatic);
  if (!member) throw langError('InternalError', 'nothing to expand');
  if (objects.get(self, 'name') === 0) objects.set(self, 'name', strings.intern(member.name));
  if (objects.get(self, 'type') === 0) objects.set(self, 'type', strings.create(member.descriptor));
}

/** For the library's assertions: an index, which is negative for a call without selection, and a target. */
function* getMemberVMInfo(vm: JavaAccess, memberName: ObjectReference): Task<ObjectReference> {
  const self = vm.handle(memberName);
  const kind = kindOf(vm, memberName);
  const isField = kind <= ReferenceKind.PutStatic;
  const hasIndex = isField || kind === ReferenceKind.InvokeVirtual || kind === ReferenceKind.InvokeInterface;
  const index = yield* box(vm, 'J', hasIndex ? fieldOffset(vm, memberName) : -1n);
  return vm.objects.arrayOf('[Ljava/lang/Object;', [index, isField ? holderOf(vm, self.object).mirror : self.object]);
}

export const methodHandleNativesMethods = libraryClass('java/lang/invoke/MethodHandleNatives', {
  'static registerNatives()V': NOTHING_TO_DO,
  'static init(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V': { throws: init },
  'static expand(Ljava/lang/invoke/MemberName;)V': { throws: expand },
  'static resolve(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;': {
    callsJava: tryResolve,
  },
  'static getMemberVMInfo(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;': { callsJava: getMemberVMInfo },
  'static objectFieldOffset|staticFieldOffset(Ljava/lang/invoke/MemberName;)J': { reads: fieldOffset },
  'static staticFieldBase(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;': {
    reads: (vm, memberName) => vm.objects.getReference(memberName, 'clazz'),
  },
  'static setCallSiteTargetNormal|setCallSiteTargetVolatile(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V':
    { writes: setTarget },
  // No compiled code depends on a call site's target, so there is nothing to clear.
  'static clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V': NOTHING_TO_DO,
  // Leaving the name null ends the list of constants that the library would compare with its own.
  'static getNamedCon(I[Ljava/lang/Object;)I': { pure: () => 0 },
});
