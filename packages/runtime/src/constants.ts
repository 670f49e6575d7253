import { Tag } from '@tazza/classfile';
import { type JavaClass, outcomeIn, poolSlot, saveFailure, saveOutcome, type Task } from '@tazza/loader';
import type { Runtime } from './runtime.ts';

/**
 * Resolves a loadable constant that is an object (JVMS 5.4.3), once, and gives the root slot that holds it.
 * A dynamic constant of a primitive type is boxed.
 */
export function* constantSlot(vm: Runtime, from: JavaClass, index: number): Task<number> {
  const { pool } = from.file;
  const tag = pool.tag(index);
  if (tag === Tag.Class) return (yield* vm.resolver.resolveClass(from, index)).mirrorSlot;
  const slot = poolSlot(from, index);
  const known = outcomeIn(from, slot);
  if (known !== 0) return known;
  let object;
  try {
    object =
      tag === Tag.String ? vm.strings.intern(pool.string(index)) : yield* vm.library.resolveConstant(from, index);
  } catch (error) {
    return saveFailure(vm.classes.host, from, slot, error);
  }
  return saveOutcome(from, slot, from.data.arena.newRoot(object));
}
