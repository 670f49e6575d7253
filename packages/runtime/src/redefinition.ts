import type { ClassFile } from '@tazza/classfile';
import { alignWith, ClassVersion, type JavaClass, MethodRecord, redefine, type Task } from '@tazza/loader';
import { FrameRecord } from './frames/stack.ts';
import { MethodKind } from './interfaces.ts';
import type { Runtime } from './runtime.ts';
import { SAFEPOINT } from './tasks.ts';

/** Makes reflection read the class, and its subclasses, again. */
function noteRedefinition(vm: Runtime, javaClass: JavaClass): void {
  for (const pending = [javaClass]; pending.length > 0;) {
    const { mirror, subclasses } = pending.pop() as JavaClass;
    vm.objects.set(mirror, 'classRedefinedCount', vm.objects.get(mirror, 'classRedefinedCount') + 1);
    for (const subclass of subclasses) pending.push(subclass);
  }
}

/** Gives classes new class files, all or none. A call in progress finishes in the code that it began with. */
export function* redefineClasses(vm: Runtime, definitions: readonly (readonly [JavaClass, Uint8Array])[]): Task {
  const files = new Map<JavaClass, ClassFile>();
  for (const [javaClass, bytes] of definitions) {
    const file = alignWith(javaClass.file, vm.classes.parse(bytes, undefined, true));
    yield* vm.linker.link(javaClass);
    yield* vm.linker.verify(new ClassVersion(javaClass, file).withOwnMethods());
    files.set(javaClass, file);
  }
  yield SAFEPOINT;
  vm.compiler?.classesWillChange(new Set(files.keys()));
  const { u32 } = vm.memory;
  const standIns = new Map<number, number>();
  for (const [javaClass, file] of files) {
    vm.supervisor?.classWillChange(javaClass);
    const moved = redefine(javaClass, file, (method) => (method.word(MethodRecord.kind) & MethodKind.Native) !== 0);
    for (const [address, standIn] of moved) standIns.set(address, standIn.address);
    noteRedefinition(vm, javaClass);
    vm.supervisor?.classChanged(javaClass);
  }
  for (const { stack } of vm.threads.all.values()) {
    for (let frame = stack.top; frame < stack.end; frame += FrameRecord.SIZE) {
      const at = (frame + FrameRecord.method) >>> 2;
      u32[at] = standIns.get(u32[at]) ?? u32[at];
    }
  }
}
