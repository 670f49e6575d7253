// As much of x86-64 as the stubs need, encoded as in volume 2 of Intel's manual.

export const [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15] = Array(16).keys();

/** A register, or the memory at a register plus an offset. */
export type Operand = number | readonly [base: number, offset: number];

const CONDITIONS = { below: 0x82, equal: 0x84, notEqual: 0x85 } as const;

/** Instructions whose names end in 32 work on four bytes, and the others on eight. Targets come first. */
export class Assembler {
  private readonly bytes: number[] = [];
  private readonly labels = new Map<string, number>();
  private readonly jumps: { end: number; label: string }[] = [];

  label(name: string): this {
    this.labels.set(name, this.bytes.length);
    return this;
  }

  offsetOf(label: string): number {
    const offset = this.labels.get(label);
    if (offset === undefined) throw new Error(`there is no label ${label}`);
    return offset;
  }

  finish(): Uint8Array {
    const code = Uint8Array.from(this.bytes);
    const view = new DataView(code.buffer);
    for (const { end, label } of this.jumps) view.setInt32(end - 4, this.offsetOf(label) - end, true);
    return code;
  }

  load = (target: number, source: Operand): this => this.encode([0x8b], target, source);
  load32 = (target: number, source: Operand): this => this.encode([0x8b], target, source, false);
  store = (target: Operand, source: number): this => this.encode([0x89], source, target);
  store32 = (target: Operand, source: number): this => this.encode([0x89], source, target, false);
  set = (target: Operand, value: number): this => this.encode([0xc7], 0, target).int32(value);
  set32 = (target: Operand, value: number): this => this.encode([0xc7], 0, target, false).int32(value);
  add = (target: Operand, value: number): this => this.encode([0x81], 0, target).int32(value);
  add32 = (target: Operand, value: number): this => this.encode([0x81], 0, target, false).int32(value);
  and = (target: Operand, value: number): this => this.encode([0x81], 4, target).int32(value);
  subtract = (target: number, source: Operand): this => this.encode([0x2b], target, source);
  compareRegister = (left: number, right: Operand): this => this.encode([0x3b], left, right);
  addRegister = (target: number, source: number): this => this.encode([0x03], target, source);
  shiftLeft = (target: number, bits: number): this => this.encode([0xc1], 4, target).emit(bits);
  compare = (left: Operand, value: number): this => this.encode([0x81], 7, left).int32(value);
  compare32 = (left: Operand, value: number): this => this.encode([0x81], 7, left, false).int32(value);
  subtract32 = (target: number, source: Operand): this => this.encode([0x2b], target, source, false);
  exchange32 = (target: Operand, source: number): this => this.encode([0x87], source, target, false);
  /** Atomic. It expects `eax`, and sets the condition `equal` if it finds that. */
  compareExchange32 = (target: Operand, source: number): this =>
    this.emit(0xf0).encode([0x0f, 0xb1], source, target, false);
  loadDouble = (xmm: number, source: Operand): this => this.emit(0xf2).encode([0x0f, 0x10], xmm, source, false);
  storeDouble = (target: Operand, xmm: number): this => this.emit(0xf2).encode([0x0f, 0x11], xmm, target, false);
  push = (source: Operand): this => this.encode([0xff], 6, source, false);
  pop = (target: Operand): this => this.encode([0x8f], 0, target, false);
  callAt = (target: Operand): this => this.encode([0xff], 2, target, false);
  jumpTo = (target: Operand): this => this.encode([0xff], 4, target, false);
  call = (label: string): this => this.emit(0xe8).relative(label);
  jump = (label: string): this => this.emit(0xe9).relative(label);
  jumpIf = (condition: keyof typeof CONDITIONS, label: string): this =>
    this.emit(0x0f, CONDITIONS[condition]).relative(label);
  readFsBase = (target: number): this => this.emit(0xf3).encode([0x0f, 0xae], 0, target);
  writeFsBase = (source: number): this => this.emit(0xf3).encode([0x0f, 0xae], 2, source);
  loadMxcsr = (source: Operand): this => this.encode([0x0f, 0xae], 2, source, false);
  resetX87 = (): this => this.emit(0xdb, 0xe3);
  clearDirection = (): this => this.emit(0xfc);
  ret = (): this => this.emit(0xc3);
  pause = (): this => this.emit(0xf3, 0x90);
  /** Into `edx` and `eax`. */
  readTimeStamp = (): this => this.emit(0x0f, 0x31);
  syscall = (number: number): this => this.set32(rax, number).emit(0x0f, 0x05);

  setAddress(target: number, address: number): this {
    return this.emit(0x48 | (target >> 3), 0xb8 | (target & 7))
      .int32(address)
      .int32(Math.floor(address / 2 ** 32));
  }

  private emit(...bytes: number[]): this {
    this.bytes.push(...bytes);
    return this;
  }

  private int32(value: number): this {
    return this.emit(value & 255, (value >> 8) & 255, (value >> 16) & 255, value >>> 24);
  }

  private relative(label: string): this {
    this.jumps.push({ end: this.int32(0).bytes.length, label });
    return this;
  }

  private encode(opcode: readonly number[], register: number, operand: Operand, isWide = true): this {
    const base = typeof operand === 'number' ? operand : operand[0];
    const prefix = (isWide ? 8 : 0) | ((register >> 3) << 2) | (base >> 3);
    if (prefix !== 0) this.emit(0x40 | prefix);
    const registers = ((register & 7) << 3) | (base & 7);
    if (typeof operand === 'number') return this.emit(...opcode, 0xc0 | registers);
    this.emit(...opcode, 0x80 | registers);
    // The number of `rsp` and `r12` means that an index byte follows.
    if ((base & 7) === rsp) this.emit(0x24);
    return this.int32(operand[1]);
  }
}
