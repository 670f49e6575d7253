import { Header } from '@tazza/heap-gc';
import { type JavaClass, langError } from '@tazza/loader/internal';
import type { Runtime } from '@tazza/runtime/internal';
import { nonNull } from './common.ts';

function cannotStore(problem: string): never {
  throw langError('ArrayStoreException', `arraycopy: ${problem}`);
}

function outOfBounds(problem: string): never {
  throw langError('ArrayIndexOutOfBoundsException', `arraycopy: ${problem}`);
}

/** `System.arraycopy`, with HotSpot's messages. */
export function arraycopy(vm: Runtime, source: number, from: number, target: number, to: number, length: number): void {
  const { objects, heap, memory } = vm;
  const sourceType = objects.classOf(nonNull(source));
  const targetType = objects.classOf(nonNull(target));
  const element = sourceType.component ?? cannotStore(`source type ${sourceType} is not an array`);
  const bound = targetType.component ?? cannotStore(`destination type ${targetType} is not an array`);
  const kindOf = (type: JavaClass): string => (type.isPrimitive ? type.name : 'object array');
  if (element !== bound && (element.isPrimitive || bound.isPrimitive)) {
    cannotStore(`type mismatch: can not copy ${kindOf(element)}[] into ${kindOf(bound)}[]`);
  }
  const within = (array: number): string => `out of bounds for ${kindOf(element)}[${objects.length(array)}]`;
  if (from < 0) outOfBounds(`source index ${from} ${within(source)}`);
  if (to < 0) outOfBounds(`destination index ${to} ${within(target)}`);
  if (length < 0) outOfBounds(`length ${length} is negative`);
  if (from + length > objects.length(source)) outOfBounds(`last source index ${from + length} ${within(source)}`);
  if (to + length > objects.length(target)) outOfBounds(`last destination index ${to + length} ${within(target)}`);

  const scale = 1 << sourceType.elementShift;
  const start = source + Header.elements + from * scale;
  const destination = target + Header.elements + to * scale;
  if (element.isPrimitive) return void memory.u8.copyWithin(destination, start, start + length * scale);

  let count = element.isSubtypeOf(bound) ? length : 0;
  for (let fitting = 0; count < length; count++) {
    const value = objects.element(source, from + count);
    if (value === 0 || memory.u32[value >>> 2] === fitting) continue;
    if (!objects.isInstance(value, bound)) break;
    fitting = memory.u32[value >>> 2];
  }
  if (count > 0) heap.copyReferences(target, destination, start, count);
  if (count === length) return;
  cannotStore(
    bound.isSubtypeOf(element)
      ? `element type mismatch: can not cast one of the elements of ${element}[] to the type of the destination array, ${bound}`
      : `type mismatch: can not copy ${element}[] into ${bound}[]`,
  );
}
