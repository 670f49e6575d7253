import type { Method } from '@tazza/loader';
import {
  Globals,
  type HeapAccess,
  type JavaThread,
  MOST_OVERDRAWN,
  type Runtime,
  type SliceObserver,
  type ThreadAccess,
} from '@tazza/runtime';
import { check, checkRuntime } from './checks.ts';
import { type CallFrame, type CpuProfile, labelFrame, ProfileBuilder, ROOT } from './cpu-profile.ts';

/** What a tick takes from the running thread's fuel. */
const TICK = 2 * MOST_OVERDRAWN;
/** Of a deeper stack, a sample keeps this many frames from the top. */
const MOST_FRAMES = 1024;

/** What {@link tick} needs. It can be sent to a worker, as long as the VM's memory is shared. */
export interface Ticker {
  readonly fuel: Int32Array;
  readonly amount: number;
  readonly milliseconds: number;
}

/**
 * Runs on another thread, for ever. At each interval it takes the running thread's fuel away, which stops that thread at
 * its next call or loop. It refers to nothing outside itself, so that its source can be given to a worker.
 */
export function tick({ fuel, amount, milliseconds }: Ticker): void {
  const never = new Int32Array(new SharedArrayBuffer(4));
  for (;;) {
    Atomics.wait(never, 0, 0, milliseconds);
    // Java code updates the word without a lock, and may write over the change. So it is watched for a moment.
    for (let looks = 0; looks < 500; looks++) {
      const left = Atomics.load(fuel, 0);
      if (left > -amount / 2) Atomics.compareExchange(fuel, 0, left, left - amount);
    }
  }
}

type Parts = HeapAccess & ThreadAccess & Pick<Runtime, 'collector' | 'compiler' | 'findMethod'>;

/** Samples the stack of whichever Java thread is running, at each {@link tick}. */
export class Profiler implements SliceObserver {
  readonly ticker: Ticker;
  private readonly vm: Parts;
  private readonly builder: ProfileBuilder;
  private readonly frames = new WeakMap<Method, CallFrame>();
  private readonly labels = new Map<string, CallFrame>();
  private readonly scripts = new Map<string, string>();
  /** The milliseconds since the last sample that went to each use. */
  private spent = { java: 0, idle: 0, collector: 0, compiler: 0 };
  private last: { now: number; collector: number; compiler: number };
  private lastSample = -Infinity;
  private lastNode: number;

  /** `interval` is in microseconds. */
  constructor(vm: Parts, interval: number) {
    checkRuntime(vm);
    check(Number.isFinite(interval) && interval > 0, 'interval', 'a positive number of microseconds');
    this.vm = vm;
    this.builder = new ProfileBuilder(interval);
    const fuel = vm.memory.i32.subarray(Globals.fuel >>> 2, (Globals.fuel >>> 2) + 1);
    this.ticker = { fuel, amount: TICK, milliseconds: interval / 1000 };
    this.last = this.readClocks();
    this.lastNode = this.builder.child(ROOT, this.label('(program)'));
    vm.scheduler.observers.push(this);
    vm.scheduler.sample = (framesNotBegun = 0) => {
      if (fuel[0] <= -TICK / 2) this.sample(vm.thread, framesNotBegun);
    };
  }

  sliceStarted(): void {
    this.account('idle');
  }

  sliceEnded(): void {
    this.account('java');
  }

  /** All that has been sampled so far. */
  profile(): CpuProfile {
    this.account(this.vm.scheduler.isInSlice ? 'java' : 'idle');
    this.flush(this.lastNode);
    return this.builder.build();
  }

  private sample(thread: JavaThread, framesNotBegun: number): void {
    const now = performance.now();
    // The ticker may take the fuel again while it watches.
    if (now - this.lastSample > this.ticker.milliseconds / 4) {
      this.account('java');
      this.flush((this.lastNode = this.nodeOfStack(thread, framesNotBegun)));
      this.lastSample = now;
    }
    Atomics.add(this.ticker.fuel, 0, TICK);
  }

  private nodeOfStack({ object }: JavaThread, framesNotBegun: number): number {
    const { vm, builder } = this;
    const stack: CallFrame[] = [];
    const isCut = vm.findMethod(
      (method, depth) =>
        depth >= framesNotBegun && !method.isHidden && stack.push(this.frameOf(method)) === MOST_FRAMES,
    );
    if (isCut) stack.push(this.label('(outer frames)'));
    const name = object === 0 ? undefined : vm.strings.readOptional(vm.objects.getReference(object, 'name'));
    stack.push(this.label(name ? `(thread ${name})` : '(unnamed threads)'));
    return stack.reduceRight((parent, frame) => builder.child(parent, frame), ROOT);
  }

  /** Books the time since the last call: what the collector and the compiler did not take goes to `use`. */
  private account(use: 'java' | 'idle'): void {
    const { last, spent } = this;
    const next = (this.last = this.readClocks());
    const [collector, compiler] = [next.collector - last.collector, next.compiler - last.compiler];
    spent.collector += collector;
    spent.compiler += compiler;
    spent[use] += next.now - last.now - collector - compiler;
  }

  private flush(node: number): void {
    const { builder, spent } = this;
    const spend = (label: string, time: number): void => {
      if (time > 0) builder.spend(builder.child(ROOT, this.label(label)), time * 1000);
    };
    spend('(idle)', spent.idle);
    spend('(garbage collector)', spent.collector);
    spend('(compiler)', spent.compiler);
    builder.spend(node, spent.java * 1000);
    this.spent = { java: 0, idle: 0, collector: 0, compiler: 0 };
  }

  private readClocks(): Profiler['last'] {
    const { collector, compiler } = this.vm;
    const { full, partial } = collector.pauses;
    return { now: performance.now(), collector: full.time + partial.time, compiler: compiler?.totals.time ?? 0 };
  }

  private label(text: string): CallFrame {
    let frame = this.labels.get(text);
    if (!frame) this.labels.set(text, (frame = labelFrame(text)));
    return frame;
  }

  private frameOf(method: Method): CallFrame {
    let frame = this.frames.get(method);
    if (frame) return frame;
    const { holder, name, code } = method;
    const { sourceFile } = holder.file;
    const url = sourceFile ? holder.name.slice(0, holder.name.lastIndexOf('/') + 1) + sourceFile : '';
    if (!this.scripts.has(url)) this.scripts.set(url, String(this.scripts.size + 1));
    const lineNumber = Math.max((code?.lineNumberAt(0) ?? 0) - 1, -1);
    frame = {
      functionName: `${holder.externalName}.${name}`,
      scriptId: this.scripts.get(url) as string,
      url,
      lineNumber,
      columnNumber: lineNumber < 0 ? -1 : 0,
    };
    this.frames.set(method, frame);
    return frame;
  }
}
