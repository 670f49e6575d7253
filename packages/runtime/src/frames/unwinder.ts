import { type Method, MethodRecord } from '@tazza/loader/internal';
import { Stub } from '../globals.ts';
import { CODE_SCALE } from '../interfaces.ts';
import { FrameRecord, type JavaStack } from './stack.ts';

/** What a compiled frame, or one inlined into it, leaves when it unwinds. */
export interface UnwoundFrame {
  readonly method: Method;
  /** -1 before the first instruction. */
  readonly bci: number;
  /** The local variables, then the operands. A call in progress has taken its arguments. */
  readonly slots: readonly number[];
}

/** A few words are far cheaper in an array than in a typed array. Signed, so that they stay small integers. */
function copyWords(u32: Uint32Array, start: number, end: number): number[] {
  const words = [];
  for (let at = start >>> 2; at < end >>> 2; at++) words.push(u32[at] | 0);
  return words;
}

/** Collects compiled frames as they unwind, and then puts them on the stack as interpreter frames. */
export class Unwinder {
  /** How often compiled code has unwound, by cause. */
  readonly counts = new Map<string, number>();
  /** From the top. Undefined stands for the next `nested` stub frame. */
  private readonly unwound: (UnwoundFrame | undefined)[] = [];

  /** Callees come before their callers. */
  add(frame: UnwoundFrame): void {
    this.unwound.push(frame);
  }

  /** The frames that follow lie beneath the next `nested` stub frame, and take its place. */
  passActivation(): void {
    this.unwound.push(undefined);
  }

  rebuild(stack: JavaStack, u32: Uint32Array, cause: string): void {
    const { unwound } = this;
    if (unwound.length === 0) return;
    this.counts.set(cause, (this.counts.get(cause) ?? 0) + 1);
    let stubs = 0;
    let bytes = 0;
    for (const frame of unwound) {
      if (frame) bytes += frame.method.word(MethodRecord.frameBytes) + FrameRecord.SIZE;
      else stubs++;
    }
    stack.ensureRoom(bytes + this.spareBytesOfTop(stack), true);

    // Take off everything down to the lowest stub, then push it all back with the new frames in between.
    let lowest = stack.top;
    for (let left = stubs; left > 0; lowest += FrameRecord.SIZE) if (stack.pcOf(lowest) === Stub.nested) left--;
    const oldSp = stack.sp;
    const start = stubs === 0 ? oldSp : stack.fpOf(lowest - FrameRecord.SIZE);
    const records = copyWords(u32, stack.top, lowest);
    const slots = copyWords(u32, start, oldSp);
    stack.top = lowest;
    stack.sp = start;
    const words = FrameRecord.SIZE >>> 2;
    for (let at = records.length - words; at >= 0; at -= words) {
      const pc = records[at + (FrameRecord.pc >>> 2)];
      if (pc === Stub.nested) {
        this.pushGroup(stack, u32);
        continue;
      }
      const from = records[at + (FrameRecord.fp >>> 2)] - start;
      const to = (at === 0 ? oldSp : records[at - words + (FrameRecord.fp >>> 2)]) - start;
      this.push(stack, u32, records[at + (FrameRecord.method >>> 2)], pc, slots.slice(from >>> 2, to >>> 2));
    }
    this.pushGroup(stack, u32);
  }

  /** The top frame may yet push operands. */
  private spareBytesOfTop(stack: JavaStack): number {
    return stack.methodOf(stack.top)?.word(MethodRecord.frameBytes) ?? 0;
  }

  private pushGroup(stack: JavaStack, u32: Uint32Array): void {
    for (let frame; (frame = this.unwound.pop());) {
      const { method, bci, slots } = frame;
      const pc = bci < 0 ? method.word(MethodRecord.start) : method.word(MethodRecord.code) + bci * CODE_SCALE;
      this.push(stack, u32, method.address, pc, slots);
    }
  }

  private push(stack: JavaStack, u32: Uint32Array, method: number, pc: number, slots: readonly number[]): void {
    const fp = stack.sp;
    stack.push(method, pc, fp, method === 0 ? 0 : stack.resumeOf(stack.top));
    for (let i = 0; i < slots.length; i++) u32[(fp >>> 2) + i] = slots[i];
    stack.sp = fp + slots.length * 4;
  }
}
