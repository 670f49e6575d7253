import type { ExceptionHandler } from '@tazza/classfile';
import { ELEMENT_STEPS } from './budget.ts';
import type { MethodContext } from './method-context.ts';
import { pushed, type StackSlot } from './operand-stack.ts';
import { describeType, THROWABLE } from './types.ts';

export interface Handler {
  /** The offset of the handler's code. */
  readonly target: number;
  /** The stack on entry to it: just the exception. */
  readonly stack: StackSlot;
}

/** A method's exception table (JVMS 4.10.1.6). */
export class ExceptionTable {
  private readonly context: MethodContext;
  private readonly entries: readonly ExceptionHandler[];
  private readonly lengths: Uint16Array;
  /** The entries checked so far. The hierarchy may throw at any catch type. */
  private readonly checked: Handler[] = [];

  constructor(context: MethodContext, entries: readonly ExceptionHandler[], lengths: Uint16Array) {
    this.context = context;
    this.entries = entries;
    this.lengths = lengths;
  }

  /**
   * Checks the table against the code, and gives the handlers that cover each offset. Neighbouring instructions
   * that have the same handlers share one list.
   */
  byOffset(isThrowable: (type: string) => boolean): (readonly Handler[] | undefined)[] {
    const { context, entries, lengths, checked } = this;
    if (entries.length === 0) return [];
    while (checked.length < entries.length) {
      checked.push(checkedHandler(context, entries[checked.length], lengths, isThrowable));
    }
    const bounds = [...new Set(entries.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
    const positions = new Map(bounds.map((bci, position) => [bci, position]));
    const lists = bounds.map((): Handler[] => []);
    entries.forEach(({ start, end }, index) => {
      for (let position = positions.get(start) as number; bounds[position] < end; position++) {
        context.spend(ELEMENT_STEPS);
        lists[position].push(checked[index]);
      }
    });
    const byOffset = new Array<Handler[] | undefined>(lengths.length);
    lists.forEach((list, position) => {
      if (list.length > 0) byOffset.fill(list, bounds[position], bounds[position + 1]);
    });
    return byOffset;
  }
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
  if (catchType && !isThrowable(type)) {
    context.bci = handler;
    context.fail(
      `Catch type is not a subclass of Throwable in exception handler ${handler}`,
      `Type ${describeType(type)} (constant pool ${catchType}) is not assignable to '${THROWABLE}'`,
    );
  }
  return { target: handler, stack: pushed(undefined, type) };
}
