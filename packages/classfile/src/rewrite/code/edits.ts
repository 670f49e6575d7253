import type { MethodInfo } from '../../members.ts';
import type { PoolWriter } from '../../writer/pool-writer.ts';
import { type CodeBody, type Fragment, writeFragment } from './fragment.ts';
import { decode, labelAt, type Operation } from './operation.ts';

export interface InstructionEdits {
  readonly before: Fragment[];
  replacement?: Fragment;
  readonly after: Fragment[];
}

/** A method's code, and what has been asked of it. */
export class CodeEdits {
  /** The method whose code is edited; undefined if `replacement` stands for it. */
  readonly original: MethodInfo | undefined;
  replacement: Fragment | undefined;
  readonly atStart: Fragment[] = [];
  readonly atEnd: Fragment[] = [];
  readonly byOffset = new Map<number, InstructionEdits>();
  maxLocals: number;
  isChanged = false;
  /** Whether the original's frames may say what two classes merge to. */
  keepsFrames = true;
  private readonly pool: PoolWriter;
  private decoded: readonly Operation[] | undefined;

  constructor(pool: PoolWriter, maxLocals: number, original?: MethodInfo) {
    this.pool = pool;
    this.maxLocals = maxLocals;
    this.original = original;
  }

  /** The original's instructions. */
  get operations(): readonly Operation[] {
    const bytecode = this.original?.code?.bytecode;
    return (this.decoded ??= bytecode ? decode(bytecode, (_, targets) => targets.map(labelAt)) : []);
  }

  at(bci: number): InstructionEdits {
    const edits = this.byOffset.get(bci) ?? { before: [], after: [] };
    this.byOffset.set(bci, edits);
    return edits;
  }

  /** Runs `body`. The caller says where its code goes. */
  write(body: CodeBody): Fragment {
    const fragment = writeFragment(this.pool, body);
    this.maxLocals = Math.max(this.maxLocals, fragment.maxLocals);
    this.isChanged = true;
    return fragment;
  }
}
