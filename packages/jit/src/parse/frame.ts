import type { CodeAttribute, ExceptionHandler } from '@tazza/classfile';
import type { ObjectReference, RecordAddress, Slot } from '@tazza/heap-gc';
import { wordIndexOf } from '@tazza/semantics';
import { type Method, MethodRecord } from '@tazza/loader';
import { FrameState, type Node, type Slots } from '../graph/ir.ts';
import { isWide } from '../graph/nodes.ts';
import type { MethodFacts } from '../method-facts.ts';

/** Values as a frame holds them. */
export function toSlots(values: readonly Node[]): Slots {
  const slots: Slots = [];
  for (const value of values) {
    slots.push(value);
    if (isWide(value)) slots.push(undefined);
  }
  return slots;
}

/** What an instruction asks of the parser of its method: the way into the handlers, and into callees. */
export interface FrameParser {
  /** Whether the handler is compiled, and the instruction in hand may go there. */
  canEnter(handler: ExceptionHandler): boolean;
  /** Ends the block. */
  enter(handler: ExceptionHandler, exception: Node): void;
  /** Parses a callee where it is called, and returns its result. */
  inline(callee: Frame, args: readonly Node[]): Node | undefined;
}

/** The local variables and operands of a method while it is parsed. */
export class Frame {
  readonly method: Method;
  readonly facts: MethodFacts;
  readonly bytecode: Uint8Array;
  readonly localCount: number;
  /** The frame that this one is inlined into, and its state during the call. */
  readonly caller: { readonly frame: Frame; readonly state: FrameState } | undefined;
  readonly depth: number;
  parser!: FrameParser;
  bci = 0;
  /** Popping leaves a slot as it is, so that the state before an instruction lasts until it pushes its result. */
  slots: Slots = [];
  top = 0;
  private topBefore = 0;

  constructor(method: Method, facts: MethodFacts, caller: Frame['caller']) {
    this.method = method;
    this.facts = facts;
    this.bytecode = (method.code as CodeAttribute).bytecode;
    this.localCount = method.word(MethodRecord.localBytes) / 4;
    this.caller = caller;
    this.depth = caller ? caller.frame.depth + 1 : 0;
  }

  /** The index in `memory.u32` of the instruction's prepared code. */
  get wordIndex(): number {
    return wordIndexOf(this.method, this.bci);
  }

  word(index: number): number {
    return this.method.memory.u32[this.wordIndex + index];
  }

  /** A word that is the record of a class or a method. */
  record(index: number): RecordAddress {
    return this.word(index) as RecordAddress;
  }

  /** The object in the root that a word names. */
  rooted(index: number): ObjectReference {
    return this.method.memory.reference(this.word(index) as Slot);
  }

  reset(slots: Slots): void {
    this.slots = slots;
    this.top = slots.length;
  }

  begin(bci: number): void {
    this.bci = bci;
    this.topBefore = this.top;
  }

  push(value: Node): void {
    this.slots[this.top++] = value;
    if (isWide(value)) this.slots[this.top++] = undefined;
  }

  pop(): Node {
    return this.slots[--this.top] ?? (this.slots[--this.top] as Node);
  }

  /** The values in the top `count` slots, deepest first. */
  popSlots(count: number): Node[] {
    this.top -= count;
    return this.slots.slice(this.top, this.top + count).filter((value) => value !== undefined);
  }

  /** The slots, without the variables that are dead at `bci`. */
  liveSlots(bci: number, top = this.top): Slots {
    const { liveness } = this.facts;
    const slots = this.slots.slice(0, top);
    for (let slot = 0; slot < this.localCount; slot++) if (!liveness.isLive(bci, slot)) slots[slot] = undefined;
    return slots;
  }

  /** From which the interpreter runs the instruction. */
  stateBefore(): FrameState {
    return new FrameState(this.method, this.bci, this.liveSlots(this.bci, this.topBefore), this.caller?.state);
  }

  /** In which the instruction has taken its operands, and waits for a callee. */
  stateDuring(): FrameState {
    return new FrameState(this.method, this.bci, this.liveSlots(this.bci), this.caller?.state);
  }
}
