// Data-flow analysis of a method, for `max_stack` and for the frame at each place that control jumps to.

import type { ExceptionHandler } from '../../code-attribute.ts';
import { branchTargets, fallsThrough, instructionLength, localAccess } from '../../instructions.ts';
import { Opcode } from '../../opcode.ts';
import { isSubroutineCall } from '../code/operation.ts';
import { RewriteError } from '../errors.ts';
import { RunningFrame, type TypedCode } from './frame-effects.ts';
import type { TypeMerger } from './type-merger.ts';
import { type Frame, NULL, TOP, type Type } from './types.ts';

/** Code in which every instruction is reachable, and none runs past the end. */
export interface AnalyzedCode extends TypedCode {
  handlers: readonly ExceptionHandler[];
  /** The slots at the start. */
  locals: Type[];
  /** What a compiler or an edit said of the types, by offset. The analysis strikes out what proves wrong. */
  declared: ReadonlyMap<number, Frame>;
}

export interface Analysis {
  maxStack: number;
  /** In the order of their offsets. */
  frames: Map<number, Frame>;
}

/** Without a `merger`, it finds only `maxStack`. */
export function analyze(code: AnalyzedCode, merger?: TypeMerger): Analysis {
  return new Analyzer(code, merger).run();
}

class Analyzer {
  private readonly code: AnalyzedCode;
  private readonly merger: TypeMerger | undefined;
  private readonly targets = new Set<number>();
  private readonly frames = new Map<number, Frame>();
  private readonly pending = new Set<number>();
  private maxStack = 0;

  constructor(code: AnalyzedCode, merger: TypeMerger | undefined) {
    const { bytecode, handlers } = code;
    this.code = code;
    this.merger = merger;
    for (const { handler } of handlers) this.targets.add(handler);
    for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) {
      for (const target of branchTargets(bytecode, bci)) this.targets.add(target);
    }
  }

  run(): Analysis {
    const { pending, frames } = this;
    this.flowTo(0, this.code.locals, []);
    while (pending.size > 0) {
      for (const start of [...pending].sort((a, b) => a - b)) {
        pending.delete(start);
        this.runFrom(start);
      }
    }
    const offsets = this.merger ? [...this.targets].sort((a, b) => a - b) : [];
    return { maxStack: this.maxStack, frames: new Map(offsets.map((bci) => [bci, frames.get(bci) as Frame])) };
  }

  private runFrom(start: number): void {
    const { bytecode } = this.code;
    const frame = new RunningFrame(this.code, this.frames.get(start) as Frame);
    for (let bci = start, storesSeen = -1; ;) {
      const opcode = opcodeAt(bytecode, bci);
      const next = bci + instructionLength(bytecode, bci);
      this.flowToHandlers(bci, frame.locals, storesSeen !== frame.stores);
      storesSeen = frame.stores;
      if (this.merger) checkLoad(bytecode, bci, frame);
      frame.execute(bci);
      this.maxStack = Math.max(this.maxStack, frame.stack.length);
      // HotSpot checks the handlers of a constructor's call against the frames on both sides of it.
      if (opcode === Opcode.invokespecial && storesSeen !== frame.stores) this.flowToHandlers(bci, frame.locals, true);
      for (const target of branchTargets(bytecode, bci)) this.flowTo(target, frame.locals, frame.stack);
      if (isSubroutineCall(opcode)) return this.flowTo(next, frame.locals, frame.stack.slice(0, -1));
      if (!fallsThrough(opcode)) return;
      if (this.targets.has(next)) return this.flowTo(next, frame.locals, frame.stack);
      bci = next;
    }
  }

  private flowToHandlers(bci: number, locals: readonly Type[], haveChanged: boolean): void {
    for (const { start, end, handler, catchType } of this.code.handlers) {
      if (bci < start || bci >= end || (bci > start && !haveChanged)) continue;
      this.flowTo(handler, locals, [catchType ? this.code.pool.className(catchType) : 'java/lang/Throwable']);
    }
  }

  private flowTo(bci: number, locals: readonly Type[], stack: readonly Type[]): void {
    const frame = this.frames.get(bci);
    if (!frame) {
      this.frames.set(bci, { locals: [...locals], stack: [...stack] });
      this.maxStack = Math.max(this.maxStack, stack.length);
      this.pending.add(bci);
    } else if (frame.stack.length !== stack.length) {
      const depths = `${frame.stack.length} slots on one path and ${stack.length} on another`;
      throw new RewriteError(`at ${bci} the operand stack has ${depths}`);
    } else if (this.merger) {
      const declared = this.code.declared.get(bci);
      const declaredStack = declared?.stack.length === stack.length ? declared.stack : [];
      this.mergeSlots(bci, frame.locals, locals, declared?.locals ?? [], (slot) => this.isLive(slot, bci));
      this.mergeSlots(bci, frame.stack, stack, declaredStack, () => true);
    }
  }

  private mergeSlots(
    bci: number,
    slots: Type[],
    incoming: readonly Type[],
    declared: Type[],
    isNeeded: (slot: number) => boolean,
  ): void {
    const merger = this.merger as TypeMerger;
    for (let slot = 0; slot < slots.length; slot++) {
      const [current, other, hint] = [slots[slot], incoming[slot] ?? TOP, declared[slot]];
      if (current === other || current === TOP || (other === NULL && typeof current === 'string')) continue;
      if (typeof other !== 'string' || typeof current !== 'string') {
        slots[slot] = current === NULL && typeof other === 'string' ? other : TOP;
      } else if (typeof hint === 'string' && merger.accepts(hint, current, other)) {
        slots[slot] = hint;
      } else {
        if (hint !== undefined) declared[slot] = TOP;
        // A type for a dead variable would make the verifier load classes that the program may not have.
        slots[slot] = isNeeded(slot) ? merger.merge(current, other) : TOP;
      }
      if (slots[slot] !== current) this.pending.add(bci);
    }
  }

  /** Whether some path from `from` reads the local before it writes it. */
  private isLive(slot: number, from: number): boolean {
    const { bytecode, handlers } = this.code;
    const reached = new Set([from]);
    for (const bci of reached) {
      for (const { start, end, handler } of handlers) if (start <= bci && bci < end) reached.add(handler);
      const access = localAccess(bytecode, bci);
      if (access?.slot === slot) {
        if (access.kind === 'store') continue;
        return true;
      }
      for (const target of branchTargets(bytecode, bci)) reached.add(target);
      if (fallsThrough(opcodeAt(bytecode, bci))) reached.add(bci + instructionLength(bytecode, bci));
    }
    return false;
  }
}

function opcodeAt(bytecode: Uint8Array, bci: number): number {
  return bytecode[bytecode[bci] === Opcode.wide ? bci + 1 : bci];
}

function checkLoad(bytecode: Uint8Array, bci: number, { locals }: Frame): void {
  const access = localAccess(bytecode, bci);
  if (!access || access.kind === 'store' || (locals[access.slot] ?? TOP) !== TOP) return;
  throw new RewriteError(
    `local ${access.slot} is read at ${bci}, where not every path has given it a value of one type`,
  );
}
