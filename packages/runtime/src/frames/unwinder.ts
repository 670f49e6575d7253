import { type Address, offsetBy, type RecordAddress } from '@tazza/heap-gc';
import { MethodRecord } from '@tazza/loader';
import { Stub } from '../globals.ts';
import { CODE_SCALE } from './prepared-code.ts';
import { FrameRecord, type JavaStack } from './stack.ts';

/** The words after a frame's slots. `resume` is where the frame goes on when its callee returns. */
export const Trailer = { method: 0, pc: 1, resume: 2, size: 3, WORDS: 4 } as const;

/**
 * Collects compiled frames as they unwind, with the interpreter frames that lie among them, and then puts them all on the
 * stack as interpreter frames. Deep recursion and each yield bring every frame through here, so it makes no object for one.
 */
export class Unwinder {
  /** How often compiled code has unwound, by cause. */
  readonly counts = new Map<string, number>();
  /** The frames from the top, each its slots and a {@link Trailer}. {@link add} may replace it. */
  words = new Int32Array(1024);
  /** Where the frames in {@link words} end. */
  end = 0;
  /** What the frames may take of the stack, and the most that one of the interpreter's may yet add. */
  private bytes = 0;
  private spareBytes = 0;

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
    const start = this.append(method, pc, pc + length * CODE_SCALE, size);
    for (let at = start, { words } = this; at < start + size; at++) words[at] = 0;
    return start;
  }

  /** Takes the frames of the interpreter's last activation off the stack, and drops its `nested` stub frame. */
  passActivation(stack: JavaStack, u32: Uint32Array): void {
    let stub = stack.top;
    while (stack.pcOf(stub) !== Stub.nested) stub = offsetBy(stub, FrameRecord.SIZE);
    this.takeFrames(stack, u32, stub);
    stack.pop();
  }

  /** Takes the frames above `last` off the stack, and adds them. */
  takeFrames(stack: JavaStack, u32: Uint32Array, last: Address): void {
    let { sp, top } = stack;
    if (top === last) return;
    let resume: number = this.end === 0 ? 0 : stack.resumeOf(top);
    for (; top < last; top = offsetBy(top, FrameRecord.SIZE)) {
      const method = u32[(top + FrameRecord.method) >>> 2] as RecordAddress;
      const fp = stack.fpOf(top);
      let at = this.append(method, u32[(top + FrameRecord.pc) >>> 2], resume, (sp - fp) >>> 2);
      for (let slot = fp >>> 2, { words } = this; slot < sp >>> 2; slot++) words[at++] = u32[slot];
      this.bytes += sp - fp + FrameRecord.SIZE;
      this.spareBytes = Math.max(this.spareBytes, u32[(method + MethodRecord.frameBytes) >>> 2]);
      resume = u32[(top + FrameRecord.resume) >>> 2];
      sp = fp;
    }
    stack.sp = sp;
    stack.top = last;
  }

  /** Ends an unwinding, if there has been one. `intercept` may first put the frames elsewhere, and {@link clear} them. */
  rebuild(stack: JavaStack, u32: Uint32Array, cause: string, intercept?: () => void): void {
    if (this.end === 0) return;
    this.counts.set(cause, (this.counts.get(cause) ?? 0) + 1);
    intercept?.();
    this.pushFrames(stack, u32);
  }

  /** Puts all that it has on the stack. */
  pushFrames(stack: JavaStack, u32: Uint32Array): void {
    const { words } = this;
    let { end } = this;
    if (end === 0) return;
    const bytes = this.bytes + this.spareBytes + (stack.methodOf(stack.top)?.word(MethodRecord.frameBytes) ?? 0);
    this.clear();
    stack.ensureRoom(bytes, true);
    // V8 keeps locals in registers.
    const { method: METHOD, pc: PC, resume: RESUME, size: SIZE, WORDS } = Trailer;
    const { method: methodAt, pc: pcAt, fp: fpAt, resume: resumeAt, SIZE: recordBytes } = FrameRecord;
    let sp = stack.sp >>> 2;
    let top: number = stack.top;
    let resume: number = stack.resumeOf(stack.top);
    while (end > 0) {
      const trailer = (end -= WORDS);
      top -= recordBytes;
      u32[(top + methodAt) >>> 2] = words[trailer + METHOD];
      u32[(top + pcAt) >>> 2] = words[trailer + PC];
      u32[(top + fpAt) >>> 2] = sp << 2;
      u32[(top + resumeAt) >>> 2] = resume;
      resume = words[trailer + RESUME];
      end -= words[trailer + SIZE];
      for (let at = end; at < trailer; at++) u32[sp++] = words[at];
    }
    stack.sp = (sp * 4) as Address;
    stack.top = top as Address;
  }

  clear(): void {
    this.end = this.bytes = this.spareBytes = 0;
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
    words[trailer + Trailer.method] = method;
    words[trailer + Trailer.pc] = pc;
    words[trailer + Trailer.resume] = resume;
    words[trailer + Trailer.size] = size;
    return start;
  }
}
