import type { Method } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { libraryFlags } from '../../support/flags.ts';
import { Settings } from '../../support/settings.ts';
import { describeNullPointer } from './null-pointer-exception.ts';
import { internOrNull, nonNull } from '../../support/types.ts';

const NATIVE_METHOD_LINE = -2;

export function fillStackTraceElement(vm: Runtime, element: number, method: Method, bci: number): void {
  const { objects, strings } = vm;
  const { holder } = method;
  const { loader, module } = holder;
  objects.set(element, 'declaringClassObject', holder.mirror);
  objects.set(element, 'declaringClass', strings.intern(holder.externalName));
  objects.set(element, 'methodName', strings.intern(method.name));
  objects.set(element, 'classLoaderName', loader.isBoot ? 0 : objects.get(loader.object, 'name'));
  objects.set(element, 'moduleName', internOrNull(vm, module.name));
  objects.set(element, 'moduleVersion', internOrNull(vm, module.version));
  objects.set(element, 'fileName', internOrNull(vm, holder.file.sourceFile));
  objects.set(element, 'lineNumber', method.code?.lineNumberAt(bci) ?? NATIVE_METHOD_LINE);
}

function fillElements(vm: Runtime, elements: number, backtrace: number): void {
  const { entries } = vm.backtraces.read(backtrace);
  vm.objects
    .elements(elements)
    .forEach((element, i) => fillStackTraceElement(vm, nonNull(element), entries[i].method, entries[i].bci));
}

export const stackTraceNatives: NativeTable = {
  'java/lang/Throwable': {
    fillInStackTrace(vm, throwable: number): number {
      vm.backtraces.fill(throwable);
      return throwable;
    },
  },

  'java/lang/StackTraceElement': {
    'initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V': fillElements,
    'initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V': (
      vm,
      elements: number,
      throwable: number,
    ) => fillElements(vm, elements, vm.objects.get(throwable, 'backtrace')),
  },

  'java/lang/NullPointerException': {
    getExtendedNPEMessage(vm, self: number): number {
      if (!libraryFlags.read(vm.provided(Settings).flags).ShowCodeDetailsInExceptionMessages) return 0;
      const { entries, hasHiddenTop } = vm.backtraces.read(vm.objects.get(self, 'backtrace'));
      if (hasHiddenTop || entries.length === 0) return 0;
      return vm.strings.create(describeNullPointer(entries[0].method, entries[0].bci));
    },
  },
};
