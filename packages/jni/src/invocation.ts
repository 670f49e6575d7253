// The functions of `JavaVM`, and the threads that C starts (JNI Specification, chapter 5).
import type { Task } from '@tazza/loader';
import { textAt, Words } from './env/arguments.ts';
import type { Environment } from './env/environment.ts';
import { type JniFunction, type JniFunctions, Status, STATUS } from './env/functions.ts';
import type { Lane } from './machine/lane.ts';
import { CONTROL, Control, Event } from './machine/layout.ts';
import { CLOSED_STUB, Misuse } from './misuse.ts';
import type { Session } from './session.ts';

export const RESERVED_INVOKE_SLOTS = 3;
export const INVOKE_INTERFACE = [
  'DestroyJavaVM',
  'AttachCurrentThread',
  'DetachCurrentThread',
  'GetEnv',
  'AttachCurrentThreadAsDaemon',
];

/** A `JavaVMAttachArgs`. */
const AttachArgs = { version: 0, name: 8, group: 16 } as const;

function giveEnv(env: Environment, args: Words): void {
  env.memory.setPointer(args.pointer(), env.address);
}

/** There is no JVMTI, whose versions this function also takes. */
function getEnv({ memory, versions }: Session, env: Environment | undefined, args: Words): number {
  const result = args.pointer();
  const status = !env ? Status.EDETACHED : versions.includes(args.int()) ? Status.OK : Status.EVERSION;
  memory.setPointer(result, env && status === Status.OK ? env.address : 0);
  return status;
}

function detach(env: Environment): number {
  if (env.call) return Status.ERR;
  env.isDetaching = true;
  return Status.OK;
}

/** `JNI_GetCreatedJavaVMs` */
function listVms({ memory }: Session, args: Words): number {
  const [buffer, length, count] = [args.pointer(), args.int(), args.pointer()];
  if (length > 0) memory.setPointer(buffer, CONTROL + Control.javaVm);
  if (count !== 0) memory.setInt32(count, 1);
  return Status.OK;
}

/** Those that any thread may call. `args` stands at the first argument. */
const FOR_ANY_THREAD: Readonly<Record<string, (session: Session, args: Words) => number>> = {
  // The launcher or the embedding program owns the VM.
  DestroyJavaVM: () => Status.ERR,
  JNI_CreateJavaVM: () => Status.EEXIST,
  JNI_GetCreatedJavaVMs: listVms,
  JVM_IsStaticallyLinked: () => 0,
};

export const INVOCATION_FUNCTIONS: JniFunctions = {
  AttachCurrentThread: [STATUS, giveEnv],
  AttachCurrentThreadAsDaemon: [STATUS, giveEnv],
  DetachCurrentThread: [STATUS, detach],
  GetEnv: [STATUS, (env, args) => getEnv(env.session, env, args)],
  ...Object.fromEntries(
    Object.entries(FOR_ANY_THREAD).map(([name, body]): [string, JniFunction] => [
      name,
      [STATUS, ({ session, memory }, { frame }) => body(session, new Words(memory, frame))],
    ]),
  ),
};

/** Lets a thread that Java does not know go on, and serves it for as long as it asks again at once. */
function release(session: Session, lane: Lane, status: number): void {
  lane.answer('I', status);
  if (session.machine.resume(lane) || !lane.unwatch()) queueMicrotask(() => meetStranger(session, lane));
}

/** The life of an attached thread. It starts by serving the request that it was attached for. */
function* liveAttached(session: Session, lane: Lane, settings: number, isDaemon: boolean): Task {
  const { vm, memory, references, machine } = session;
  const hasSettings = settings !== 0 && session.versions.includes(memory.int32(settings + AttachArgs.version));
  const name = hasSettings ? textAt(memory, memory.pointer(settings + AttachArgs.name)) : undefined;
  const given = hasSettings ? references.get(memory.pointer(settings + AttachArgs.group)) : 0;
  const group = vm.objects.isInstance(given, vm.classes.boot('java/lang/ThreadGroup')) ? given : 0;
  const { env } = session;
  env.lane = lane;
  let status: number = Status.OK;
  try {
    yield* session.options.attachThread(group, name, isDaemon);
  } catch (error) {
    if (!vm.throwables.is(error, 'java/lang/Throwable')) throw error;
    status = Status.ERR;
  }
  if (status === Status.OK) yield* session.converse(env, lane, true, () => {});
  const isExiting = lane.event === Event.Exiting;
  if (vm.thread.object !== 0) yield* vm.threads.detach(env.exception.object);
  session.forget(env);
  vm.scheduler.retire();
  if (isExiting) machine.dismiss(lane);
  else release(session, lane, status);
}

function attach(session: Session, lane: Lane, settings: number, isDaemon: boolean): void {
  const { threads, tasks, scheduler } = session.vm;
  const thread = threads.create();
  thread.resumption = () =>
    tasks.start(liveAttached(session, lane, settings, isDaemon), undefined, (error) => scheduler.fail(error));
  scheduler.wake(thread);
}

function serveStranger(session: Session, lane: Lane): void {
  if (lane.event === Event.Exiting) return void session.machine.dismiss(lane);
  // A thread that an earlier VM has left behind gets no answer.
  if (lane.hasReturned) return;
  const entry = session.entries[lane.event];
  if (!entry) return session.reports.fail(CLOSED_STUB);
  const { name, kind } = entry;
  const args = new Words(session.memory, lane.frame);
  if (kind === 'upcall' || kind === 'crash') return attach(session, lane, 0, true);
  if (name in FOR_ANY_THREAD) return release(session, lane, FOR_ANY_THREAD[name](session, args));
  const first = args.pointer();
  if (name === 'GetEnv') return release(session, lane, getEnv(session, undefined, args));
  if (name === 'DetachCurrentThread') return release(session, lane, Status.OK);
  if (name.startsWith('Attach'))
    return attach(session, lane, (args.pointer(), args.pointer()), name.endsWith('Daemon'));
  if (session.machine.isFirst || [...session.environments.values()].some(({ address }) => address === first)) {
    session.reports.fail(`Using JNIEnv in non-Java thread (in ${name})`);
  }
}

/** Serves the request of a thread that is not attached. No Java code may be running. */
export function meetStranger(session: Session, lane: Lane): void {
  const { scheduler } = session.vm;
  try {
    if (!scheduler.ending) serveStranger(session, lane);
  } catch (error) {
    if (error instanceof Misuse) session.reports.fail(error.message);
    else scheduler.fail(error);
  }
}
