import type { ObjectReference } from '@tazza/heap-gc';
import type { Method } from '@tazza/loader';
import { type HeapAccess, libraryClass, type Runtime } from '@tazza/runtime';
import { nonNull } from '../../support/common.ts';
import { internOrNull } from '../../support/types.ts';
import { methodOfFrame } from './stack-frame-info.ts';

const NATIVE_METHOD_LINE = -2;

export function fillStackTraceElement(vm: HeapAccess, element: ObjectReference, method: Method, bci: number): void {
  const { objects, strings } = vm;
  const { holder } = method;
  const { loader, module } = holder;
  objects.set(element, 'declaringClassObject', holder.mirror);
  objects.set(element, 'declaringClass', strings.intern(holder.externalName));
  objects.set(element, 'methodName', strings.intern(method.name));
  objects.set(element, 'classLoaderName', loader.isBoot ? 0 : objects.getReference(loader.object, 'name'));
  objects.set(element, 'moduleName', internOrNull(vm, module.name));
  objects.set(element, 'moduleVersion', internOrNull(vm, module.version));
  objects.set(element, 'fileName', internOrNull(vm, holder.file.sourceFile));
  objects.set(element, 'lineNumber', method.code?.lineNumberAt(bci) ?? NATIVE_METHOD_LINE);
}

function fillElements(vm: Runtime, elements: ObjectReference, backtrace: ObjectReference): void {
  const { entries } = vm.backtraces.read(backtrace);
  vm.objects
    .elements(elements)
    .forEach((element, i) => fillStackTraceElement(vm, nonNull(element), entries[i].method, entries[i].bci));
}

export const stackTraceElementMethods = libraryClass('java/lang/StackTraceElement', {
  'static initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V': { throws: fillElements },
  'static initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V': {
    throws: (vm, elements, throwable) => fillElements(vm, elements, vm.objects.getReference(throwable, 'backtrace')),
  },
  'static initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V': {
    allocates: (vm, element, info) =>
      fillStackTraceElement(vm, element, methodOfFrame(vm, info), vm.objects.get(info, 'bci')),
  },
});
