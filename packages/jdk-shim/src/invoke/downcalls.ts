import { Access, ClassWriter } from '@tazza/classfile';
import type { Method, Task } from '@tazza/loader';
import type { JavaAccess, LinkedCall } from '@tazza/runtime';

const CLASS_NAME = 'jdk/internal/foreign/abi/Downcall';

/** `MethodHandle.linkToNative` becomes a call of a native method with that descriptor, which the bridge to C serves. */
export function* linkDowncall(vm: JavaAccess, descriptor: string): Task<LinkedCall> {
  const writer = new ClassWriter(CLASS_NAME, { accessFlags: Access.Final | Access.Synthetic });
  writer.method(Access.Static | Access.Native, 'call', descriptor);
  const hidden = { isStrong: true, isPrivileged: false };
  const type = yield* vm.classes.define(vm.area.bootLoader, writer.toBytes(), { name: CLASS_NAME, hidden });
  yield* vm.initialize(type);
  return { method: type.declaredMethod('call') as Method, appendix: 0 };
}
