import { type Address, type Memory, offsetBy } from '@tazza/heap-gc';
import type { Method } from '@tazza/loader';
import { Globals, HostStack, Stub } from '../globals.ts';
import type { Compiler, InlinedFrame } from '../interfaces.ts';
import type { JavaThread } from '../threads/thread.ts';
import { FrameRecord } from './stack.ts';

/** The running thread, and the compiler that knows its compiled frames. */
export interface WalkedStack {
  readonly memory: Memory;
  readonly thread: JavaThread;
  readonly compiler: Compiler | undefined;
}

/** `fp` is 0 for a compiled frame. Returning true ends the walk. */
export type FrameVisitor = (method: Method, bci: number, fp: Address) => boolean;

/** Visits the running thread's frames from the top, compiled ones included. Returns whether `visit` ended it. */
export function walkStack({ thread: { stack }, memory: { u32 }, compiler }: WalkedStack, visit: FrameVisitor): boolean {
  let units = u32[Globals.hostStack >>> 2];
  for (let frame = stack.top, { end } = stack; frame < end; frame = offsetBy(frame, FrameRecord.SIZE)) {
    const method = stack.methodOf(frame);
    if (method && visit(method, stack.bciOf(frame), stack.fpOf(frame))) return true;
    if (stack.pcOf(frame) !== Stub.nested) continue;
    units += HostStack.ACTIVATION;
    for (let site; (site = u32[(HostStack.CALL_SITES + units) >>> 2]) !== 0;) {
      const call = (compiler as Compiler).callAt(site);
      for (let at: InlinedFrame | undefined = call.frame; at; at = at.caller)
        if (visit(at.method, at.bci, 0)) return true;
      units += call.frameUnits;
    }
  }
  return false;
}
