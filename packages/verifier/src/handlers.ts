import type { ExceptionHandler } from '@tazza/classfile';
import type { MethodContext } from './method-context.ts';
import { pushed, type StackSlot } from './operand-stack.ts';
import { describeType, THROWABLE } from './types.ts';

export interface Handler {
  /** The offset of the handler's code. */
  readonly target: number;
  /** The stack on entry to it: just the exception. */
  readonly stack: StackSlot;
}

/** What an entry of a list costs. */
const ENTRY_STEPS = 2;

/**
 * Checks an exception table against the code (JVMS 4.10.1.6), and gives the handlers that cover each offset.
 * Neighbouring instructions that have the same handlers share one list.
 */
export function handlersByOffset(
  context: MethodContext,
  table: readonly ExceptionHandler[],
  lengths: Uint16Array,
  isThrowable: (type: string) => boolean,
): (readonly Handler[] | undefined)[] {
  if (table.length === 0) return [];
  const bounds = [...new Set(table.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const positions = new Map(bounds.map((bci, position) => [bci, position]));
  const lists = bounds.map((): Handler[] => []);
  for (const entry of table) {
    const handler = checkedHandler(context, entry, lengths, isThrowable);
    for (let position = positions.get(entry.start) as number; bounds[position] < entry.end; position++) {
      context.spend(ENTRY_STEPS);
      lists[position].push(handler);
    }
  }
  const byOffset = new Array<Handler[] | undefined>(lengths.length);
  lists.forEach((list, position) => {
    if (list.length > 0) byOffset.fill(list, bounds[position], bounds[position + 1]);
  });
  return byOffset;
}

function checkedHandler(
  context: MethodContext,
  { start, end, handler, catchType }: ExceptionHandler,
  lengths: Uint16Array,
  isThrowable: (type: string) => boolean,
): Handler {
  if (!lengths[start]) context.failFormat(`Illegal exception table start_pc ${start}`);
  if (!lengths[end] && end !== lengths.length) context.failFormat(`Illegal exception table end_pc ${end}`);
  if (!lengths[handler]) context.failFormat(`Illegal exception table handler_pc ${handler}`);
  const type = catchType ? context.owner.classAt(catchType) : THROWABLE;
  if (!isThrowable(type)) {
    context.bci = handler;
    context.fail(
      `Catch type is not a subclass of Throwable in exception handler ${handler}`,
      `Type ${describeType(type)} (constant pool ${catchType}) is not assignable to '${THROWABLE}'`,
    );
  }
  return { target: handler, stack: pushed(undefined, type) };
}
