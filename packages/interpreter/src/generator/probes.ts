// What the interpreter does besides, once a debugger has attached.
import { MethodRecord } from '@tazza/loader';
import { FrameRecord, StackRecord, ThreadRecord, TRACES_CALLS } from '@tazza/runtime';
import { global } from '@tazza/semantics';
import {
  add,
  and,
  Code,
  eq,
  eqz,
  type Expr,
  geU,
  ifElse,
  load,
  type Local,
  ltU,
  ne,
  Op,
  op,
  or,
  seq,
  set,
  store,
  sub,
  Type,
  when,
} from '@tazza/wasm';
import { Operation } from '../operations.ts';

/** In the saved pc of a frame: the instruction has had its chance to be reported. Any jump clears it. */
export const REPORTED = 1;

/** The values of {@link Probes.watch}. */
const Watch = { None: 0, Frame: 1, FrameButNotYet: 2 } as const;

const traced = load(global('thread'), ThreadRecord.tracedBytes);
const tracesCalls = and(traced, TRACES_CALLS);

/** Whether the debugger follows every instruction of the frame with that record. */
function isTraced(frame: Expr): Expr {
  return geU(traced, sub(load(global('thread'), StackRecord.end), frame));
}

/** Whether a frame with that record must not be compiled. */
export function isInterpretedOnly(frame: Expr): Expr {
  return or(tracesCalls, isTraced(frame));
}

/** Tests are made once for each frame, so that an instruction of any other frame costs one branch. */
export class Probes {
  /** Whether any instruction of the top frame may have to be reported. */
  readonly watch: Local;
  private readonly frame: Local;
  private readonly pc: Local;
  private readonly word: Local;
  private readonly method: Expr;
  private readonly table: Expr;

  constructor(code: Code, { frame, pc, word }: { frame: Local; pc: Local; word: Local }) {
    this.watch = code.local(Type.I32);
    this.frame = frame;
    this.pc = pc;
    this.word = word;
    this.method = load(frame, FrameRecord.method);
    this.table = load(this.method, MethodRecord.probes);
  }

  /** The top frame has changed. */
  get enterFrame(): Expr {
    return set(this.watch, ne(or(this.table, isInterpretedOnly(this.frame)), Watch.None));
  }

  /** A slow path may have left the instruction to be tried again, or have given a `word` that is a part of it. */
  get afterSlowPath(): Expr {
    const isOld = or(this.word, and(load(this.frame, FrameRecord.pc), REPORTED));
    return when(this.watch, when(isOld, set(this.watch, Watch.FrameButNotYet)));
  }

  /** The pc has gone back, perhaps to index 0, where the debugger would otherwise see a call. */
  get afterBackEdge(): Expr {
    const hasLooped = and(tracesCalls, eqz(this.offset));
    return when(this.watch, when(hasLooped, store(global('thread'), ThreadRecord.hasLooped, 1)));
  }

  /** Runs `report` if the debugger wants to hear of the instruction. It may also do so at a stub or in a prologue. */
  check(report: Expr): Expr {
    const { watch, table, word, offset, pc } = this;
    const hasProbe = ifElse(table, load(add(table, op(Op.I32ShrS, offset, 2)), 0, Op.I32Load8U), 0, Type.I32);
    const isReturn = ltU(sub(and(word, 0xff), Operation.return), Operation.returnSlowly - Operation.return + 1);
    const isWanted = or(or(hasProbe, isTraced(this.frame)), and(tracesCalls, or(eqz(offset), isReturn)));
    return when(
      watch,
      ifElse(eq(watch, Watch.Frame), when(isWanted, seq(set(pc, or(pc, REPORTED)), report)), set(watch, Watch.Frame)),
    );
  }

  private get offset(): Expr {
    return sub(this.pc, load(this.method, MethodRecord.code));
  }
}
