import { type Address, offsetBy, type RecordAddress } from '@tazza/heap-gc';
import { MethodRecord } from '@tazza/loader';
import { Stub } from '../globals.ts';
import { CODE_SCALE } from './prepared-code.ts';
import { FrameRecord, type JavaStack } from './stack.ts';

/** The words after a frame's slots. A method of 0 stands for the next `nested` stub frame. */
const Trailer = { method: 0, pc: 1, resume: 2, size: 3, WORDS: 4 } as const;
const RECORD_WORDS = FrameRecord.SIZE >>> 2;

/** A few words are far cheaper in an array than in a typed array. Signed, so that they stay small integers. */
function copyWords(u32: Uint32Array, start: Address, end: Address): number[] {
  const words = [];
  for (let at = start >>> 2; at < end >>> 2; at++) words.push(u32[at] | 0);
  return words;
}

/**
 * Collects compiled frames as they unwind, and then puts them on the stack as interpreter frames. Deep recursion brings
 * every frame through here, so it makes no object for one.
 */
export class Unwinder {
  /** How often compiled code has unwound, by cause. */
  readonly counts = new Map<string, number>();
  /** The frames from the top. {@link add} may replace it. */
  words = new Int32Array(1024);
  private end = 0;
  private stubs = 0;
  /** What the frames may take of the stack. */
  private bytes = 0;

  /**
   * Adds what a compiled frame, or one inlined into it, leaves. Callees come before their callers. Returns where in
   * {@link words} its local variables and operands go, all zero so far. A call in progress has taken its arguments.
   * @param bci -1 before the first instruction
   * @param length that of the instruction
   */
  add(u32: Uint32Array, method: RecordAddress, bci: number, length: number, slotCount: number): number {
    const size = Math.max(slotCount, u32[(method + MethodRecord.localBytes) >>> 2] >>> 2);
    const pc =
      bci < 0 ? u32[(method + MethodRecord.start) >>> 2] : u32[(method + MethodRecord.code) >>> 2] + bci * CODE_SCALE;
    this.bytes += u32[(method + MethodRecord.frameBytes) >>> 2] + FrameRecord.SIZE;
    return this.append(method, pc, pc + length * CODE_SCALE, size);
  }

  /** The frames that follow lie beneath the next `nested` stub frame, and take its place. */
  passActivation(): void {
    this.stubs++;
    this.append(0, 0, 0, 0);
  }

  rebuild(stack: JavaStack, u32: Uint32Array, cause: string): void {
    const { stubs, bytes } = this;
    if (this.end === 0) return;
    this.stubs = this.bytes = 0;
    this.counts.set(cause, (this.counts.get(cause) ?? 0) + 1);
    stack.ensureRoom(bytes + this.spareBytesOfTop(stack), true);
    if (stubs === 0) return this.pushGroup(stack, u32);

    // Take off everything down to the lowest stub, then push it all back with the new frames in between.
    let lowest = stack.top;
    for (let left = stubs; left > 0; lowest = offsetBy(lowest, FrameRecord.SIZE))
      if (stack.pcOf(lowest) === Stub.nested) left--;
    const oldSp = stack.sp;
    const start = stack.fpOf(offsetBy(lowest, -FrameRecord.SIZE));
    const records = copyWords(u32, stack.top, lowest);
    const slots = copyWords(u32, start, oldSp);
    stack.top = lowest;
    stack.sp = start;
    for (let at = records.length - RECORD_WORDS; at >= 0; at -= RECORD_WORDS) {
      const pc = records[at + (FrameRecord.pc >>> 2)] as Address;
      if (pc === Stub.nested) {
        this.pushGroup(stack, u32);
        continue;
      }
      const from = (records[at + (FrameRecord.fp >>> 2)] - start) >>> 2;
      const to = ((at === 0 ? oldSp : records[at - RECORD_WORDS + (FrameRecord.fp >>> 2)]) - start) >>> 2;
      const method = records[at + (FrameRecord.method >>> 2)] as RecordAddress;
      const fp = stack.sp;
      stack.push(method, pc, fp, method === 0 ? 0 : stack.resumeOf(stack.top));
      for (let i = from; i < to; i++) u32[(fp >>> 2) + i - from] = slots[i];
      stack.sp = offsetBy(fp, (to - from) * 4);
    }
    this.pushGroup(stack, u32);
  }

  private append(method: RecordAddress, pc: number, resume: number, size: number): number {
    const start = this.end;
    const trailer = start + size;
    this.end = trailer + Trailer.WORDS;
    if (this.end > this.words.length) {
      const larger = new Int32Array(2 * this.end);
      larger.set(this.words);
      this.words = larger;
    }
    const { words } = this;
    for (let at = start; at < trailer; at++) words[at] = 0;
    words[trailer + Trailer.method] = method;
    words[trailer + Trailer.pc] = pc;
    words[trailer + Trailer.resume] = resume;
    words[trailer + Trailer.size] = size;
    return start;
  }

  /** The top frame may yet push operands. */
  private spareBytesOfTop(stack: JavaStack): number {
    return stack.methodOf(stack.top)?.word(MethodRecord.frameBytes) ?? 0;
  }

  /** Pushes the lowest frames, up to the next stub. */
  private pushGroup(stack: JavaStack, u32: Uint32Array): void {
    const { words } = this;
    // Every yield comes through this loop, and V8 keeps locals in registers.
    const { method: METHOD, pc: PC, resume: RESUME, size: SIZE, WORDS } = Trailer;
    const { method: methodAt, pc: pcAt, fp: fpAt, resume: resumeAt, SIZE: recordBytes } = FrameRecord;
    let sp = stack.sp >>> 2;
    let top: number = stack.top;
    let { end } = this;
    let resume: number = end === 0 || words[end - WORDS + METHOD] === 0 ? 0 : stack.resumeOf(stack.top);
    while (end > 0) {
      const trailer = (end -= WORDS);
      if (words[trailer + METHOD] === 0) break;
      top -= recordBytes;
      u32[(top + methodAt) >>> 2] = words[trailer + METHOD];
      u32[(top + pcAt) >>> 2] = words[trailer + PC];
      u32[(top + fpAt) >>> 2] = sp << 2;
      u32[(top + resumeAt) >>> 2] = resume;
      resume = words[trailer + RESUME];
      end -= words[trailer + SIZE];
      for (let at = end; at < trailer; at++) u32[sp++] = words[at];
    }
    this.end = end;
    stack.sp = (sp * 4) as Address;
    stack.top = top as Address;
  }
}
