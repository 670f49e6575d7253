import { isSubclass, type ClassContext } from '../class-context.ts';
import { isArray, isArrayInterface, NULL, OBJECT, referenceComponent, TOP, type Type } from '../types.ts';

/**
 * `isAssignable` of JVMS 4.10.1.2. As in HotSpot, it loads nothing if the names decide, then the target, and the
 * source only if the target is not an interface.
 */
export function isAssignable(classes: ClassContext, from: Type, to: Type): boolean {
  if (from === to || to === TOP) return true;
  if (typeof to !== 'string') return false;
  if (typeof from !== 'string') return from === NULL;
  if (to === OBJECT) return true;
  if (isArray(to)) {
    const fromComponent = referenceComponent(from);
    const toComponent = referenceComponent(to);
    return (
      fromComponent !== undefined && toComponent !== undefined && isAssignable(classes, fromComponent, toComponent)
    );
  }
  const target = classes.resolve(to);
  // Whether a class implements an interface is checked when it is called.
  if (target.isInterface) return !isArray(from) || isArrayInterface(to);
  return !isArray(from) && isSubclass(classes.resolve(from), target);
}
