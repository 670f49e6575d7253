// What the interpreter tests before each instruction, once a debugger has attached.
import { MethodRecord } from '@tazza/loader';
import { FrameRecord, StackRecord, ThreadRecord } from '@tazza/runtime';
import { add, type Expr, geU, ifElse, load, type Local, Op, op, or, sub, tee, Type } from '@tazza/wasm';
import { global } from '../semantics/support.ts';

/** In the saved pc of a frame: the instruction has had its chance to be reported. Any jump clears it. */
export const REPORTED = 1;

/** Whether the debugger follows every instruction of the frame with that record. */
export function isTraced(frame: Expr): Expr {
  const thread = global('thread');
  return geU(load(thread, ThreadRecord.tracedBytes), sub(load(thread, StackRecord.end), frame));
}

/** Whether the debugger wants to hear of the instruction at `pc`. It may also say so of a stub or a prologue. */
export function isWatched(frame: Local, pc: Local, scratch: Local): Expr {
  const method = load(frame, FrameRecord.method);
  const bci = op(Op.I32ShrS, sub(pc, load(method, MethodRecord.code)), 2);
  const probes = tee(scratch, load(method, MethodRecord.probes));
  const hasProbe = ifElse(scratch, load(add(scratch, bci), 0, Op.I32Load8U), 0, Type.I32);
  return ifElse(
    or(probes, load(global('thread'), ThreadRecord.tracedBytes)),
    or(isTraced(frame), hasProbe),
    0,
    Type.I32,
  );
}
