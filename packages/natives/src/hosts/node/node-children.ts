// Children by Node's `child_process`, where `posix_spawn` is out of reach.
import { once } from 'node:events';
import fs from 'node:fs';
import type { Socket } from 'node:net';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex, Readable, Writable } from 'node:stream';
import { codeOf } from '../errors.ts';
import type { ChildProcess, Command, OpenFile } from '../index.ts';
import { load } from './lazy.ts';
import type { Resources } from './resources.ts';
import { descriptorOf } from './socket-options.ts';
import { ReadableFile, WritableFile } from './standard-streams.ts';
import { IS_WINDOWS } from './system.ts';
import { hasWin32 } from './win32.ts';
import { type PlainStream, type StartedChild, startOnWindows } from './windows-children.ts';

const SHELL = '/bin/sh';
/** Of a Unix socket on macOS. */
const LONGEST_SOCKET_PATH = 103;

/** A child's output, through a stream of Node. */
export class ChildOutput extends ReadableFile {
  private readonly resources: Resources;
  /** Undefined once it has been handed on. */
  private stream: Readable | undefined;

  constructor(resources: Resources, stream: Readable) {
    super(stream, descriptorOf(stream));
    this.resources = resources;
    this.stream = stream;
    resources.open.add(this);
  }

  /** Resolves once all that the child has left is `available`, which is all that Java reads after its end. */
  async settle(): Promise<void> {
    if (this.stream) await this.input.gather();
  }

  /** Makes it the input of the next child of a pipeline. */
  handOn(to: Writable): void {
    const stream = this.stream as Readable;
    this.stream = undefined;
    to.on('error', () => {}).once('close', () => stream.destroy());
    this.input.divert(to);
  }

  override close(): void {
    if (this.resources.open.delete(this)) this.stream?.destroy();
  }
}

/** A child's input, through a stream of Node. */
class ChildInput extends WritableFile {
  private readonly resources: Resources;

  constructor(resources: Resources, stream: Writable) {
    super(stream.on('error', () => this.notify()));
    this.resources = resources;
    resources.open.add(this);
  }

  /** Where it can, it writes past Node, which would tell of a broken pipe only at the next write. */
  override write(bytes: Uint8Array): number {
    const fd = this.stream.writableLength === 0 ? descriptorOf(this.stream) : undefined;
    try {
      if (fd !== undefined) return fs.writeSync(fd, bytes);
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
    }
    return super.write(bytes);
  }

  override close(): void {
    const { resources, stream } = this;
    if (!resources.open.delete(this)) return;
    super.close();
    if (stream.destroyed) return;
    const flushed = new Promise((resolve) => stream.once('finish', resolve).once('close', resolve));
    if (stream.writableLength > 0) resources.flush(flushed, () => stream.destroy());
    stream.end(() => stream.destroy());
  }
}

/** It may also be a stream to copy to or from. */
export type ChildStream = PlainStream | WritableFile | ChildOutput;

/** Our end and the child's. Node gives each stream a pipe of its own, which would lose the order of the two outputs. */
async function socketPair(): Promise<Socket[]> {
  const net = load('node:net');
  const isShort = Buffer.byteLength(join(tmpdir(), 'tazza-XXXXXX/pair')) <= LONGEST_SOCKET_PATH;
  const folder = fs.mkdtempSync(join(isShort ? tmpdir() : '/tmp', 'tazza-'));
  const server = net.createServer({ pauseOnConnect: true });
  try {
    await once(server.listen({ path: join(folder, 'pair'), exclusive: true }), 'listening');
    const ours = net.connect(join(folder, 'pair'));
    const [[theirs]] = await Promise.all([once(server, 'connection'), once(ours, 'connect')]);
    return [ours, theirs];
  } finally {
    server.close();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function merge(streams: readonly Readable[]): Duplex {
  const merged = new (load('node:stream').PassThrough)();
  let open = streams.length;
  for (const stream of streams) {
    stream.on('error', () => {}).once('close', () => --open === 0 && merged.end());
    stream.pipe(merged, { end: false });
  }
  return merged.once('close', () => streams.forEach((stream) => stream.destroy()));
}

async function start(
  path: string,
  command: Command,
  stdio: (number | 'pipe' | Socket)[],
): Promise<import('node:child_process').ChildProcess> {
  const { commandLine } = command;
  const naming = { argv0: commandLine ?? command.program, windowsVerbatimArguments: commandLine !== undefined };
  const options = { ...naming, cwd: command.directory, env: command.environment, stdio };
  try {
    const child = load('node:child_process').spawn(path, commandLine === undefined ? command.args : [], options);
    if (child.pid === undefined) await once(child, 'spawn');
    return child;
  } catch (error) {
    if (IS_WINDOWS || path === SHELL || codeOf(error) !== 'ENOEXEC') throw error;
    // As for `execvp`, a file that the kernel cannot run is a script.
    return start(SHELL, { ...command, program: SHELL, args: [path, ...command.args] }, stdio);
  }
}

async function startInNode(path: string, command: Command, streams: readonly PlainStream[]): Promise<StartedChild> {
  const isMerged = streams[2] === 'output';
  const [ours, theirs] = isMerged && !IS_WINDOWS ? await socketPair() : [];
  const stdio = streams.map((stream, index) => (typeof stream === 'number' ? stream : (index && theirs) || 'pipe'));
  const child = await start(path, command, stdio)
    .catch((error) => {
      ours?.destroy();
      throw error;
    })
    .finally(() => theirs?.destroy());
  child.unref();
  const pipes = [child.stdin, child.stdout, child.stderr] as Duplex[];
  if (isMerged) pipes[1] = ours ?? merge(pipes.slice(1));
  const status = new Promise<number>((done) =>
    child.once('exit', (code, signal) => done(signal ? 128 + constants.signals[signal] : (code as number))),
  );
  return { pid: child.pid as number, pipes, status };
}

export async function spawnInNode(
  resources: Resources,
  path: string,
  command: Command,
  streams: readonly ChildStream[],
): Promise<ChildProcess> {
  const plain = streams.map((stream) => (typeof stream === 'object' ? 'pipe' : stream));
  const child = hasWin32() ? startOnWindows(resources, path, command, plain) : await startInNode(path, command, plain);
  const pipes = streams.map((stream, index): OpenFile | undefined => {
    const end = child.pipes[index];
    if (stream instanceof ChildOutput) stream.handOn(end);
    else if (stream instanceof WritableFile) end.pipe(stream.stream, { end: false });
    if (stream !== 'pipe') return undefined;
    return index === 0 ? new ChildInput(resources, end) : new ChildOutput(resources, end);
  });
  const exited = child.status.then(async (status) => {
    await Promise.all(pipes.map((pipe) => pipe instanceof ChildOutput && pipe.settle()));
    return status;
  });
  return { pid: child.pid, pipes, exited };
}
