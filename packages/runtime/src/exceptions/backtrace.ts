import { ShapeKind, Shape } from '@tazza/heap-gc';
import type { JavaClass, Method } from '@tazza/loader';
import { FrameRecord } from '../frames/stack.ts';
import type { Runtime } from '../runtime.ts';

export interface BacktraceEntry {
  readonly method: Method;
  readonly bci: number;
}

export interface Backtrace {
  readonly entries: BacktraceEntry[];
  /** The frame that threw is hidden, so the first entry is not it. */
  readonly hasHiddenTop: boolean;
}

/**
 * What `Throwable.backtrace` holds: an `int[]` of a flag, then a method and an index for each frame. If it names classes
 * that could be unloaded, it is the first element of an `Object[]` that goes on with their mirrors.
 */
export class Backtraces {
  private readonly vm: Runtime;
  private readonly hidden = new WeakMap<Method, boolean>();

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  /** Records the current thread's stack, which must be at a safepoint, without the frames that build `throwable`. */
  fill(throwable: number, isInConstructor = true): void {
    const { objects, thread, options } = this.vm;
    const { stack } = thread;
    const type = objects.classOf(throwable);
    const words = [0];
    const mortal = new Set<JavaClass>();
    const limit = 1 + 2 * (options.maxStackTraceDepth || Infinity);
    let skipped: string | undefined = isInConstructor ? 'fillInStackTrace' : undefined;
    for (let frame = stack.top, { end } = stack; frame < end && words.length < limit; frame += FrameRecord.SIZE) {
      const method = stack.methodOf(frame);
      if (!method) continue;
      if (skipped !== undefined) {
        const isOwn: boolean = method.name === '<init>' || method.name === skipped;
        skipped = isOwn && type.isSubtypeOf(method.holder) ? method.name : undefined;
        if (skipped !== undefined) continue;
      }
      if (this.isHidden(method)) {
        if (words.length === 1) words[0] = 1;
        continue;
      }
      words.push(method.address, Math.max(stack.bciOf(frame), 0));
      if (!method.holder.data.isPermanent) mortal.add(method.holder);
    }
    let backtrace = objects.newArray('[I', words.length);
    objects.ints(backtrace).set(words);
    if (mortal.size > 0) {
      backtrace = objects.arrayOf('[Ljava/lang/Object;', [backtrace, ...Array.from(mortal, ({ mirror }) => mirror)]);
    }
    objects.set(throwable, 'backtrace', backtrace);
    objects.set(throwable, 'depth', words.length >>> 1);
  }

  read(backtrace: number): Backtrace {
    const { objects, area } = this.vm;
    if (backtrace === 0) return { entries: [], hasHiddenTop: false };
    const isWrapped = objects.classOf(backtrace).word(Shape.kind) === ShapeKind.ReferenceArray;
    const words = objects.ints(isWrapped ? objects.element(backtrace, 0) : backtrace);
    const entries = [];
    for (let at = 1; at < words.length; at += 2) entries.push({ method: area.methodAt(words[at]), bci: words[at + 1] });
    return { entries, hasHiddenTop: words[0] !== 0 };
  }

  private isHidden(method: Method): boolean {
    let isHidden = this.hidden.get(method);
    if (isHidden === undefined) this.hidden.set(method, (isHidden = method.isHidden));
    return isHidden;
  }
}
