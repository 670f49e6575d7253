import { type Method, MethodRecord } from '@tazza/loader';
import { type Runtime, walkStack } from '@tazza/runtime';
import type { Constants } from './constants.ts';
import type { Pools } from './format/pools.ts';

/** Some readers know these by HotSpot's keys. */
const FRAME_TYPES = ['Interpreted', 'JIT compiled', 'Inlined', 'Native'];
const FrameType = { Interpreted: 0, Compiled: 1, Native: 3 } as const;
const MOST_FRAMES = 2048;

/** The frames to leave out: those of a class, or of its methods of one name. */
export type StackFilter = readonly { readonly className: string; readonly methodName: string | undefined }[];

export interface Capture {
  /** The frames to leave out at the top. */
  readonly skip?: number;
  readonly filter?: StackFilter;
  /** Compiled frames have just been unwound, so a method that has compiled code was most likely running that. */
  readonly wasUnwound?: boolean;
}

/** The running thread's stack as a constant. Compiled code must have called out through a frame, or have been unwound. */
export class StackTraces {
  private readonly vm: Runtime;
  private readonly pools: Pools;
  private readonly constants: Constants;
  private depth = 64;
  private epoch = -1;
  /** By a hash of 53 bits, which is taken for the stack itself. */
  private readonly keys = new Map<number, number>();

  constructor(vm: Runtime, pools: Pools, constants: Constants) {
    this.vm = vm;
    this.pools = pools;
    this.constants = constants;
  }

  setDepth(depth: number): void {
    this.depth = Math.min(Math.max(depth, 1), MOST_FRAMES);
  }

  /** 0 if there are no frames. */
  capture({ skip = 0, filter, wasUnwound }: Capture = {}): number {
    const { pools, constants, keys } = this;
    if (this.epoch !== pools.epoch) this.beginEpoch();
    const frames: { method: Method; bci: number; type: number }[] = [];
    let [low, high] = [0, 0];
    const mix = (word: number): void => {
      low = Math.imul(low ^ (low >>> 15) ^ word, 0x85ebca6b) + 1;
      high = Math.imul(high ^ (high >>> 13) ^ word, 0xc2b2ae35) + 1;
    };
    const { continuations } = this.vm;
    let truncated = false;
    walkStack(this.vm, (method, index, fp) => {
      // Beneath a virtual thread's frames lie its carrier's.
      if (continuations?.isEntry(method)) return continuations.isVirtual(fp);
      if (skip-- > 0) return false;
      if (
        filter?.some(
          (each) => each.className === method.holder.name && (each.methodName ?? method.name) === method.name,
        )
      )
        return false;
      if (frames.length === this.depth) return (truncated = true);
      const isCompiled = fp === 0 || (wasUnwound && method.word(MethodRecord.adapter) !== 0);
      const type = method.isNative ? FrameType.Native : isCompiled ? FrameType.Compiled : FrameType.Interpreted;
      const bci = method.isNative ? 0 : Math.max(index, 0);
      frames.push({ method, bci, type });
      mix(constants.classId(method.holder) * FRAME_TYPES.length + type);
      mix((method.index << 16) | bci);
      return false;
    });
    if (frames.length === 0) return 0;
    mix(Number(truncated));
    const hash = (high >>> 11) * 2 ** 32 + (low >>> 0);
    const known = keys.get(hash);
    if (known !== undefined) return known;
    const key = pools.newKey();
    keys.set(hash, key);
    return pools.add('jdk.types.StackTrace', key, () => ({
      truncated,
      frames: frames.map(({ method, bci, type }) => ({
        method: constants.method(method),
        lineNumber: method.code?.lineNumberAt(bci) ?? -1,
        bytecodeIndex: bci,
        type,
      })),
    }));
  }

  private beginEpoch(): void {
    this.epoch = this.pools.epoch;
    this.keys.clear();
    FRAME_TYPES.forEach((name, key) => this.pools.add('jdk.types.FrameType', key, () => name));
  }
}
