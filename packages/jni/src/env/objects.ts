// References, objects as such, and direct buffers.
import { Access } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError, type Task } from '@tazza/loader';
import type { Handle, JavaAccess, Runtime } from '@tazza/runtime';
import { requireLibrary } from '../class-library.ts';
import { Misuse } from '../misuse.ts';
import type { Arguments } from './arguments.ts';
import { initialized } from './classes.ts';
import type { Environment } from './environment.ts';
import { type JniFunction, type JniFunctions, Status, STATUS } from './functions.ts';
import { RefType } from './references.ts';

/** HotSpot's `MaxJNILocalCapacity`. There is room for any number all the same. */
const LARGEST_CAPACITY = 65_536;

export function* allocateInstance(vm: JavaAccess & Pick<Runtime, 'collector'>, type: JavaClass): Task<Handle> {
  if (!type.hasFile || type.is(Access.Abstract | Access.Interface)) {
    throw langError('InstantiationException', type.isPrimitive ? undefined : type.externalName);
  }
  if (type.name === 'java/lang/Class') throw langError('IllegalAccessException', type.externalName);
  yield* initialized(vm, type);
  const object = vm.handle(yield* vm.collector.allocate(type.instanceSize, undefined, type));
  vm.memory.u32[object.object >>> 2] = type.address;
  return object;
}

function* allocObject({ vm }: Environment, args: Arguments): Task<ObjectReference> {
  return (yield* allocateInstance(vm, args.class())).object;
}

function deleteReference(type: number, word: string): JniFunction {
  return [
    'V',
    (env, args) => {
      const { references, isChecked } = env.session;
      const reference = args.pointer();
      if (isChecked) env.validate(reference);
      if (references.typeOf(reference) !== type) {
        if (isChecked && reference !== 0) throw new Misuse(`Invalid ${word} JNI handle passed`);
      } else if (type === RefType.Local) env.deleteLocal(reference);
      else references.delete(reference);
    },
  ];
}

function isSameObject(env: Environment, args: Arguments): boolean {
  const { references, isChecked } = env.session;
  const [first, second] = [args.pointer(), args.pointer()];
  if (isChecked) for (const reference of [first, second]) env.validate(reference);
  return references.peek(first) === references.peek(second);
}

function fits(capacity: number): boolean {
  return capacity >= 0 && capacity <= LARGEST_CAPACITY;
}

function newDirectByteBuffer({ session }: Environment, args: Arguments): Task<ObjectReference> {
  const [address, capacity] = [args.value('J') as bigint, args.value('J') as bigint];
  return requireLibrary(session.options.library, 'NewDirectByteBuffer').newDirectByteBuffer(address, capacity);
}

/** Null unless the next argument is a direct buffer. */
function directBuffer({ vm, session }: Environment, args: Arguments): ObjectReference {
  const object = args.optionalObject();
  return vm.objects.isInstance(object, session.bootClass('sun/nio/ch/DirectBuffer')) ? object : 0;
}

export const objectFunctions: JniFunctions = {
  NewLocalRef: ['L', (_, args) => args.optionalObject()],
  NewGlobalRef: ['P', ({ session }, args) => session.references.add(args.optionalObject(), RefType.Global)],
  NewWeakGlobalRef: ['P', ({ session }, args) => session.references.add(args.optionalObject(), RefType.Weak)],
  DeleteLocalRef: deleteReference(RefType.Local, 'local'),
  DeleteGlobalRef: deleteReference(RefType.Global, 'global'),
  DeleteWeakGlobalRef: deleteReference(RefType.Weak, 'weak global'),
  GetObjectRefType: ['I', ({ session }, args) => session.references.typeOf(args.pointer())],
  IsSameObject: ['Z', isSameObject],
  EnsureLocalCapacity: [STATUS, (_, args) => (fits(args.int()) ? Status.OK : Status.ERR)],
  PushLocalFrame: [STATUS, (env, args) => (fits(args.int()) ? env.pushFrame() : Status.ERR)],
  PopLocalFrame: [
    'L',
    (env, args) => {
      const result = args.optionalObject();
      env.popFrame();
      return result;
    },
  ],

  AllocObject: ['L', allocObject],
  GetObjectClass: ['L', ({ vm }, args) => vm.objects.classOf(args.object()).mirror],
  IsInstanceOf: [
    'Z',
    ({ vm }, args) => {
      const object = args.optionalObject();
      return object === 0 || vm.objects.isInstance(object, args.class());
    },
  ],
  IsVirtualThread: ['Z', ({ vm }, args) => vm.library.isVirtualThread(args.optionalObject())],

  NewDirectByteBuffer: ['L', newDirectByteBuffer],
  GetDirectBufferAddress: [
    'J',
    (env, args) => {
      const buffer = directBuffer(env, args);
      return buffer === 0 ? 0n : env.vm.objects.getLong(buffer, 'address');
    },
  ],
  GetDirectBufferCapacity: [
    'J',
    (env, args) => {
      const buffer = directBuffer(env, args);
      return buffer === 0 ? -1 : env.vm.objects.get(buffer, 'capacity');
    },
  ],
};
