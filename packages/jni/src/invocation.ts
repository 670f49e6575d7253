// The functions of `JavaVM` (JNI Specification, chapter 5).
import { Words } from './env/arguments.ts';
import type { Environment } from './env/environment.ts';
import { type JniFunction, type JniFunctions, Status, STATUS } from './env/functions.ts';
import type { Shared } from './env/shared.ts';
import { CONTROL, Control } from './machine/layout.ts';

export const RESERVED_INVOKE_SLOTS = 3;
export const INVOKE_INTERFACE = [
  'DestroyJavaVM',
  'AttachCurrentThread',
  'DetachCurrentThread',
  'GetEnv',
  'AttachCurrentThreadAsDaemon',
];

function giveEnv(env: Environment, args: Words): void {
  env.memory.setPointer(args.pointer(), env.address);
}

/** There is no JVMTI, whose versions this function also takes. */
export function getEnv({ memory, versions }: Shared, env: Environment | undefined, args: Words): number {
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
function listVms({ memory }: Shared, args: Words): number {
  const [buffer, length, count] = [args.pointer(), args.int(), args.pointer()];
  if (length > 0) memory.setPointer(buffer, CONTROL + Control.javaVm);
  if (count !== 0) memory.setInt32(count, 1);
  return Status.OK;
}

/** Those that any thread may call. `args` stands at the first argument. */
export const FOR_ANY_THREAD: Readonly<Record<string, (session: Shared, args: Words) => number>> = {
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
