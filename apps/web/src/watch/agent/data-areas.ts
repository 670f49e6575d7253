import type { Inspector } from '@tazza/inspect';
import {
  type CodeView,
  type FrameView,
  type HeapGraph,
  type ObjectOptions,
  type ThreadView,
  type ValueView,
  viewCode,
  viewHeapGraph,
  viewStatics,
  viewThreads,
} from '@tazza/inspect/views';
import { findSource } from './sources.ts';

/** What the user has picked. */
export interface Focus {
  readonly thread?: number;
  /** From the bottom of that thread's stack. */
  readonly position?: number;
  readonly isOpen: ReadonlyMap<number, boolean>;
  readonly shown: ReadonlyMap<number, ObjectOptions>;
  /** How many to show. */
  readonly frames: number;
  readonly objects: number;
}

/** Where a thread stands. */
export interface Place {
  readonly thread: ThreadView;
  readonly frame: FrameView;
  readonly code: CodeView | undefined;
}

export interface DataAreas {
  /** Where the program has paused, whatever has been picked since. */
  readonly stop: Place | undefined;
  readonly threads: readonly ThreadView[];
  readonly threadCount: number;
  /** Those whose stacks are drawn. */
  readonly drawn: readonly ThreadView[];
  readonly thread: ThreadView | undefined;
  readonly frame: FrameView | undefined;
  readonly code: CodeView | undefined;
  /** The project's file that holds the frame's source. */
  readonly path: string | undefined;
  readonly classes: ReturnType<typeof viewStatics>;
  readonly heap: HeapGraph;
}

const DRAWN_THREADS = 4;

/** Whether a frame is drawn with its contents. */
export function isUnfolded(frame: FrameView, selected: FrameView | undefined): boolean {
  return frame === selected || frame.method.holder.isOfProgram;
}

export function shownThread(threads: readonly ThreadView[], picked: number | undefined): ThreadView | undefined {
  return (
    threads.find(({ id }) => id === picked) ??
    threads.find(({ isDeadlocked }) => isDeadlocked) ??
    threads.find(({ isOfProgram }) => isOfProgram)
  );
}

/** The frame at `position`, or else the topmost of the program. `prefersTop` takes the top one even if it is the JDK's. */
function placeIn(
  inspector: Inspector,
  thread: ThreadView | undefined,
  prefersTop: boolean,
  position?: number,
): Place | undefined {
  const frames = thread?.frames ?? [];
  const frame =
    frames.find((one) => one.position === position) ??
    frames.find(({ method }) => prefersTop || method.holder.isOfProgram) ??
    frames.at(0);
  return thread && frame && { thread, frame, code: viewCode(inspector, frame.method.holder.key, frame.method.index) };
}

export function viewDataAreas(
  inspector: Inspector,
  paths: readonly string[],
  focus: Focus,
  paused: { thread: number | undefined; hasStepped: boolean } | undefined,
): DataAreas {
  const picked = focus.thread ?? paused?.thread;
  const view = (including: number | undefined): ReturnType<typeof viewThreads> =>
    viewThreads(inspector, { frames: focus.frames, including });
  const { threads, count } = view(picked);
  const own = threads.filter(({ isOfProgram }) => isOfProgram);
  const thread = shownThread(threads, picked);
  const isStopped = picked === paused?.thread;
  const { frame, code } = placeIn(inspector, thread, isStopped && !!paused?.hasStepped, focus.position) ?? {};
  const stop =
    paused &&
    placeIn(inspector, isStopped ? thread : shownThread(view(paused.thread).threads, paused.thread), paused.hasStepped);
  const others = own.filter((other) => other !== thread).slice(0, DRAWN_THREADS - 1);
  const drawn = thread ? [thread, ...others] : [];
  const classes = viewStatics(inspector);
  const roots: (ValueView | undefined)[] = [
    ...drawn.flatMap((one) => [
      ...one.frames
        .filter((other) => isUnfolded(other, frame))
        .flatMap(({ locals, operands }) => [...locals, ...operands.toReversed()].map(({ value }) => value)),
      ...one.monitors,
      one.waitsFor?.lock,
    ]),
    ...classes.flatMap(({ statics }) => statics.map(({ value }) => value)),
  ];
  const ids = roots.flatMap((value) => value?.object ?? []);
  return {
    stop,
    threads,
    threadCount: count,
    drawn,
    thread,
    frame,
    code,
    path: frame?.method.holder.isOfProgram ? findSource(paths, code?.sourcePath) : undefined,
    classes,
    heap: viewHeapGraph(inspector, ids, { isOpen: focus.isOpen, shown: focus.shown, limit: focus.objects }),
  };
}
