import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { describeError, type ErrorCode, errorNumber } from '../../hosts/errors.ts';
import { type Command, Host } from '../../hosts/index.ts';
import { decodeName } from '../../hosts/names.ts';
import { Descriptors } from '../../posix/descriptors.ts';
import { awaiting, failing, ioError } from '../../posix/failures.ts';
import { Release } from '../../support/release.ts';
import { Children } from './process-handle-impl.ts';

/** The strings in a block of C strings. */
function texts(vm: Runtime, block: ObjectReference, count: number): string[] {
  return block === 0 ? [] : decodeName(vm.objects.bytes(block)).split('\0').slice(0, count);
}

function* forkAndExec(
  vm: Runtime,
  _process: ObjectReference,
  _mode: number,
  _helper: ObjectReference,
  program: ObjectReference,
  argumentBlock: ObjectReference,
  argumentCount: number,
  environmentBlock: ObjectReference,
  environmentCount: number,
  directory: ObjectReference,
  fds: ObjectReference,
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

export const processImplMethods = libraryClass(
  'java/lang/ProcessImpl',
  {
    'static init()V': NOTHING_TO_DO,
    'forkAndExec(I[B[B[BI[BI[B[IZ)I': { blocks: forkAndExec },
  },
  failing(cannotStart),
);
