import type { ObjectReference } from '@tazza/heap-gc';
import type { Runtime } from '@tazza/runtime';

const LONE_SURROGATE = /\p{Surrogate}/gu;

/** `java.io` can neither name nor show a file whose name is not UTF-8. */
export function readPath(vm: Pick<Runtime, 'strings'>, string: ObjectReference): string {
  return vm.strings.read(string).replace(LONE_SURROGATE, '?');
}

export function shownName(name: string): string {
  return name.replace(LONE_SURROGATE, '\ufffd');
}
