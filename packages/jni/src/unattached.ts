// The threads that C starts: what they may ask before they are attached, and their lives afterwards.
import type { Task } from '@tazza/loader';
import { requireLibrary } from './class-library.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Entries } from './entries.ts';
import { textAt, Words } from './env/arguments.ts';
import type { Environments } from './env/environments.ts';
import { Status } from './env/functions.ts';
import type { Shared } from './env/shared.ts';
import { FOR_ANY_THREAD, getEnv } from './invocation.ts';
import type { Coroutine } from './machine/coroutine.ts';
import { Event } from './machine/layout.ts';
import type { Machine } from './machine/machine.ts';
import { CLOSED_STUB, Misuse } from './misuse.ts';

interface Attacher extends Shared {
  readonly machine: Machine;
  readonly entries: Entries;
  readonly environments: Environments;
  readonly dispatcher: Dispatcher;
}

/** A `JavaVMAttachArgs`. */
const AttachArgs = { version: 0, name: 8, group: 16 } as const;

/** Lets a thread that Java does not know go on, and serves it for as long as it asks again at once. */
function release(session: Attacher, coroutine: Coroutine, status: number): void {
  coroutine.answer('I', status);
  if (session.machine.resume(coroutine) || !coroutine.unwatch())
    queueMicrotask(() => meetUnattached(session, coroutine));
}

/** The life of an attached thread. It starts by serving the request that it was attached for. */
function* liveAttached(session: Attacher, coroutine: Coroutine, settings: number, isDaemon: boolean): Task {
  const { vm, memory, references, machine } = session;
  const hasSettings = settings !== 0 && session.versions.includes(memory.int32(settings + AttachArgs.version));
  const name = hasSettings ? textAt(memory, memory.pointer(settings + AttachArgs.name)) : undefined;
  const given = hasSettings ? references.get(memory.pointer(settings + AttachArgs.group)) : 0;
  const group = vm.objects.isInstance(given, vm.classes.boot('java/lang/ThreadGroup')) ? given : 0;
  const env = session.environments.current;
  env.coroutine = coroutine;
  let status: number = Status.OK;
  try {
    yield* requireLibrary(session.options.library, 'AttachCurrentThread').attachThread(group, name, isDaemon);
  } catch (error) {
    if (!vm.throwables.is(error, 'java/lang/Throwable')) throw error;
    status = Status.ERR;
  }
  if (status === Status.OK) yield* session.dispatcher.serve(env, coroutine, true, () => {});
  const isExiting = coroutine.event === Event.Exiting;
  if (vm.thread.object !== 0) yield* vm.threads.detach(env.exception.object);
  session.environments.forget(env);
  vm.scheduler.retire();
  if (isExiting) machine.dismiss(coroutine);
  else release(session, coroutine, status);
}

function attach(session: Attacher, coroutine: Coroutine, settings: number, isDaemon: boolean): void {
  const { threads, tasks, scheduler } = session.vm;
  const thread = threads.create();
  thread.resumption = () =>
    tasks.start(liveAttached(session, coroutine, settings, isDaemon), undefined, (error) => scheduler.fail(error));
  scheduler.wake(thread);
}

function serveUnattached(session: Attacher, coroutine: Coroutine): void {
  if (coroutine.event === Event.Exiting) return void session.machine.dismiss(coroutine);
  // A thread that an earlier VM has left behind gets no answer.
  if (coroutine.hasReturned) return;
  const entry = session.entries.get(coroutine.event);
  if (!entry) return session.reports.fail(CLOSED_STUB);
  const { name, kind } = entry;
  const args = new Words(session.memory, coroutine.frame);
  if (kind === 'upcall' || kind === 'crash') return attach(session, coroutine, 0, true);
  if (name in FOR_ANY_THREAD) return release(session, coroutine, FOR_ANY_THREAD[name](session, args));
  const first = args.pointer();
  if (name === 'GetEnv') return release(session, coroutine, getEnv(session, undefined, args));
  if (name === 'DetachCurrentThread') return release(session, coroutine, Status.OK);
  if (name.startsWith('Attach'))
    return attach(session, coroutine, (args.pointer(), args.pointer()), name.endsWith('Daemon'));
  if (session.machine.isFirst || session.environments.all.some(({ address }) => address === first)) {
    session.reports.fail(`Using JNIEnv in non-Java thread (in ${name})`);
  }
}

/** Serves the request of a thread that is not attached. No Java code may be running. */
export function meetUnattached(session: Attacher, coroutine: Coroutine): void {
  const { scheduler } = session.vm;
  try {
    if (!scheduler.ending) serveUnattached(session, coroutine);
  } catch (error) {
    if (error instanceof Misuse) session.reports.fail(error.message);
    else scheduler.fail(error);
  }
}
