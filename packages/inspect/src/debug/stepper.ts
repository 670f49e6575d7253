import { offsetBy } from '@tazza/heap-gc';
import type { Method } from '@tazza/loader';
import { FrameRecord, type JavaThread, Stub } from '@tazza/runtime';
import { runsNatively } from '../stack-frame.ts';
import type { StepSpec } from './events.ts';

/** Decides where a step ends. Each end is the start of the next step. */
export class Stepper {
  readonly thread: JavaThread;
  private readonly spec: StepSpec;
  private depth = 0;
  private method: Method | undefined;
  private line = -1;
  /** The instruction that the thread stands before. Its report is no step. */
  private unreportedBci: number | undefined;

  constructor(thread: JavaThread, spec: StepSpec) {
    this.thread = thread;
    this.spec = spec;
    const { stack } = thread;
    let record = stack.top;
    while (record < stack.end && !stack.methodOf(record)) record = offsetBy(record, FrameRecord.SIZE);
    if (record === stack.end) return;
    const bci = Math.max(stack.bciOf(record), 0);
    this.startAt(stack.methodOf(record) as Method, bci, stack.end - record);
    if (!stack.isReported(record)) this.unreportedBci = bci;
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
  endsAt(method: Method, bci: number): boolean {
    const { stack } = this.thread;
    const depth = stack.end - stack.top;
    if (runsNatively(method) || (depth > this.tracedDepth && !(this.tracesCalls && bci === 0))) return false;
    if (depth <= this.depth) {
      const isStart = depth === this.depth && method === this.method && bci === this.unreportedBci;
      this.unreportedBci = undefined;
      if (isStart) return false;
    }
    const { size, stopsIn } = this.spec;
    const line = method.code?.lineNumberAt(bci) ?? -1;
    if (depth > this.depth) {
      if ((size === 'line' && line < 0) || this.isLinking() || stopsIn?.(method) === false) return false;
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
  private isLinking(): boolean {
    const { stack } = this.thread;
    const above = offsetBy(stack.end, -this.depth - FrameRecord.SIZE);
    if (!this.method || runsNatively(this.method) || stack.pcOf(above) !== Stub.upcall) return false;
    return stack.methodOf(offsetBy(above, -FrameRecord.SIZE))?.name !== '<clinit>';
  }
}
