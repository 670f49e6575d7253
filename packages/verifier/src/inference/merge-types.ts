// The order on types that inference uses (JVMS 4.10.2.2). Where the JVMS leaves room, and in which classes get
// loaded, this follows HotSpot.

import { isSubclass, type ClassContext } from '../class-context.ts';
import type { ClassInfo } from '../hierarchy.ts';
import {
  arrayOf,
  dimensionsOf,
  isArray,
  isArrayInterface,
  isInitialized,
  NULL,
  OBJECT,
  TOP,
  type Type,
} from '../types.ts';

/** A reference type seen as a class inside some dimensions. An array of primitives counts as an Object. */
interface Shape {
  dimensions: number;
  element: string;
}

function shapeOf(type: string): Shape {
  const dimensions = dimensionsOf(type);
  if (dimensions === 0) return { dimensions, element: type };
  if (type[dimensions] !== 'L') return { dimensions: dimensions - 1, element: OBJECT };
  return { dimensions, element: type.slice(dimensions + 1, -1) };
}

export function isAssignable(classes: ClassContext, from: Type, to: Type): boolean {
  if (from === to || to === TOP) return true;
  if (typeof to !== 'string') return false;
  if (typeof from !== 'string') return from === NULL;
  if (to === OBJECT) return true;
  if (!isArray(from) && !isArray(to)) {
    const target = classes.resolve(to);
    return target.isInterface || (from !== OBJECT && isSubclass(classes.resolve(from), target));
  }
  if (isArray(to) && !to.endsWith(';')) return false;
  const source = shapeOf(from);
  const target = shapeOf(to);
  if (source.dimensions < target.dimensions) return false;
  if (isArrayInterface(to)) return true;
  if (source.dimensions === target.dimensions) return isAssignable(classes, source.element, target.element);
  return target.element === OBJECT || isArrayInterface(target.element);
}

/** The most specific type that both are assignable to. */
export function mergeTypes(classes: ClassContext, present: Type, incoming: Type): Type {
  if (present === incoming) return present;
  if (!isInitialized(present) || !isInitialized(incoming)) return TOP;
  if (typeof incoming !== 'string') return present;
  if (typeof present !== 'string') return incoming;
  if (present === OBJECT || incoming === OBJECT) return OBJECT;
  if (!isArray(present) && !isArray(incoming)) return commonSuperclass(classes, present, incoming);
  if (isArrayInterface(present)) return present;
  if (isArrayInterface(incoming)) return incoming;
  const first = shapeOf(present);
  const second = shapeOf(incoming);
  if (first.dimensions === second.dimensions) {
    return arrayOf(mergeTypes(classes, first.element, second.element) as string, first.dimensions);
  }
  const { dimensions, element } = first.dimensions < second.dimensions ? first : second;
  return arrayOf(isArrayInterface(element) ? element : OBJECT, dimensions);
}

function commonSuperclass(classes: ClassContext, present: string, incoming: string): string {
  const first = classes.resolve(present);
  if (first.isInterface) return OBJECT;
  const second = classes.resolve(incoming);
  const ancestors = new Set<ClassInfo>();
  for (let info: ClassInfo | undefined = first; info; info = info.superclass) ancestors.add(info);
  let common: ClassInfo | undefined = second;
  while (common && !ancestors.has(common)) common = common.superclass;
  if (!common?.superclass) return OBJECT;
  return common === first ? present : common === second ? incoming : classes.nameFor(common);
}
