import { offsetBy } from '@tazza/heap-gc';
import { type Method, MethodRecord, type Task } from '@tazza/loader';
import { CODE_SCALE, FrameRecord, type Runtime, SCRATCH } from '@tazza/runtime';
import type { Helper, Run } from '@tazza/semantics';
import { Type } from '@tazza/wasm';
import { IntrinsicOutcome } from './operations.ts';

interface Progress {
  done: number;
  result: number;
}

type Parts = Pick<Runtime, 'fuel' | 'memory' | 'thread'>;

type Exported = (...args: (number | bigint)[]) => number;

/**
 * Runs an intrinsic whose helper has a long run to work on. The intrinsic starts again for each piece, and so finds its
 * arrays wherever they have moved to.
 */
export class LongRuns {
  exports!: WebAssembly.Exports;
  private readonly vm: Parts;
  private readonly helpers: readonly Helper[];
  /** That of the running thread. */
  private progress: Progress | undefined;

  constructor(vm: Parts, helpers: readonly Helper[]) {
    this.vm = vm;
    this.helpers = helpers;
  }

  /** The helper's arguments are at `SCRATCH`, eight bytes each. If it is done, so is its result, and this returns true. */
  runPiece(helper: number): boolean {
    const { view } = this.vm.memory;
    const { name, params, run } = this.helpers[helper];
    const { count: at, piece, strides, result: kind } = run as Run;
    const args = params.map((type, i) =>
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
    if (outcome === IntrinsicOutcome.Failed) return stack.jump(offsetBy(stack.pcOf(stack.top), CODE_SCALE));
    const resume = memory.addressAt(stack.top, FrameRecord.resume);
    stack.pop();
    stack.sp = offsetBy(stack.sp, method.word(MethodRecord.resultBytes));
    stack.jump(resume);
  }
}
