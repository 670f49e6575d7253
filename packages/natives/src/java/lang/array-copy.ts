import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError, type Task } from '@tazza/loader';
import type { HeapAccess, JavaAccess } from '@tazza/runtime';
import { nonNull } from '../../support/common.ts';
import { inPiecesIfLong } from '../../support/pieces.ts';

function cannotStore(problem: string): never {
  throw langError('ArrayStoreException', `arraycopy: ${problem}`);
}

function outOfBounds(problem: string): never {
  throw langError('ArrayIndexOutOfBoundsException', `arraycopy: ${problem}`);
}

function cannotStoreElement(element: JavaClass, bound: JavaClass): never {
  cannotStore(
    bound.isSubtypeOf(element)
      ? `element type mismatch: can not cast one of the elements of ${element}[] to the type of the destination array, ${bound}`
      : `type mismatch: can not copy ${element}[] into ${bound}[]`,
  );
}

/** How many elements in a row, of at most `count`, an array of `bound` can hold. */
function countFitting(
  { objects, memory }: HeapAccess,
  array: ObjectReference,
  from: number,
  count: number,
  bound: JavaClass,
): number {
  for (let i = 0, fitting = 0; i < count; i++) {
    const value = objects.element(array, from + i);
    if (value === 0 || memory.word(value) === fitting) continue;
    if (!objects.isInstance(value, bound)) return i;
    fitting = memory.word(value);
  }
  return count;
}

/** `System.arraycopy`, with HotSpot's messages. */
export function arraycopy(
  vm: JavaAccess,
  source: ObjectReference,
  from: number,
  target: ObjectReference,
  to: number,
  length: number,
): Task | undefined {
  const { objects } = vm;
  const sourceType = objects.classOf(nonNull(source));
  const targetType = objects.classOf(nonNull(target));
  const element = sourceType.component ?? cannotStore(`source type ${sourceType} is not an array`);
  const bound = targetType.component ?? cannotStore(`destination type ${targetType} is not an array`);
  const kindOf = (type: JavaClass): string => (type.isPrimitive ? type.name : 'object array');
  if (element !== bound && (element.isPrimitive || bound.isPrimitive)) {
    cannotStore(`type mismatch: can not copy ${kindOf(element)}[] into ${kindOf(bound)}[]`);
  }
  const within = (array: ObjectReference): string => `out of bounds for ${kindOf(element)}[${objects.length(array)}]`;
  if (from < 0) outOfBounds(`source index ${from} ${within(source)}`);
  if (to < 0) outOfBounds(`destination index ${to} ${within(target)}`);
  if (length < 0) outOfBounds(`length ${length} is negative`);
  if (from + length > objects.length(source)) outOfBounds(`last source index ${from + length} ${within(source)}`);
  if (to + length > objects.length(target)) outOfBounds(`last destination index ${to + length} ${within(target)}`);

  const [sourceHandle, targetHandle] = [vm.handle(source), vm.handle(target)];
  const isBackwards = source === target && from < to;
  return inPiecesIfLong(vm, length, sourceType.elementShift, (done, count) => {
    const start = isBackwards ? length - done - count : done;
    const fitting = element.isSubtypeOf(bound)
      ? count
      : countFitting(vm, sourceHandle.object, from + start, count, bound);
    objects.copyElements(sourceHandle.object, from + start, targetHandle.object, to + start, fitting);
    if (fitting < count) cannotStoreElement(element, bound);
  });
}
