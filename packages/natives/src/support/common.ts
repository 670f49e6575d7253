import { type JavaClass, langError } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';

/** For a native whose whole job on HotSpot has no counterpart here, such as `registerNatives`. */
export function nothingToDo(): void {}

export function nonNull(object: number): number {
  if (object === 0) throw langError('NullPointerException');
  return object;
}

/** The class that a `Class` argument stands for. */
export function classArgument(vm: Runtime, mirror: number): JavaClass {
  return vm.mirrors.classOf(nonNull(mirror));
}

export function stringArray(vm: Runtime, texts: readonly (string | undefined)[]): number {
  return vm.objects.arrayOf(
    '[Ljava/lang/String;',
    texts.map((text) => vm.strings.create(text)),
  );
}

export function internalName(binaryName: string): string {
  return binaryName.replaceAll('.', '/');
}
