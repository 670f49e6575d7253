import type { ObjectReference } from '@tazza/heap-gc';
import type { Field, Method, Task } from '@tazza/loader';
import { reflectField, reflectMethod, Release } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { mainThreadGroup } from './boot.ts';
import type { Jdk } from './properties.ts';
import { attachNativeThread } from './threads.ts';

/** The releases that brought a version of JNI, newest first. The version is the release's number in the upper half. */
const JNI_RELEASES = [24, 21, 20, 19, 10];

/** What JNI needs of the class library. `@tazza/jni` declares the same as `ClassLibrary`. */
export class JniLibrary {
  readonly home: string;
  readonly jniVersion: number;
  private readonly vm: Runtime;

  constructor(vm: Runtime, { home, feature }: Jdk) {
    this.vm = vm;
    this.home = home;
    this.jniVersion = (JNI_RELEASES.find((release) => release <= feature) as number) << 16;
  }

  /** From 24 on, the library is also told whose method it is, to check that its module has native access. */
  findNative({ holder, name }: Method, symbol: string): Task<bigint> {
    const { vm } = this;
    const findNative = vm.method('java/lang/ClassLoader', 'findNative');
    const text = vm.strings.create(symbol);
    const rest = findNative.parameters.length === 2 ? [text] : [holder.mirror, text, vm.strings.create(name)];
    return vm.call<bigint>(findNative, holder.loader.object, ...rest);
  }

  newDirectByteBuffer(address: bigint, capacity: bigint): Task<ObjectReference> {
    return this.vm.provided(Release).newDirectBuffer(address, Number(capacity));
  }

  reflectMethod(method: Method): Task<ObjectReference> {
    return reflectMethod(this.vm, method);
  }

  reflectField(field: Field): Task<ObjectReference> {
    return reflectField(this.vm, field);
  }

  attachThread(group: ObjectReference, name: string | undefined, isDaemon: boolean): Task {
    return attachNativeThread(this.vm, group || mainThreadGroup(this.vm), name, isDaemon);
  }
}
