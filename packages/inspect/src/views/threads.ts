import { externalName } from '@tazza/classfile';
import { findVirtualThreads, LockGraph } from '@tazza/runtime';
import { checkInspector } from '../checks.ts';
import type { InspectedThread, ThreadState } from '../inspected-thread.ts';
import type { Inspector } from '../inspector.ts';
import type { FrameHandler, Slot, StackFrame, Variable } from '../stack-frame.ts';
import { isLive } from './liveness.ts';
import { isOfProgram, type MethodName, nameMethod } from './names.ts';
import { type ValueView, viewValue } from './values.ts';

export interface SlotView {
  readonly index: number;
  /** A `long` or a `double` takes two. */
  readonly width: 1 | 2;
  readonly name?: string;
  /** Undefined if the code may not read it here. */
  readonly value?: ValueView;
}

/** JVMS 2.6 */
export interface FrameView {
  /** 0 at the bottom of the stack. */
  readonly position: number;
  readonly method: MethodName;
  readonly isNative: boolean;
  readonly bci: number;
  readonly line: number;
  readonly locals: readonly SlotView[];
  /** From the bottom. */
  readonly operands: readonly SlotView[];
  readonly maxStack: number;
  readonly handlers: readonly FrameHandler[];
}

export interface ThreadView {
  readonly id: number;
  readonly name: string;
  readonly state: ThreadState;
  /** False for a daemon that runs none of the program's code. */
  readonly isOfProgram: boolean;
  readonly frameCount: number;
  /** From the top. Those in the middle of a deep stack are left out. */
  readonly frames: readonly FrameView[];
  readonly monitors: readonly ValueView[];
  /** The monitor or lock that it waits on or for, and the name of the thread that has it. */
  readonly waitsFor?: { readonly lock: ValueView; readonly owner?: string };
  readonly isDeadlocked: boolean;
}

export interface ThreadLimits {
  /** Of platform threads, and of virtual ones. The oldest are taken, and those of the program put first. */
  readonly threads?: number;
  /** The id of one that is taken in any case. */
  readonly including?: number;
  /** From the top of each stack, and from its topmost frame of the program. */
  readonly frames?: number;
}

const BOTTOM_FRAMES = 2;
const ZEROS = ['0', '0.0', 'false', 'null', "'\\u0000'"];

function viewSlots(inspector: Inspector, slots: readonly Slot[], variables: readonly Variable[]): SlotView[] {
  const views: SlotView[] = [];
  for (let index = 0; index < slots.length; index += views[views.length - 1].width) {
    const slot = slots[index];
    const variable = variables.find((one) => one.slot === index);
    let value: ValueView | undefined;
    if (slot.type === 'returnAddress') value = { type: slot.type, text: String(slot.bci) };
    else if (slot.type !== 'none') value = viewValue(inspector, variable?.value ?? slot);
    views.push({ index, width: slot.type === 'J' || slot.type === 'D' ? 2 : 1, name: variable?.name, value });
  }
  return views;
}

/** Compiled code drops a variable that it will not read again, which then holds zero. */
function qualify({ vm }: Inspector, { method: { code }, bci }: StackFrame, slot: SlotView): SlotView {
  const { value, index } = slot;
  if (!vm.compiler || !code || bci < 0 || !value || value.object !== undefined || !ZEROS.includes(value.text))
    return slot;
  return isLive(code, bci, index) ? slot : { ...slot, value: { ...value, text: `${value.text}, or not kept` } };
}

function viewFrame(inspector: Inspector, frame: StackFrame, position: number): FrameView {
  const { method, isNative, bci, line } = frame;
  return {
    position,
    method: nameMethod(method),
    isNative,
    bci,
    line,
    locals: viewSlots(inspector, frame.locals(), frame.variables()).map((slot) => qualify(inspector, frame, slot)),
    operands: viewSlots(inspector, frame.operands(), []),
    maxStack: method.code?.maxStack ?? 0,
    handlers: frame.handlers().map((one) => ({ ...one, catchType: one.catchType && externalName(one.catchType) })),
  };
}

/** The threads with their stacks (JVMS 2.5.1, 2.5.2, 2.5.6), and how many there are in all. */
export function viewThreads(
  inspector: Inspector,
  { threads: most = 32, frames: top = 8, including }: ThreadLimits = {},
): { threads: ThreadView[]; count: number } {
  checkInspector(inspector);
  const { vm, ids } = inspector;
  const [platform, virtual] = [inspector.platformThreads(), findVirtualThreads(vm)];
  const locks = new LockGraph(vm, virtual);
  const deadlocked = new Set(locks.deadlocks(true).flatMap((cycle) => cycle.map(({ object }) => object)));
  const view = (thread: InspectedThread): ThreadView => {
    const frames = thread.frames();
    const own = frames.findIndex(({ method }) => isOfProgram(method.holder));
    const isShown = (depth: number): boolean =>
      depth < top || (depth >= own && depth < own + top) || depth >= frames.length - BOTTOM_FRAMES;
    const reference = (id: number): ValueView => viewValue(inspector, { type: 'L', id });
    const logical = thread.requireAlive();
    const lock = ids.idOf(locks.awaitedBy(logical));
    const owner = ids.idOf(locks.ownerOfAwaited(logical));
    return {
      id: thread.id,
      name: thread.name,
      state: thread.state,
      isOfProgram: own >= 0 || !thread.isDaemon,
      frameCount: frames.length,
      frames: frames.flatMap((frame, depth) =>
        isShown(depth) ? [viewFrame(inspector, frame, frames.length - 1 - depth)] : [],
      ),
      monitors: thread.monitors().map(reference),
      waitsFor: lock ? { lock: reference(lock), owner: owner ? inspector.thread(owner).name : undefined } : undefined,
      isDeadlocked: deadlocked.has(logical.object),
    };
  };
  // Each id costs every collection something, so the other virtual threads get none.
  const picked = including === undefined ? 0 : ids.addressOf(including);
  const threads = [
    ...platform.filter(({ id }, index) => index < most || id === including),
    ...virtual
      .filter((object, index) => index < most || object === picked)
      .map((object) => inspector.thread(ids.idOf(object))),
  ].map(view);
  return {
    threads: threads.sort((a, b) => Number(b.isOfProgram) - Number(a.isOfProgram)),
    count: platform.length + virtual.length,
  };
}
