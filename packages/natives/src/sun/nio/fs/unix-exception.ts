import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { errorNumber } from '../../../hosts/errors.ts';
import type { Translation } from '../../../posix/failures.ts';

export function* throwUnixException(vm: Runtime, errno: number): Task<never> {
  throw vm.throwables.wrap(yield* vm.construct(vm.classes.boot('sun/nio/fs/UnixException'), '(I)V', errno));
}

/** It runs the constructor, so a body that fails this way has at least the effect `callsJava`. */
export const asUnixException: Translation = (code, vm) => throwUnixException(vm, errorNumber(code));
