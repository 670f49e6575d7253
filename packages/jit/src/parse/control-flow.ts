import {
  branchTargets,
  type CodeAttribute,
  type ExceptionHandler,
  fallsThrough,
  instructionLength,
  localAccess,
  Opcode,
  s2,
} from '@tazza/classfile';
import { conditionOf } from '@tazza/semantics';

/** `if…; iconst_1; goto; iconst_0`, or the other way round: how javac turns a condition into a value. */
export const BOOLEAN_IDIOM_LENGTH = 8;

export function isBooleanIdiom(bytecode: Uint8Array, bci: number): boolean {
  if (!conditionOf(bytecode[bci]) || s2(bytecode, bci + 1) !== 7) return false;
  const [first, second] = [bytecode[bci + 3] - Opcode.iconst_0, bytecode[bci + 7] - Opcode.iconst_0];
  return (
    (first === 0 || first === 1) &&
    first + second === 1 &&
    bytecode[bci + 4] === Opcode.goto &&
    s2(bytecode, bci + 5) === 4
  );
}

export class BytecodeBlock {
  readonly start: number;
  /** The index of its last instruction. */
  last = 0;
  readonly successors: BytecodeBlock[] = [];
  readonly predecessors: BytecodeBlock[] = [];
  /** The successors that compiled code does not go to: Wasm has only loops with one entry. */
  readonly leaves: BytecodeBlock[] = [];
  /** The header of the innermost loop that holds it, leaving aside one that it heads. */
  enclosing: BytecodeBlock | undefined = undefined;
  /** For the header of a loop: the variables that the loop assigns. */
  assigned: Set<number> | undefined = undefined;
  /** In reverse postorder. */
  rank = -1;

  constructor(start: number) {
    this.start = start;
  }
}

/**
 * The blocks of a method that can be reached from `entry`, and through those handlers. From a loop header, the edges that repeat
 * an enclosing loop are left out: the interpreter takes them, and enters that loop's own code.
 */
export class ControlFlow {
  /** Each after those that lead to it, but by a back edge. The blocks of a loop are consecutive. */
  readonly order: BytecodeBlock[] = [];
  readonly handlers: readonly ExceptionHandler[];
  private readonly bytecode: Uint8Array;
  private readonly blocks = new Map<number, BytecodeBlock>();

  constructor({ bytecode }: CodeAttribute, entry: number, handlers: readonly ExceptionHandler[]) {
    this.handlers = handlers;
    for (const { handler } of handlers) this.blocks.set(handler, new BytecodeBlock(handler));
    this.bytecode = bytecode;
    this.blocks.set(0, new BytecodeBlock(0));
    for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) {
      const targets = branchTargets(bytecode, bci);
      if (targets.length > 0 && fallsThrough(bytecode[bci])) targets.push(bci + instructionLength(bytecode, bci));
      for (const target of targets) if (!this.blocks.has(target)) this.blocks.set(target, new BytecodeBlock(target));
    }
    const ranked = this.search(this.at(entry));
    for (let rank = ranked.length - 1; rank >= 0; rank--) this.findLoop(ranked[rank]);
    const place = (header: BytecodeBlock | undefined): void => {
      for (const block of ranked) {
        if (block.enclosing !== header) continue;
        this.order.push(block);
        if (block.assigned) place(block);
      }
    };
    place(undefined);
  }

  at(bci: number): BytecodeBlock {
    return this.blocks.get(bci) as BytecodeBlock;
  }

  private connect(block: BytecodeBlock, entry: number): void {
    const { bytecode } = this;
    let targets: number[] = [];
    for (let bci = block.start; targets.length === 0;) {
      block.last = bci;
      targets = isBooleanIdiom(bytecode, bci) ? [bci + BOOLEAN_IDIOM_LENGTH] : branchTargets(bytecode, bci);
      if (!fallsThrough(bytecode[bci]) || isBooleanIdiom(bytecode, bci)) break;
      bci += instructionLength(bytecode, bci);
      if (this.blocks.has(bci)) targets.push(bci);
    }
    for (const { start, end, handler } of this.handlers) {
      for (let bci = block.start; bci <= block.last; bci += instructionLength(bytecode, bci)) {
        const isCall = bytecode[bci] >= Opcode.invokevirtual && bytecode[bci] <= Opcode.invokedynamic;
        if (bci >= start && bci < end && (isCall || bytecode[bci] === Opcode.athrow)) targets.push(handler);
      }
    }
    for (const target of new Set(targets)) {
      const successor = this.at(target);
      if (target < entry && target <= block.last) {
        block.leaves.push(successor);
      } else {
        block.successors.push(successor);
        successor.predecessors.push(block);
      }
    }
  }

  /** Returns the blocks in reverse postorder. */
  private search(entry: BytecodeBlock): BytecodeBlock[] {
    const postorder: BytecodeBlock[] = [];
    const path: { block: BytecodeBlock; next: number }[] = [];
    const visit = (block: BytecodeBlock): void => {
      block.rank = 0;
      this.connect(block, entry.start);
      path.push({ block, next: 0 });
    };
    visit(entry);
    while (path.length > 0) {
      const top = path[path.length - 1];
      const successor = top.block.successors[top.next++];
      if (!successor) {
        path.pop();
        postorder.push(top.block);
      } else if (successor.rank < 0) {
        visit(successor);
      }
    }
    postorder.reverse().forEach((block, rank) => (block.rank = rank));
    return postorder;
  }

  /** Inner loops must be found first. */
  private findLoop(header: BytecodeBlock): void {
    for (const latch of header.predecessors.filter(({ rank }) => rank >= header.rank)) {
      const body = new Set([latch]);
      for (const block of body)
        if (block !== header) for (const predecessor of block.predecessors) body.add(predecessor);
      if ([...body].some(({ rank }) => rank < header.rank)) {
        latch.leaves.push(header);
        header.predecessors.splice(header.predecessors.indexOf(latch), 1);
        continue;
      }
      header.assigned ??= new Set();
      for (const block of body) {
        if (block !== header) block.enclosing ??= header;
        this.noteAssignments(block, header.assigned);
      }
    }
  }

  private noteAssignments({ start, last }: BytecodeBlock, assigned: Set<number>): void {
    for (let bci = start; bci <= last; bci += instructionLength(this.bytecode, bci)) {
      const local = localAccess(this.bytecode, bci);
      if (local && local.kind !== 'load') assigned.add(local.slot);
    }
  }
}
