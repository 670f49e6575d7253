import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { attempt, type ErrorCode } from '../hosts/errors.ts';
import { type Command, Host, SystemError } from '../hosts/index.ts';
import { Children } from '../java/lang/process-handle-impl.ts';
import { Descriptors } from '../posix/descriptors.ts';
import { awaiting, failing, ioError } from '../posix/failures.ts';
import { Registry } from '../posix/registry.ts';
import { onPath } from '../posix/slow-calls.ts';
import { longsOf } from '../support/arrays.ts';
import { batchCommandLine, candidates, isBatchFile, splitCommandLine, systemFolder } from './command-line.ts';
import { describeWin32Error, Win32Error, win32Error } from './errors.ts';
import { openOrNotFound } from './file-streams.ts';
import { attempting, isDirectory } from './files.ts';
import { childOf, fullPath, isSameName, parentOf } from './paths.ts';

const STILL_ACTIVE = 259;

interface Child {
  readonly pid: number;
  readonly exited: Promise<number>;
  status?: number;
}

class ProcessHandles extends Registry<Child> {}

function cannotCreate(error: number): never {
  throw ioError(`CreateProcess error=${error}, ${describeWin32Error(error)}`);
}

/** What `CreateProcess` would run for that line. */
function* interpret(vm: Runtime, line: string): Task<Pick<Command, 'program' | 'args' | 'commandLine'>> {
  const host = vm.provided(Host);
  const environment = host.environment();
  const home = vm.objects.getStaticReference(vm.classes.boot('jdk/internal/util/StaticProperty'), 'JAVA_HOME');
  const bin = `${vm.strings.read(home)}\\bin`;
  const { program: name, words } = splitCommandLine(line);
  const args = words.map(({ text }) => text);
  const { workingDirectory } = host.platform();
  // The host starts the JDK's own programs, whether or not there is a script for them.
  const isOwn = (path: string): boolean => isSameName(parentOf(path), bin);
  const named = /^javaw?(\.exe)?$/i.test(name) ? childOf(bin, name) : fullPath(name, workingDirectory);
  if (isOwn(named)) return { program: named, args };
  for (const program of candidates(name, bin, workingDirectory, environment)) {
    const status = yield* attempting(onPath(vm, 'status', program, true));
    if (!status || isDirectory(status)) continue;
    if (isOwn(program)) return { program, args };
    if (!isBatchFile(program)) return { program, args, commandLine: line };
    const commandLine = batchCommandLine(program, words);
    if (commandLine === undefined) throw ioError('An argument of a batch file cannot have a line break');
    return { program: `${systemFolder(environment)}\\cmd.exe`, args: [], commandLine };
  }
  throw new SystemError('ENOENT');
}

/** A name may begin with an equals sign. */
function parseEnvironment(block: string): Record<string, string> {
  return Object.fromEntries(Array.from(block.matchAll(/([^\0][^=\0]*)=([^\0]*)\0/g), (match) => match.slice(1)));
}

function* create(
  vm: Runtime,
  lineObject: ObjectReference,
  block: ObjectReference,
  folder: ObjectReference,
  array: ObjectReference,
  mergesErrors: number,
): Task<bigint> {
  const host = vm.provided(Host);
  const descriptors = vm.state(Descriptors);
  const handles = vm.handle(array);
  const line = vm.strings.read(lineObject);
  const environment = block === 0 ? host.environment() : parseEnvironment(vm.strings.read(block));
  const directory = folder === 0 ? undefined : vm.strings.read(folder);
  const streams = Array.from(longsOf(vm, array), (fd, i) =>
    i === 2 && mergesErrors ? 'output' : fd === -1n ? 'pipe' : (descriptors.find(Number(fd))?.file ?? 'null'),
  );
  const program = yield* interpret(vm, line);
  if (directory !== undefined && !isDirectory(yield* attempting(onPath(vm, 'status', directory, true)))) {
    cannotCreate(Win32Error.NotADirectory);
  }
  const { pid, pipes, exited } = yield* awaiting(
    host.processes().spawn({ ...program, environment, directory, streams }),
  );
  const child: Child = { pid, exited: exited.then((status) => (child.status = status | 0)) };
  vm.state(Children).exits.set(pid, child.exited);
  longsOf(vm, handles.object).set([0, 1, 2].map((i) => BigInt(pipes[i] ? descriptors.add(pipes[i]) : -1)));
  return vm.state(ProcessHandles).add(child);
}

function childAt(vm: Pick<Runtime, 'state'>, handle: bigint): Child {
  return vm.state(ProcessHandles).get(handle);
}

/** On the library's own future for the exit, whose wait an interrupt ends with the exception that the caller would throw. */
function* waitFor(vm: Runtime, handle: bigint, milliseconds?: bigint): Task {
  const { classes, objects } = vm;
  const { pid, status } = childAt(vm, handle);
  if (status !== undefined) return;
  const unit = classes.boot('java/util/concurrent/TimeUnit');
  yield* vm.initialize(unit);
  const future = yield* vm.call(vm.method('java/lang/ProcessHandleImpl', 'completion'), BigInt(pid), false);
  const get = classes
    .boot('java/util/concurrent/CompletableFuture')
    .declaredMethod(
      'get',
      `(${milliseconds === undefined ? '' : 'JLjava/util/concurrent/TimeUnit;'})Ljava/lang/Object;`,
    );
  const limit = milliseconds === undefined ? [] : [milliseconds, objects.getStaticReference(unit, 'MILLISECONDS')];
  try {
    yield* vm.call(get as NonNullable<typeof get>, future, ...limit);
  } catch (error) {
    if (!vm.throwables.is(error, 'java/util/concurrent/TimeoutException')) throw error;
  }
}

function terminate(vm: Runtime, handle: bigint): void {
  const { pid, status } = childAt(vm, handle);
  if (status === undefined) attempt(() => vm.provided(Host).processes().kill(pid, 'SIGKILL'));
}

function closeHandle(vm: Runtime, handle: bigint): boolean {
  const { pid, exited } = vm.state(ProcessHandles).remove(handle);
  const { exits } = vm.state(Children);
  void exited.then(() => exits.get(pid) === exited && exits.delete(pid));
  return true;
}

function environmentBlock(vm: Runtime): ObjectReference {
  const variables = Object.entries(vm.provided(Host).environment());
  return vm.strings.create(`${variables.map(([name, value]) => `${name}=${value}\0`).join('')}\0`);
}

export const processMethods = [
  libraryClass(
    'java/lang/ProcessImpl',
    {
      'static create(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[JZ)J': { blocks: create },
      'static getStillActive()I': { pure: () => STILL_ACTIVE },
      'static getProcessId0(J)I': { throws: (vm, handle) => childAt(vm, handle).pid },
      'static getExitCodeProcess(J)I': { throws: (vm, handle) => childAt(vm, handle).status ?? STILL_ACTIVE },
      'static isProcessAlive(J)Z': { throws: (vm, handle) => childAt(vm, handle).status === undefined },
      'static waitForInterruptibly(J)V': { blocks: (vm, handle) => waitFor(vm, handle) },
      'static waitForTimeoutInterruptibly(JJ)V': { blocks: waitFor },
      'static terminateProcess(J)V': { throws: terminate },
      'static closeHandle(J)Z': { throws: closeHandle },
      'static openForAtomicAppend(Ljava/lang/String;)J': {
        blocks: (vm, path) => openOrNotFound(vm, vm.strings.read(path), { write: true, create: true, append: true }),
      },
    },
    // libuv has no name for a file that is no program.
    failing((code: ErrorCode) => cannotCreate(code === 'EIO' ? Win32Error.BadProgram : win32Error(code))),
  ),
  libraryClass('java/lang/ProcessEnvironment', {
    'static environmentBlock()Ljava/lang/String;': { allocates: environmentBlock },
  }),
];
