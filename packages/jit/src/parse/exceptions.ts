// Handlers that have caught an exception are compiled. For any other, the runtime looks at the frames of an exit.
import { Access, type CodeAttribute, type ExceptionHandler } from '@tazza/classfile';
import { handlerCounter, resolvedClass } from '@tazza/runtime';
import { Type } from '@tazza/wasm';
import { Exit, type Node } from '../graph/ir.ts';
import { Lowerings } from '../lowerings.ts';
import type { Frame } from './frame.ts';
import { type GraphBuilder, Join } from './graph-builder.ts';

/** The share of calls that are taken to throw. */
const THROW_FREQUENCY = 0.05;

function handlersOf({ method, bci }: Frame): ExceptionHandler[] {
  return (method.code as CodeAttribute).handlers.filter(({ start, end }) => bci >= start && bci < end);
}

/** Whether an exception of the instruction in hand could reach a compiled handler. */
export function hasCompiledHandler(b: GraphBuilder, innermost: Frame | undefined): boolean {
  let found = false;
  for (let frame = innermost; frame; frame = frame.caller?.frame) {
    const { method, parser } = frame;
    const { handlers } = method.code as CodeAttribute;
    for (const entry of handlers.length === 0 ? handlers : handlersOf(frame)) {
      const counter = handlerCounter(method, handlers.indexOf(entry)) >>> 2;
      if (method.memory.u32[counter] === 0) b.assumptions.noteWord(method.memory.u32, counter);
      found ||= parser.canEnter(entry);
    }
  }
  return found;
}

/** Runs `taken`, which ends its block, if `condition` holds, and goes on otherwise. */
function divert(b: GraphBuilder, condition: Node, share: number, taken: () => void): void {
  const truth = b.truthOf(condition);
  if (truth !== undefined) return truth ? taken() : undefined;
  const [diverted, other] = [new Join(), new Join()];
  b.end({ kind: 'branch', value: condition }, [diverted, other]);
  b.addEdge(diverted, [], b.frequency * share);
  b.addEdge(other, []);
  b.start(diverted);
  taken();
  b.start(other);
}

/** Takes the pending exception to its handler, or out of the function (JVMS 2.10). Ends the block. */
export function dispatchException(b: GraphBuilder, innermost: Frame, exception: Node): void {
  const leave = (frame: Frame): void => b.leave(new Exit(frame.stateDuring(), 'throw'));
  let frame = innermost;
  for (; hasCompiledHandler(b, frame); frame = frame.caller.frame) {
    const { method, parser } = frame;
    for (const entry of handlersOf(frame)) {
      // An unresolved class is left to the runtime, whatever the exception.
      const type = entry.catchType === 0 ? undefined : resolvedClass(method.holder, entry.catchType);
      divert(b, type ? b.instanceOf(exception, type, 0) : b.graph.int(1), 1, () => {
        if (!parser.canEnter(entry)) return leave(frame);
        b.macro(Lowerings.catch, undefined, 'thread', []);
        parser.enter(entry, exception);
      });
      if (!b.isReachable) return;
    }
    if (!frame.caller) break;
    if (method.is(Access.Synchronized)) b.macro(Lowerings.unlock, undefined, 'thread', []);
  }
  leave(frame);
}

/** Follows a call with the code for its exception. */
export function catchFromCall(b: GraphBuilder, caller: Frame): void {
  divert(b, b.macro(Lowerings.status, Type.I32, 'reads', []), THROW_FREQUENCY, () => {
    dispatchException(b, caller, b.markNonNull(b.macro(Lowerings.exception, Type.I32, 'reads', [])));
  });
}
