import { offsetBy } from '@tazza/heap-gc';
import type { Method } from '@tazza/loader';
import { FrameRecord, type JavaStack, type LogicalThread, Stub } from '@tazza/runtime';
import { runsNatively } from '../stack-frame.ts';
import type { StepSpec } from './events.ts';

/** Decides where a step ends. Each end is the start of the next step. Depths count from the thread's `floor`. */
export class Stepper {
  private readonly spec: StepSpec;
  private depth = 0;
  private method: Method | undefined;
  private line = -1;
  /** The instruction that the thread stands before. Its report is no step. */
  private unreportedBci: number | undefined;

  constructor(logical: LogicalThread, spec: StepSpec) {
    this.spec = spec;
    const [frame] = logical.frames();
    if (!frame) return;
    const bci = Math.max(frame.bci, 0);
    this.startAt(frame.method, bci, frame.depth);
    const stack = logical.thread?.stack;
    if (!stack?.isReported(offsetBy(stack.end, -logical.floor - frame.depth))) this.unreportedBci = bci;
  }

  /** It must hear of every instruction down to here. */
  get tracedDepth(): number {
    return this.spec.depth === 'out' ? this.depth - FrameRecord.SIZE : this.depth;
  }

  /** Whether it may end at the start of a deeper frame. If not, those run at full speed, in compiled code too. */
  get tracesCalls(): boolean {
    return this.spec.depth === 'into' || !this.method;
  }

  /** Whether the step ends at the instruction that the top frame is about to run. */
  endsAt(stack: JavaStack, floor: number, method: Method, bci: number): boolean {
    const depth = stack.end - stack.top - floor;
    if (runsNatively(method) || (depth > this.tracedDepth && !(this.tracesCalls && bci === 0))) return false;
    if (depth <= this.depth) {
      const isStart = depth === this.depth && method === this.method && bci === this.unreportedBci;
      this.unreportedBci = undefined;
      if (isStart) return false;
    }
    const { size, stopsIn } = this.spec;
    const line = method.code?.lineNumberAt(bci) ?? -1;
    if (depth > this.depth) {
      if ((size === 'line' && line < 0) || this.isLinking(stack, floor) || stopsIn?.(method) === false) return false;
    } else if (depth === this.depth && method === this.method && size === 'line' && line >= 0 && line === this.line) {
      return false;
    }
    this.startAt(method, bci, depth);
    return stopsIn?.(method) !== false;
  }

  private startAt(method: Method, bci: number, depth: number): void {
    this.method = method;
    this.depth = depth;
    this.line = method.code?.lineNumberAt(bci) ?? -1;
    this.unreportedBci = undefined;
  }

  /** Whether the deeper frames are the VM's calls to link an instruction, or to make its exception. */
  private isLinking(stack: JavaStack, floor: number): boolean {
    const above = offsetBy(stack.end, -floor - this.depth - FrameRecord.SIZE);
    if (!this.method || runsNatively(this.method) || stack.pcOf(above) !== Stub.upcall) return false;
    return stack.methodOf(offsetBy(above, -FrameRecord.SIZE))?.name !== '<clinit>';
  }
}
