import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo, stringArray } from '../../support/common.ts';
import { attempt, describeError, type ErrorCode, errorNumber } from '../../hosts/errors.ts';
import { type Command, Host, type ProcessStatus } from '../../hosts/index.ts';
import { decodeName } from '../../hosts/names.ts';
import { users } from '../../posix/accounts.ts';
import { longsOf } from '../../support/arrays.ts';
import { Descriptors } from '../../posix/descriptors.ts';
import { awaiting, ioError, translated } from '../../posix/failures.ts';
import { Release } from '../../support/release.ts';

const NOT_A_CHILD = -2;
const NANOS_PER_MILLI = 1_000_000;

/** The exit statuses that have not been collected, by process id. */
class Children {
  readonly exits = new Map<number, Promise<number>>();
}

/** The strings in a block of C strings. */
function texts(vm: Runtime, block: number, count: number): string[] {
  return block === 0 ? [] : decodeName(vm.objects.bytes(block)).split('\0').slice(0, count);
}

function* forkAndExec(
  vm: Runtime,
  _process: number,
  _mode: number,
  _helper: number,
  program: number,
  argumentBlock: number,
  argumentCount: number,
  environmentBlock: number,
  environmentCount: number,
  directory: number,
  fds: number,
  mergesErrors: number,
): Task<number> {
  const host = vm.provided(Host);
  const variables = texts(vm, environmentBlock, environmentCount).map((text) => text.split(/=(.*)/s));
  const command: Command = {
    program: texts(vm, program, 1)[0],
    args: texts(vm, argumentBlock, argumentCount),
    environment: environmentBlock === 0 ? host.environment() : Object.fromEntries(variables),
    directory: texts(vm, directory, 1)[0],
    streams: Array.from(vm.objects.ints(fds), (fd, i) =>
      i === 2 && mergesErrors ? 'output' : fd === -1 ? 'pipe' : (vm.state(Descriptors).find(fd)?.file ?? 'null'),
    ),
  };
  const result = vm.handle(fds);
  vm.state(Descriptors).checkRoom(command.streams.filter((stream) => stream === 'pipe').length);
  const { pid, pipes, exited } = yield* awaiting(host.processes().spawn(command));
  vm.state(Children).exits.set(pid, exited);
  vm.objects.ints(result.object).set([0, 1, 2].map((i) => (pipes[i] ? vm.state(Descriptors).add(pipes[i]) : -1)));
  return pid;
}

function cannotStart(code: ErrorCode, vm: Runtime): never {
  throw ioError(vm.provided(Release).spawnFailure(errorNumber(code), describeError(code)));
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
function statusOf(vm: Runtime, pid: bigint | number, startTime = 0n): ProcessStatus | undefined {
  if (pid <= 0 || pid >= 2 ** 31) return undefined;
  const status = attempt(() => vm.provided(Host).processes().status(Number(pid)));
  return startTime === 0n || (status?.startTime ?? 0) === Number(startTime) ? status : undefined;
}

function destroy(vm: Runtime, pid: bigint, startTime: bigint, forcibly: number): boolean {
  if (!statusOf(vm, pid, startTime)) return false;
  return (
    attempt(
      () => (
        vm
          .provided(Host)
          .processes()
          .kill(Number(pid), forcibly ? 'SIGKILL' : 'SIGTERM'),
        true
      ),
    ) ?? false
  );
}

/** Lists the children of `parent`, or all processes for 0. Returns the count, even if the arrays are too short. */
function listProcesses(vm: Runtime, parent: bigint, pids: number, parents: number, startTimes: number): number {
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

function fillInfo(vm: Runtime, info: number, pid: bigint): void {
  const { objects, strings } = vm;
  const status = statusOf(vm, pid);
  if (!status) return;
  if (status.cpuTime !== undefined) objects.set(info, 'totalTime', status.cpuTime * NANOS_PER_MILLI);
  if (status.startTime !== undefined) objects.set(info, 'startTime', status.startTime);
  const { user, program, argv = [] } = vm.provided(Host).processes().command(Number(pid));
  objects.set(info, 'user', strings.create(users(vm).find(({ id }) => id === user)?.name));
  const command = program ?? argv.at(0);
  if (command === undefined) return;
  objects.set(info, 'command', strings.create(command));
  objects.set(info, 'commandLine', strings.create([command, ...argv.slice(1)].join(' ')));
  if (argv.length > 1) objects.set(info, 'arguments', stringArray(vm, argv.slice(1)));
}

export const processNatives: NativeTable = {
  'java/lang/ProcessImpl': { init: nothingToDo, forkAndExec: translated(cannotStart, forkAndExec) },
  'java/lang/ProcessHandleImpl': {
    initNative: nothingToDo,
    getCurrentPid0: (vm) => vm.provided(Host).identity().pid,
    waitForProcessExit0: waitForExit,
    isAlive0(vm, pid: bigint) {
      const status = statusOf(vm, pid);
      return status ? (status.startTime ?? 0) : -1;
    },
    parent0: (vm, pid: bigint, startTime: bigint) => statusOf(vm, pid, startTime)?.parent ?? -1,
    destroy0: destroy,
    getProcessPids0: listProcesses,
  },
  'java/lang/ProcessHandleImpl$Info': { initIDs: nothingToDo, info0: fillInfo },
};
