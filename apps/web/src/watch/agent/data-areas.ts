import type { Inspector } from '@tazza/inspect';
import {
  type CodeView,
  type FrameView,
  type HeapGraph,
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
  /** How many to show. */
  readonly frames: number;
  readonly objects: number;
}

export interface DataAreas {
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

/** `prefersTop` selects the top frame even if it is the JDK's. */
export function viewDataAreas(
  inspector: Inspector,
  paths: readonly string[],
  focus: Focus,
  prefersTop: boolean,
): DataAreas {
  const { threads, count } = viewThreads(inspector, { frames: focus.frames, including: focus.thread });
  const own = threads.filter(({ isOfProgram }) => isOfProgram);
  const thread = shownThread(threads, focus.thread);
  const frames = thread?.frames ?? [];
  const frame =
    frames.find(({ position }) => position === focus.position) ??
    frames.find(({ method }) => prefersTop || method.holder.isOfProgram) ??
    frames.at(0);
  const code = frame && viewCode(inspector, frame.method.holder.key, frame.method.index);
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
    threads,
    threadCount: count,
    drawn,
    thread,
    frame,
    code,
    path: frame?.method.holder.isOfProgram ? findSource(paths, code?.sourcePath) : undefined,
    classes,
    heap: viewHeapGraph(inspector, ids, { isOpen: focus.isOpen, limit: focus.objects }),
  };
}
