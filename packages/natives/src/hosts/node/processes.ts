import { once } from 'node:events';
import fs from 'node:fs';
import { constants, devNull } from 'node:os';
import { delimiter, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { attempt, codeOf } from '../errors.ts';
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
import { IS_LINUX } from './libc.ts';
import { canSpawn, exitOf, startChild } from './linux-children.ts';
import { NodeFile } from './node-file.ts';
import { PipeFile } from './pipe-file.ts';
import type { Resources } from './resources.ts';
import { ReopenedPipe, WritableFile } from './standard-streams.ts';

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
    const path = this.locate(command.program, command.directory);
    const pipes: (OpenFile | undefined)[] = [];
    const fds: (number | WritableFile)[] = [];
    const temporary: number[] = [];
    const register = (fd: number): number => linux?.register(fd) ?? fd;
    try {
      for (const [index, stream] of command.streams.entries()) {
        if (stream === 'output') fds[index] = fds[1];
        else if (stream instanceof ReopenedPipe) fds[index] = stream.original;
        else if (stream instanceof NodeFile) fds[index] = stream.fd;
        else if (stream instanceof WritableFile && !isDirect) fds[index] = stream;
        else if (stream === 'pipe' || stream instanceof WritableFile) {
          const [ours, theirs] = this.newPipe(index !== 0);
          temporary.push((fds[index] = register(theirs)));
          if (stream === 'pipe')
            pipes[index] = new PipeFile(this.resources, register(ours), FileType.Pipe, index !== 0);
          else forward(ours, stream.stream);
        } else temporary.push((fds[index] = fs.openSync(devNull, 'r+')));
      }
      if (!isDirect) return { ...(await spawnInNode(path, command, fds)), pipes };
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
    process.kill(pid, signal);
  }

  list(): number[] {
    return IS_LINUX ? fs.readdirSync('/proc').map(Number).filter(Number.isInteger) : [process.pid];
  }

  status(pid: number): ProcessStatus | undefined {
    if (!IS_LINUX) return exists(pid) ? { parent: pid === process.pid ? process.ppid : undefined } : undefined;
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
    if (argv) return { user: process.geteuid?.(), program: argv[0], argv };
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
    if (program.includes('/')) return program;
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

async function spawnInNode(
  path: string,
  command: Command,
  streams: (number | WritableFile)[],
): Promise<Omit<ChildProcess, 'pipes'>> {
  const stdio = streams.map((stream) => (typeof stream === 'number' ? stream : 'pipe'));
  const options = { argv0: command.program, cwd: command.directory, env: command.environment, stdio };
  const child = load('node:child_process').spawn(path, command.args, options);
  if (child.pid === undefined) await once(child, 'spawn');
  child.unref();
  for (const [index, stream] of streams.entries()) {
    if (typeof stream !== 'number') child.stdio[index]?.pipe(stream.stream, { end: false });
  }
  const exited = new Promise<number>((done) =>
    child.once('exit', (status, signal) => done(signal ? 128 + constants.signals[signal] : (status as number))),
  );
  return { pid: child.pid as number, exited };
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
