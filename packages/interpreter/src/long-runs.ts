import { type Method, MethodRecord, type Task } from '@tazza/loader';
import { CODE_SCALE, FrameRecord, type Runtime, SCRATCH } from '@tazza/runtime';
import { Type } from '@tazza/wasm';
import { IntrinsicOutcome } from './operations.ts';
import { HELPER_FUNCTIONS, type Run, type RunName, RUNS } from '@tazza/semantics';

interface Progress {
  done: number;
  result: number;
}

type Exported = (...args: (number | bigint)[]) => number;

const NAMES = Object.keys(RUNS) as RunName[];

/**
 * Runs an intrinsic whose helper has a long run to work on. The intrinsic starts again for each piece, and so finds its
 * arrays wherever they have moved to.
 */
export class LongRuns {
  exports!: WebAssembly.Exports;
  private readonly vm: Runtime;
  /** That of the running thread. */
  private progress: Progress | undefined;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  /** The helper's arguments are at `SCRATCH`, eight bytes each. If it is done, so is its result, and this returns true. */
  runPiece(helper: number): boolean {
    const { view } = this.vm.memory;
    const name = NAMES[helper];
    const { count: at, piece, strides, result: kind }: Run = RUNS[name];
    const args = HELPER_FUNCTIONS[name].params.map((type, i) =>
      type === Type.I64 ? view.getBigInt64(SCRATCH + 8 * i, true) : view.getUint32(SCRATCH + 8 * i, true),
    );
    const words = args as number[];
    const progress = (this.progress ??= { done: 0, result: words[at + 1] });
    const left = words[at] - progress.done;
    const count = (words[at] = Math.min(left, piece));
    strides(words).forEach((stride, i) => (words[i] += stride * progress.done));
    if (kind === 'carried') words[at + 1] = progress.result;
    const result = (this.exports[name] as Exported)(...args);
    progress.result = kind === 'index' ? progress.done + result : result;
    progress.done += count;
    if (count < left && (kind === 'index' ? result === count : kind !== 'success' || result !== 0)) return false;
    view.setInt32(SCRATCH, progress.result, true);
    this.progress = undefined;
    return true;
  }

  /** Goes on with the intrinsic of the top frame, whose first piece has been done. */
  *finish(method: Method, intrinsic: number): Task {
    const { thread, fuel, memory } = this.vm;
    const { stack } = thread;
    let outcome: number;
    do {
      const { progress } = this;
      this.progress = undefined;
      yield* fuel.pause();
      this.progress = progress;
      outcome = (this.exports.runIntrinsic as Exported)(intrinsic, stack.fpOf(stack.top));
    } while (outcome === IntrinsicOutcome.Unfinished);
    this.progress = undefined;
    if (outcome === IntrinsicOutcome.Failed) return stack.jump(stack.pcOf(stack.top) + CODE_SCALE);
    const resume = memory.u32[(stack.top + FrameRecord.resume) >>> 2];
    stack.pop();
    stack.sp += method.word(MethodRecord.resultBytes);
    stack.jump(resume);
  }
}
