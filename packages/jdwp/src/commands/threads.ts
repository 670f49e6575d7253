import type { InspectedThread, Inspector, StackFrame, ThreadState } from '@tazza/inspect';
import { JdwpError } from '../constants.ts';
import type { Reader } from '../reader.ts';
import type { Command, CommandContext } from './command.ts';
import { referenceIn, textIn } from './common.ts';

const GROUP = 'java/lang/ThreadGroup';

const THREAD_STATUS: Readonly<Record<ThreadState, number>> = {
  new: -1,
  terminated: 0,
  runnable: 1,
  sleeping: 2,
  blocked: 3,
  waiting: 4,
  parked: 4,
};

export function listedThreads({ inspector, target }: CommandContext): InspectedThread[] {
  return target.listsVirtualThreads ? inspector.threads() : inspector.platformThreads();
}

export function parentOf(inspector: Inspector, group: number): number {
  return referenceIn(inspector, group, GROUP, 'parent');
}

function readSuspended(input: Reader, { threads }: CommandContext): InspectedThread {
  return threads.requireSuspended(input.thread());
}

export const threadReference: Record<number, Command> = {
  1: function Name(input, out) {
    out.string(input.thread().name);
  },
  2: function Suspend(input, _, { threads }) {
    threads.suspend(input.thread());
  },
  3: function Resume(input, _, { threads }) {
    threads.resume(input.thread());
  },
  4: function Status(input, out, { threads }) {
    const thread = input.thread();
    out.int(THREAD_STATUS[thread.state]).int(Number(threads.countOf(thread) > 0));
  },
  5: function ThreadGroup(input, out) {
    out.object(input.thread().group);
  },
  6: function Frames(input, out, session) {
    const all = readSuspended(input, session).frames();
    const [first, count] = [input.int(), input.int()];
    if (first < 0 || first > all.length) throw new JdwpError('INVALID_INDEX');
    if (count < -1 || first + count > all.length) throw new JdwpError('INVALID_LENGTH');
    out.list(all.slice(first, count === -1 ? undefined : first + count), (frame) =>
      out.long(frame.depth).location(frame),
    );
  },
  7: function FrameCount(input, out, session) {
    out.int(readSuspended(input, session).frames().length);
  },
  8: function OwnedMonitors(input, out, session) {
    out.list(readSuspended(input, session).monitors(), (id) => out.taggedObject(id));
  },
  9: function CurrentContendedMonitor(input, out, session) {
    const thread = readSuspended(input, session);
    out.taggedObject(thread.isInWaitSet && !session.target.isWaitContention ? 0 : thread.blocker);
  },
  10: function Stop(input, _, session) {
    session.debugger.interventions.throwIn(input.thread(), input.object());
  },
  11: function Interrupt(input, _, session) {
    session.debugger.interventions.interrupt(input.thread());
  },
  12: function SuspendCount(input, out, { threads }) {
    out.int(threads.countOf(input.thread()));
  },
  13: function OwnedMonitorsStackDepthInfo(input, out, session) {
    out.list(readSuspended(input, session).monitorsByFrame(), ({ id, frame }) => out.taggedObject(id).int(frame));
  },
  14: function ForceEarlyReturn(input, _, session) {
    session.debugger.interventions.forceReturn(readSuspended(input, session), input.optionalValue());
  },
  15: function IsVirtual(input, out) {
    out.boolean(input.thread().isVirtual);
  },
};

export const threadGroup: Record<number, Command> = {
  1: function Name(input, out, { inspector }) {
    out.string(textIn(inspector, input.instanceOf(GROUP, 'INVALID_THREAD_GROUP'), GROUP, 'name'));
  },
  2: function Parent(input, out, { inspector }) {
    out.object(parentOf(inspector, input.instanceOf(GROUP, 'INVALID_THREAD_GROUP')));
  },
  3: function Children(input, out, { inspector }) {
    const id = input.instanceOf(GROUP, 'INVALID_THREAD_GROUP');
    const threads = inspector.platformThreads().filter(({ group }) => group === id);
    out.list(threads, (thread) => out.object(thread.id)).list(inspector.subgroupsOf(id), (group) => out.object(group));
  },
};

/** The id of a frame is its depth. */
function readFrame(input: Reader, session: CommandContext): { thread: InspectedThread; frame: StackFrame } {
  const thread = readSuspended(input, session);
  const depth = input.id();
  const frame = thread.frames().find((other) => other.depth === depth);
  if (!frame) throw new JdwpError('INVALID_FRAMEID');
  return { thread, frame };
}

export const stackFrame: Record<number, Command> = {
  1: function GetValues(input, out, session) {
    const { frame } = readFrame(input, session);
    out.list(
      input.list(() => frame.getLocal(input.int(), input.tag())),
      (value) => out.value(value),
    );
  },
  2: function SetValues(input, _, session) {
    const { frame } = readFrame(input, session);
    input.list(() => frame.setLocal(input.int(), input.value()));
  },
  3: function ThisObject(input, out, session) {
    const { frame } = readFrame(input, session);
    out.taggedObject(frame.isNative ? 0 : frame.receiver);
  },
  4: function PopFrames(input, _, session) {
    const { thread, frame } = readFrame(input, session);
    session.debugger.interventions.popFrames(thread, frame);
  },
};
