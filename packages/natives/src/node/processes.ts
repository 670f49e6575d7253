import { once } from 'node:events';
import fs from 'node:fs';
import { constants } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { attempt, codeOf } from '../host/errors.ts';
import {
  type ChildProcess,
  type Command,
  FileType,
  type OpenFile,
  type ProcessCommand,
  type Processes,
  type ProcessStatus,
  SystemError,
} from '../host/index.ts';
import { load } from './lazy.ts';
import { IS_LINUX } from './libc.ts';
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

export class NodeProcesses implements Processes {
  private readonly resources: Resources;
  private readonly environment: Readonly<Record<string, string>>;

  constructor(resources: Resources, environment: Readonly<Record<string, string>>) {
    this.resources = resources;
    this.environment = environment;
  }

  async spawn({ program, args, environment, directory, streams }: Command): Promise<ChildProcess> {
    const pipes: (OpenFile | undefined)[] = [];
    const childEnds: number[] = [];
    const stdio: (number | 'pipe' | 'ignore')[] = [];
    try {
      for (const [index, stream] of streams.entries()) {
        if (stream === 'pipe') [pipes[index], childEnds[childEnds.length]] = this.newPipe(index !== 0);
        stdio.push(
          stream === 'pipe' ? (childEnds.at(-1) as number) : stream === 'output' ? stdio[1] : inheritable(stream),
        );
      }
      const options = { argv0: program, cwd: directory, env: environment, stdio };
      const child = load('node:child_process').spawn(this.locate(program, directory), args, options);
      if (child.pid === undefined) await once(child, 'spawn');
      child.unref();
      for (const index of [1, 2] as const) {
        const stream = streams[index] === 'output' ? streams[1] : streams[index];
        if (stream instanceof WritableFile) child.stdio[index]?.pipe(stream.stream, { end: false });
      }
      const exited = new Promise<number>((done) =>
        child.once('exit', (status, signal) => done(signal ? 128 + constants.signals[signal] : (status as number))),
      );
      return { pid: child.pid as number, pipes, exited };
    } catch (error) {
      for (const pipe of pipes) pipe?.close();
      throw error;
    } finally {
      for (const fd of childEnds) fs.closeSync(fd);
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
    return {
      user: attempt(() => fs.statSync(`/proc/${pid}`).uid),
      program: attempt(() => fs.readlinkSync(`/proc/${pid}/exe`)),
      argv: readText(`/proc/${pid}/cmdline`)?.split('\0').slice(0, -1),
    };
  }

  /** Node's own pipes are sockets, which a child cannot open as `/dev/stdout` nor share between two streams. */
  private newPipe(isReadHere: boolean): [OpenFile, number] {
    const { libc } = this.resources;
    const ends = new Int32Array(2);
    libc.call('pipe', ends);
    for (const fd of ends) libc.call('fcntl', fd, F_SETFD, 'int', FD_CLOEXEC);
    const [ours, theirs] = isReadHere ? ends : ends.reverse();
    libc.call('fcntl', ours, F_SETFL, 'int', fs.constants.O_NONBLOCK);
    return [new PipeFile(this.resources, ours, FileType.Pipe, isReadHere), theirs];
  }

  /** Java searches its own `PATH`. Node would search the child's. */
  private locate(program: string, directory = '.'): string {
    if (program.includes('/')) return program;
    const folders = program === '' ? [] : (this.environment.PATH ?? DEFAULT_PATH).split(delimiter);
    const files = folders
      .map((folder) => resolve(directory, folder, program))
      .filter((path) => attempt(() => fs.statSync(path, { throwIfNoEntry: false }))?.isFile());
    if (files.length === 0) throw new SystemError('ENOENT');
    return files.find((path) => attempt(() => (fs.accessSync(path, fs.constants.X_OK), true))) ?? files[0];
  }
}

function inheritable(file: OpenFile): number | 'pipe' | 'ignore' {
  if (file instanceof ReopenedPipe) return file.original;
  if (file instanceof NodeFile) return file.fd;
  return file instanceof WritableFile ? 'pipe' : 'ignore';
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
