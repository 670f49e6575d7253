import fs from 'node:fs';
import { constants, devNull } from 'node:os';
import { delimiter, resolve, sep } from 'node:path';
import type { Writable } from 'node:stream';
import { attempt } from '../errors.ts';
import {
  type ChildProcess,
  type Command,
  FileType,
  type OpenFile,
  type ProcessCommand,
  type Processes,
  type ProcessStatus,
  SystemError,
} from '../index.ts';
import { encodeName } from '../names.ts';
import { load } from './lazy.ts';
import { canSpawn, exitOf, startChild } from './linux-children.ts';
import { ChildOutput, type ChildStream, spawnInNode } from './node-children.ts';
import { NodeFile } from './node-file.ts';
import { PipeFile } from './pipe-file.ts';
import { findProcess, isRunning, readProcessTable } from './process-table.ts';
import type { Resources } from './resources.ts';
import { ReopenedPipe, WritableFile } from './standard-streams.ts';
import { hasProc, IS_NODE } from './system.ts';
import { hasWin32 } from './win32.ts';
import { commandOnWindows, timesOnWindows } from './windows-process-table.ts';

const [F_SETFD, F_SETFL, FD_CLOEXEC] = [2, 4, 1];
/** The unit of the times in `/proc`, in milliseconds. */
const TICK = 10;
const DEFAULT_PATH = ':/bin:/usr/bin';

function readText(path: string): string | undefined {
  return attempt(() => fs.readFileSync(path, 'utf8'));
}

/** What is known of a process that runs one VM and nothing else. */
export interface OwnProcess {
  /** Those that it was started with ignored. Node forgets them. */
  readonly ignoredSignals: readonly NodeJS.Signals[];
  /** The command that stands for `java`, and then its arguments. */
  readonly command?: readonly string[];
}

export class NodeProcesses implements Processes {
  private readonly resources: Resources;
  private readonly environment: Readonly<Record<string, string>>;
  private readonly own: OwnProcess | undefined;

  constructor(resources: Resources, environment: Readonly<Record<string, string>>, own: OwnProcess | undefined) {
    this.resources = resources;
    this.environment = environment;
    this.own = own;
  }

  async spawn(command: Command): Promise<ChildProcess> {
    const { linux } = this.resources;
    const isDirect = linux !== undefined && canSpawn(linux);
    const hasPipes = IS_NODE && this.resources.libc.isAvailable();
    this.resources.copies.flushAll();
    const path = this.locate(command.program, command.directory);
    const pipes: (OpenFile | undefined)[] = [];
    const fds: ChildStream[] = [];
    const temporary: number[] = [];
    const register = (fd: number): number => linux?.register(fd) ?? fd;
    try {
      for (const [index, stream] of command.streams.entries()) {
        if (stream === 'output') fds[index] = typeof fds[1] === 'number' ? fds[1] : stream;
        else if (stream instanceof ReopenedPipe) fds[index] = stream.original;
        else if (stream instanceof NodeFile) fds[index] = stream.fd;
        else if (stream instanceof ChildOutput || (stream === 'pipe' && !hasPipes)) fds[index] = stream;
        else if (stream instanceof WritableFile && !isDirect) fds[index] = stream;
        else if (stream === 'pipe' || stream instanceof WritableFile) {
          const [ours, theirs] = this.newPipe(index !== 0);
          temporary.push((fds[index] = register(theirs)));
          if (stream === 'pipe')
            pipes[index] = new PipeFile(this.resources, register(ours), FileType.Pipe, index !== 0);
          else forward(ours, stream.stream);
        } else temporary.push((fds[index] = fs.openSync(devNull, 'r+')));
      }
      if (!isDirect) {
        const child = await spawnInNode(this.resources, path, command, fds);
        const exited = child.exited.finally(() => attempt(() => this.resources.copies.refreshAll()));
        return { ...child, exited, ...(hasPipes && { pipes }) };
      }
      const { poller } = this.resources;
      // The library gives up a file or a pipe once it has handed it on.
      for (const fd of fds as number[]) if (fd > 2) linux.setBlocking(fd, true);
      const pid = startChild(linux, path, command, fds as number[], this.own?.ignoredSignals ?? []);
      return { pid, pipes, exited: exitOf(poller, pid) };
    } catch (error) {
      for (const pipe of pipes) pipe?.close();
      throw error;
    } finally {
      for (const fd of temporary) fs.closeSync(fd);
    }
  }

  kill(pid: number, signal: string): void {
    // Java knows Linux's signals, of which other systems lack some.
    if (!Object.hasOwn(constants.signals, signal)) throw new SystemError('EINVAL');
    process.kill(pid, signal);
  }

  list(): number[] {
    return hasProc() ? fs.readdirSync('/proc').map(Number).filter(Number.isInteger) : [...readProcessTable().keys()];
  }

  status(pid: number): ProcessStatus | undefined {
    if (!hasProc()) {
      if (!isRunning(pid)) return undefined;
      return {
        ...(hasWin32() && timesOnWindows(pid)),
        // Most callers only ask whether it lives.
        get parent() {
          return pid === process.pid ? process.ppid : findProcess(pid)?.parent;
        },
      };
    }
    const text = readText(`/proc/${pid}/stat`);
    if (text === undefined) return undefined;
    // proc(5) numbers the fields from 1. The second is a name in brackets, which may hold anything.
    const field = (number: number): number => Number(text.slice(text.lastIndexOf(')') + 2).split(' ')[number - 3]);
    const bootTime = Number(/^btime (\d+)/m.exec(readText('/proc/stat') ?? '')?.[1] ?? 0) * 1000;
    return { parent: field(4), cpuTime: (field(14) + field(15)) * TICK, startTime: bootTime + field(22) * TICK };
  }

  command(pid: number): ProcessCommand {
    // Programs start another VM with their own command, so it must be one that takes the arguments of `java`.
    const argv = pid === process.pid ? this.own?.command : undefined;
    const onWindows = hasWin32() ? commandOnWindows(pid) : undefined;
    if (argv) return { ...onWindows, user: process.geteuid?.(), program: argv[0], argv };
    if (!hasProc()) return onWindows ?? findProcess(pid) ?? {};
    return {
      user: attempt(() => fs.statSync(`/proc/${pid}`).uid),
      program: attempt(() => fs.readlinkSync(`/proc/${pid}/exe`)),
      argv: readText(`/proc/${pid}/cmdline`)?.split('\0').slice(0, -1),
    };
  }

  /** Our end and the child's. Node's own pipes are sockets, which a child cannot open as `/dev/stdout`. */
  private newPipe(isReadHere: boolean): number[] {
    const { libc } = this.resources;
    const ends = new Int32Array(2);
    libc.call('pipe', ends);
    for (const fd of ends) libc.call('fcntl', fd, F_SETFD, 'int', FD_CLOEXEC);
    const [ours, theirs] = isReadHere ? ends : ends.reverse();
    libc.call('fcntl', ours, F_SETFL, 'int', fs.constants.O_NONBLOCK);
    return [ours, theirs];
  }

  /** Java searches its own `PATH`. Node would search the child's. */
  private locate(program: string, directory = '.'): string {
    if (program.includes('/') || program.includes(sep)) return program;
    const folders = program === '' ? [] : (this.environment.PATH ?? DEFAULT_PATH).split(delimiter);
    const files = folders
      .map((folder) => resolve(directory, folder, program))
      .filter((path) => attempt(() => fs.statSync(Buffer.from(encodeName(path)), { throwIfNoEntry: false }))?.isFile());
    if (files.length === 0) throw new SystemError('ENOENT');
    return files.find(isExecutable) ?? files[0];
  }
}

function isExecutable(path: string): boolean {
  return attempt(() => (fs.accessSync(Buffer.from(encodeName(path)), fs.constants.X_OK), true)) ?? false;
}

/** Copies what a child writes to a stream of the embedder's. */
function forward(fd: number, to: Writable): void {
  const from = new (load('node:net').Socket)({ fd, readable: true, writable: false });
  from.on('error', () => {}).pipe(to, { end: false });
}
