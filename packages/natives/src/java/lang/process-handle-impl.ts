import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { attempt } from '../../hosts/errors.ts';
import { Host, type ProcessStatus } from '../../hosts/index.ts';
import { users } from '../../posix/accounts.ts';
import { awaiting } from '../../posix/failures.ts';
import { longsOf } from '../../support/arrays.ts';
import { stringArray } from '../../support/common.ts';

const NOT_A_CHILD = -2;
const NANOS_PER_MILLI = 1_000_000;

/** The exit statuses that have not been collected, by process id. */
export class Children {
  readonly exits = new Map<number, Promise<number>>();
}

function* waitForExit(vm: Runtime, pid: bigint, reaps: number): Task<number> {
  const { exits } = vm.state(Children);
  const exited = exits.get(Number(pid));
  if (!exited) return NOT_A_CHILD;
  const status = yield* awaiting(exited);
  if (reaps && exits.get(Number(pid)) === exited) exits.delete(Number(pid));
  return status;
}

/** A start time other than 0 tells the process from a later one with its id. */
function statusOf(vm: Pick<Runtime, 'provided'>, pid: bigint | number, startTime = 0n): ProcessStatus | undefined {
  if (pid <= 0 || pid >= 2 ** 31) return undefined;
  const status = attempt(() => vm.provided(Host).processes().status(Number(pid)));
  return startTime === 0n || (status?.startTime ?? 0) === Number(startTime) ? status : undefined;
}

function destroy(vm: Pick<Runtime, 'provided'>, pid: bigint, startTime: bigint, forcibly: number): boolean {
  if (!statusOf(vm, pid, startTime)) return false;
  const processes = vm.provided(Host).processes();
  return attempt(() => (processes.kill(Number(pid), forcibly ? 'SIGKILL' : 'SIGTERM'), true)) ?? false;
}

/** Lists the children of `parent`, or all processes for 0. Returns the count, even if the arrays are too short. */
function listProcesses(
  vm: Runtime,
  parent: bigint,
  pids: ObjectReference,
  parents: ObjectReference,
  startTimes: ObjectReference,
): number {
  let count = 0;
  for (const pid of attempt(() => vm.provided(Host).processes().list()) ?? []) {
    const status = statusOf(vm, pid);
    if (!status || (parent !== 0n && status.parent !== Number(parent))) continue;
    const values = [pid, status.parent ?? 0, status.startTime ?? 0];
    for (const [i, array] of [pids, parents, startTimes].entries()) {
      if (array !== 0 && count < vm.objects.length(array)) longsOf(vm, array)[count] = BigInt(values[i]);
    }
    count++;
  }
  return count;
}

function fillInfo(vm: Runtime, info: ObjectReference, pid: bigint): void {
  const { objects, strings } = vm;
  const status = statusOf(vm, pid);
  if (!status) return;
  if (status.cpuTime !== undefined) objects.set(info, 'totalTime', status.cpuTime * NANOS_PER_MILLI);
  // The library drops all that it is told unless this is what `isAlive0` gave.
  objects.set(info, 'startTime', status.startTime ?? 0);
  const { user, userName, program, argv = [] } = vm.provided(Host).processes().command(Number(pid));
  objects.set(info, 'user', strings.create(userName ?? users(vm).find(({ id }) => id === user)?.name));
  const command = program ?? argv.at(0);
  if (command === undefined) return;
  objects.set(info, 'command', strings.create(command));
  objects.set(info, 'commandLine', strings.create([command, ...argv.slice(1)].join(' ')));
  if (argv.length > 1) objects.set(info, 'arguments', stringArray(vm, argv.slice(1)));
}

export const processHandleMethods = [
  libraryClass('java/lang/ProcessHandleImpl', {
    'static initNative()V': NOTHING_TO_DO,
    'static getCurrentPid0()J': { reads: (vm) => vm.provided(Host).identity().pid },
    'static waitForProcessExit0(JZ)I': { blocks: waitForExit },
    'static isAlive0(J)J': {
      reads(vm, pid) {
        const status = statusOf(vm, pid);
        return status ? (status.startTime ?? 0) : -1;
      },
    },
    'static parent0(JJ)J': { reads: (vm, pid, startTime) => statusOf(vm, pid, startTime)?.parent ?? -1 },
    'static destroy0(JJZ)Z': { writes: destroy },
    'static getProcessPids0(J[J[J[J)I': { writes: listProcesses },
  }),
  libraryClass('java/lang/ProcessHandleImpl$Info', {
    'static initIDs()V': NOTHING_TO_DO,
    'info0(J)V': { allocates: fillInfo },
  }),
];
