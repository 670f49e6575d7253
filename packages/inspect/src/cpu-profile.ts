// The `.cpuprofile` format: the type Profiler.Profile of the Chrome DevTools Protocol.

export interface CallFrame {
  readonly functionName: string;
  readonly scriptId: string;
  readonly url: string;
  /** From 0, or -1. */
  readonly lineNumber: number;
  readonly columnNumber: number;
}

export interface ProfileNode {
  readonly id: number;
  readonly callFrame: CallFrame;
  hitCount: number;
  readonly children: number[];
}

/** Times are microseconds. */
export interface CpuProfile {
  readonly nodes: readonly ProfileNode[];
  readonly startTime: number;
  readonly endTime: number;
  readonly samples: readonly number[];
  readonly timeDeltas: readonly number[];
}

export const ROOT = 1;
const MOST_SAMPLES = 2 ** 20;

/** A frame that stands for no code, such as `(idle)`. */
export function labelFrame(functionName: string): CallFrame {
  return { functionName, scriptId: '0', url: '', lineNumber: -1, columnNumber: -1 };
}

/** A tree of calls and a line of time. Samples are evenly spaced, since DevTools goes by their number. */
export class ProfileBuilder {
  private readonly nodes: ProfileNode[] = [{ id: ROOT, callFrame: labelFrame('(root)'), hitCount: 0, children: [] }];
  private readonly childrenByFrame: Map<CallFrame, number>[] = [];
  private readonly mostSamples: number;
  private samples: number[] = [];
  private interval: number;
  private elapsed = 0;

  /** `interval` is in microseconds. It doubles whenever there are `mostSamples`, an even number. */
  constructor(interval: number, mostSamples = MOST_SAMPLES) {
    this.interval = interval;
    this.mostSamples = mostSamples;
  }

  /** The node for a call from `parent`. Frames are told apart by identity. */
  child(parent: number, callFrame: CallFrame): number {
    while (this.childrenByFrame.length <= parent) this.childrenByFrame.push(new Map());
    const known = this.childrenByFrame[parent].get(callFrame);
    if (known !== undefined) return known;
    const id = this.nodes.length + 1;
    this.nodes.push({ id, callFrame, hitCount: 0, children: [] });
    this.nodes[parent - 1].children.push(id);
    this.childrenByFrame[parent].set(callFrame, id);
    return id;
  }

  /** Gives the next stretch of time to a node. */
  spend(node: number, microseconds: number): void {
    this.elapsed += Math.max(microseconds, 0);
    while ((this.samples.length + 0.5) * this.interval < this.elapsed) {
      if (this.samples.push(node) < this.mostSamples) continue;
      this.samples = this.samples.filter((_, index) => index % 2 === 0);
      this.interval *= 2;
    }
  }

  build(): CpuProfile {
    const { samples, interval } = this;
    const nodes = this.nodes.map((node) => ({ ...node, children: [...node.children] }));
    for (const id of samples) nodes[id - 1].hitCount++;
    const timeDeltas = samples.map((_, index) => (index === 0 ? 0 : interval));
    // Some readers take a start of 0 for a missing one.
    return { nodes, startTime: 1, endTime: 1 + samples.length * interval, samples: [...samples], timeDeltas };
  }
}
