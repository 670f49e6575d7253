import { langError, type Method, type Task } from '@tazza/loader';
import { type Frame, type Handle, type NativeTable, type Runtime, SAFEPOINT } from '@tazza/runtime';
import { bindMethod, MemberFlag } from './invoke/method-handle-natives.ts';
import { fillStackTraceElement } from './stack-trace-element.ts';
import { instanceWith } from '../../support/types.ts';
import { Release } from '../../support/release.ts';

const Mode = { ClassOnly: 0x2, CallerClass: 0x4, ShowHidden: 0x20, LiveFrames: 0x100 } as const;
const WALKER = 'java/lang/StackStreamFactory$AbstractStackWalker';
const CONTINUATION = 'Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;';

/** The walks in progress, by the anchor that the library knows each by. */
class Walks {
  readonly cursors = new Map<bigint, Iterator<Frame>>();
  lastAnchor = 0n;
}

function belongsToWalker({ holder }: Method): boolean {
  return holder.name === 'java/lang/StackWalker' || holder.name === WALKER || holder.superclass?.name === WALKER;
}

function* framesToShow(frames: Iterable<Frame>, mode: number, skip: number): Generator<Frame> {
  const showsHidden = (mode & (Mode.ShowHidden | Mode.CallerClass)) === Mode.ShowHidden;
  let position = 0;
  for (const frame of frames) {
    if (position === 0 && belongsToWalker(frame.method)) continue;
    if (position++ >= skip && (showsHidden || !frame.method.isHidden)) yield frame;
  }
}

function describeFrame(vm: Runtime, frames: number, index: number, mode: number, { method, bci }: Frame): void {
  const { objects } = vm;
  const { mirror } = method.holder;
  const info = objects.element(frames, index);
  if (vm.provided(Release).hasClassFrames) {
    const traits =
      (method.isCallerSensitive ? MemberFlag.CallerSensitive : 0) | (method.isHidden ? MemberFlag.Hidden : 0);
    objects.set(info, 'flags', objects.get(info, 'flags') | method.accessFlags | traits);
    const type = vm.classes.boot('java/lang/invoke/ResolvedMethodName');
    const member =
      mode & Mode.ClassOnly ? mirror : instanceWith(vm, type, { vmholder: mirror, vmTarget: method.address });
    objects.set(info, 'classOrMemberName', member);
  } else if (mode & Mode.ClassOnly) {
    objects.setElement(frames, index, mirror);
  } else {
    bindMethod(vm, objects.get(info, 'memberName'), method);
  }
  if ((mode & Mode.ClassOnly) === 0) objects.set(info, 'bci', Math.max(bci, 0));
}

/** Fills `frames` from `start` up to `end`, and returns where it stopped. */
function fillBatch(vm: Runtime, anchor: bigint, mode: number, frames: number, start: number, end: number): number {
  const cursor = vm.state(Walks).cursors.get(anchor);
  if (!cursor) throw langError('InternalError', 'doStackWalk: corrupted buffers');
  let index = start;
  for (let next; index < end && !(next = cursor.next()).done; index++) {
    const { method } = next.value;
    if (mode & Mode.CallerClass && index === start && method.isCallerSensitive) {
      const message = `StackWalker::getCallerClass called from @CallerSensitive '${method}' method`;
      throw langError('UnsupportedOperationException', message);
    }
    describeFrame(vm, frames, index, mode, next.value);
  }
  return index;
}

/** The frames below this one stay interpreted, and in place, while the library consumes them. */
function* walk(
  vm: Runtime,
  walker: Handle,
  mode: number,
  skip: number,
  frames: Handle,
  start: number,
  end: number,
): Task<number> {
  if (mode & Mode.LiveFrames) throw langError('UnsupportedOperationException', 'LiveStackFrame is not implemented');
  yield SAFEPOINT;
  const walks = vm.state(Walks);
  const anchor = ++walks.lastAnchor;
  walks.cursors.set(anchor, framesToShow(vm.thread.stack.frames(), mode, skip));
  try {
    const stop = fillBatch(vm, anchor, mode, frames.object, start, end);
    return yield* vm.call(vm.method(WALKER, 'doStackWalk'), walker.object, anchor, skip, stop - start, start, stop);
  } finally {
    walks.cursors.delete(anchor);
  }
}

function methodOf(vm: Runtime, info: number): Method {
  const member = vm.objects.get(info, vm.provided(Release).hasClassFrames ? 'classOrMemberName' : 'memberName');
  return vm.area.methodAt(vm.objects.get(member, 'vmTarget'));
}

export const stackWalkerNatives: NativeTable = {
  'java/lang/StackStreamFactory': { checkStackWalkModes: () => true },

  // Where the mode is an int, `size` is that of the buffer and the result a count. Before, they were a count and an index.
  [WALKER]: {
    [`callStackWalk(II${CONTINUATION}II[Ljava/lang/Object;)Ljava/lang/Object;`](vm, ...args: number[]): Task<number> {
      const [self, mode, skip, , , size, start, frames] = args;
      return walk(vm, vm.handle(self), mode, skip, vm.handle(frames), start, size);
    },
    callStackWalk(vm, self: number, mode: bigint, skip: number, ...rest: number[]): Task<number> {
      const [count, start, frames] = rest.slice(-3);
      return walk(vm, vm.handle(self), Number(mode), skip, vm.handle(frames), start, start + count);
    },
    'fetchStackFrames(IJIII[Ljava/lang/Object;)I'(
      vm,
      _self: number,
      mode: number,
      anchor: bigint,
      ...rest: number[]
    ): number {
      const [, size, start, frames] = rest;
      return fillBatch(vm, anchor, mode, frames, start, size) - start;
    },
    fetchStackFrames(vm, _self: number, mode: bigint, anchor: bigint, ...rest: number[]): number {
      const [count, start, frames] = rest;
      return fillBatch(vm, anchor, Number(mode), frames, start, start + count);
    },
  },

  'java/lang/StackFrameInfo': {
    expandStackFrameInfo(vm, self: number): void {
      const { name, descriptor } = methodOf(vm, self);
      vm.objects.set(self, 'name', vm.strings.intern(name));
      if (vm.objects.get(self, 'type') === 0) vm.objects.set(self, 'type', vm.strings.create(descriptor));
    },
  },

  'java/lang/StackTraceElement': {
    initStackTraceElement: (vm, element: number, info: number) =>
      fillStackTraceElement(vm, element, methodOf(vm, info), vm.objects.get(info, 'bci')),
  },
};
