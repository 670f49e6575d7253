// What will become of an exception that the running thread throws (JVMS 2.10). Finding out loads no class.
import {
  branchTargets,
  type CodeAttribute,
  fallsThrough,
  instructionLength,
  localAccess,
  Opcode,
} from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, Method } from '@tazza/loader';
import { resolvedClass, type Runtime, walkStack } from '@tazza/runtime';
import { runsNatively } from '../stack-frame.ts';
import type { Location } from './events.ts';
import { locationOf } from './instruction-events.ts';

type Parts = Pick<Runtime, 'compiler' | 'memory' | 'objects' | 'thread' | 'threads'>;

function isCaughtBy(actual: JavaClass, holder: JavaClass, index: number): boolean {
  const resolved = resolvedClass(holder, index);
  if (resolved) return actual.isSubtypeOf(resolved);
  let type: JavaClass | undefined = actual;
  while (type && type.name !== holder.file.pool.className(index)) type = type.superclass;
  return type !== undefined;
}

function handlerAt({ code, holder }: Method, bci: number, type: JavaClass): number | undefined {
  return (code as CodeAttribute).handlers.find(
    ({ start, end, catchType }) =>
      bci >= start && bci < end && (catchType === 0 || isCaughtBy(type, holder, catchType)),
  )?.handler;
}

/** Where it is thrown, which is never in a native method, and the first handler that will have it. */
export function throwLocations(vm: Parts, exception: ObjectReference): { thrown?: Location; caught?: Location } {
  const type = vm.objects.classOf(exception);
  const found: { thrown?: Location; caught?: Location } = {};
  walkStack(vm, (method, bci) => {
    if (runsNatively(method)) return false;
    found.thrown ??= locationOf(method, bci);
    const handler = handlerAt(method, bci, type);
    if (handler !== undefined) found.caught = { method, bci: handler };
    return handler !== undefined;
  });
  return found;
}

/**
 * Where a handler throws its exception on, as those of `finally`, `synchronized` and a `try` with resources do.
 * Undefined if it can end in any other way.
 */
function rethrowsOf({ bytecode }: CodeAttribute, handler: number): number[] | undefined {
  const kept = localAccess(bytecode, handler);
  if (kept?.kind !== 'store') return undefined;
  const rethrows = [];
  const reached = new Set([handler + instructionLength(bytecode, handler)]);
  for (const bci of reached) {
    const next = bci + instructionLength(bytecode, bci);
    const access = localAccess(bytecode, bci);
    if (access?.slot === kept.slot && access.kind === 'store') return undefined;
    if (access?.slot === kept.slot && bytecode[next] === Opcode.athrow) {
      rethrows.push(next);
      continue;
    }
    const successors = [...branchTargets(bytecode, bci), ...(fallsThrough(bytecode[bci]) ? [next] : [])];
    if (successors.length === 0 || successors.some((successor) => successor <= handler)) return undefined;
    for (const successor of successors) reached.add(successor);
  }
  return rethrows.length > 0 ? rethrows : undefined;
}

function leavesMethod(method: Method, bci: number, type: JavaClass): boolean {
  const throws = new Set([bci]);
  for (const at of throws) {
    const handler = handlerAt(method, at, type);
    const rethrows = handler === undefined ? [] : rethrowsOf(method.code as CodeAttribute, handler);
    if (!rethrows) return false;
    for (const rethrow of rethrows) throws.add(rethrow);
  }
  return true;
}

export function isUncaught(vm: Parts, exception: ObjectReference): boolean {
  // The VM calls Java to load and link, and may turn what that throws into an exception that the program catches.
  const [main] = vm.threads.all.values();
  if (vm.thread.activations.length > Number(vm.thread === main)) return false;
  const type = vm.objects.classOf(exception);
  let isCaught = false;
  walkStack(vm, (method, bci) => {
    // The library catches what ends a virtual thread, only to report it.
    if (method.name === 'run' && method.holder.name === 'java/lang/VirtualThread') return true;
    return (isCaught = !runsNatively(method) && !leavesMethod(method, bci, type));
  });
  return !isCaught;
}
