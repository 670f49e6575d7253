import { ELEMENT_STEPS, SLOT_STEPS } from '../budget.ts';
import type { Locals } from '../locals.ts';
import type { MethodContext } from '../method-context.ts';
import { INT } from '../types.ts';

/** A subroutine that every path to an instruction has entered and not left (JVMS 4.10.2.5). */
export interface Subroutine {
  readonly entry: number;
  /** The locals used since the `jsr`, as the slots that are not `top`. The others keep the caller's types at `ret`. */
  readonly used: Locals;
}

/** The outermost first. These functions return the very list they were given if nothing changes. */
export type Subroutines = readonly Subroutine[];

export function markUsed(context: MethodContext, active: Subroutines, slot: number): Subroutines {
  if (active.length === 0) return active;
  const marked = active.map((subroutine) => withUsed(subroutine, context.tree.set(subroutine.used, slot, INT)));
  return preferSame(context, active, marked);
}

/** Keeps the subroutines that are active on both paths, with the locals used on either. */
export function mergeSubroutines(context: MethodContext, present: Subroutines, incoming: Subroutines): Subroutines {
  if (present === incoming || present.length === 0) return present;
  context.spend(ELEMENT_STEPS * incoming.length);
  const positions = new Map(incoming.map(({ entry }, position) => [entry, position]));
  const merged: Subroutine[] = [];
  let last = -1;
  for (const subroutine of present) {
    const position = positions.get(subroutine.entry) ?? -1;
    if (position <= last) continue;
    last = position;
    const { used } = incoming[position];
    merged.push(withUsed(subroutine, context.tree.overlay(subroutine.used, used, used)));
  }
  return preferSame(context, present, merged);
}

function withUsed(subroutine: Subroutine, used: Locals): Subroutine {
  return used === subroutine.used ? subroutine : { entry: subroutine.entry, used };
}

function preferSame(context: MethodContext, before: Subroutines, after: Subroutines): Subroutines {
  context.spend(SLOT_STEPS + 2 * ELEMENT_STEPS * before.length);
  return after.length === before.length && after.every((each, i) => each === before[i]) ? before : after;
}
