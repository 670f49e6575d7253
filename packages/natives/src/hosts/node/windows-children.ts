// Children by `CreateProcess`. Node would put them in a job that ends with this process, and a build tool's daemon must not.
import type { Duplex } from 'node:stream';
import { type Command, SystemError } from '../index.ts';
import { load } from './lazy.ts';
import type { Resources } from './resources.ts';
import { mustWin32, OWN_PROCESS, win32 } from './win32.ts';

/** Duplex and overlapped, as Node's own are. It must be the first of its name, and takes no remote client. */
const Pipe = { OPEN_MODE: 0x4008_0003, MODE: 8, BUFFER: 65536 } as const;
const [READ_AND_WRITE, OPEN_EXISTING, DUPLICATE_SAME_ACCESS] = [0xc000_0000, 3, 2];
const Create = { UnicodeEnvironment: 0x400, NoWindow: 0x800_0000 } as const;
/** `STARTUPINFOW` */
const Startup = { SIZE: 104, flags: 60, handles: 80, USE_HANDLES: 0x100 } as const;
/** The most milliseconds between two looks at a child. A wait would take one of Node's few threads for each. */
const LONGEST_PAUSE = 50;

/** A descriptor to inherit, a new pipe, or for errors the same pipe as the output. */
export type PlainStream = number | 'pipe' | 'output';

/** A child that has been started, with this process's end of each new pipe. */
export interface StartedChild {
  readonly pid: number;
  readonly pipes: readonly Duplex[];
  readonly status: Promise<number>;
}

/** So that Microsoft's C library reads it as one argument. */
export function quoteArgument(word: string): string {
  return /^[^\s"]+$/.test(word)
    ? word
    : `"${word.replace(/(\\*)("|$)/g, (_, run: string, end: string) => run + run + (end && '\\"'))}"`;
}

function environmentBlock({ environment }: Command): Buffer {
  const variables = Object.entries(environment).sort(([a], [b]) => (a.toUpperCase() < b.toUpperCase() ? -1 : 1));
  return Buffer.from(`${variables.map(([name, value]) => `${name}=${value}`).join('\0')}\0\0`, 'utf16le');
}

function watch({ open }: Resources, handle: number, pipes: StartedChild['pipes']): Promise<number> {
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const child = { close: (): void => void (clearTimeout(timer), open.delete(child), win32('CloseHandle', handle)) };
    const look = (pause: number): void => {
      if (!open.has(child)) return;
      clearTimeout(timer);
      if (win32('WaitForSingleObject', handle, 0) !== 0) {
        timer = setTimeout(look, pause, Math.min(2 * pause, LONGEST_PAUSE)).unref();
        return;
      }
      const status = new Uint32Array(1);
      win32('GetExitCodeProcess', handle, status);
      child.close();
      // As with Node's own children, a write to one that has ended fails.
      pipes.at(0)?.destroy();
      resolve(status[0]);
    };
    open.add(child);
    pipes.forEach((pipe) => pipe.once('end', () => look(1)));
    look(1);
  });
}

export function startOnWindows(
  resources: Resources,
  path: string,
  command: Command,
  streams: readonly PlainStream[],
): StartedChild {
  const pipes: Duplex[] = [];
  const temporary: number[] = [];

  function newPipe(index: number): number {
    const name = `\\\\.\\pipe\\tazza-${crypto.randomUUID()}`;
    const ours = mustWin32('CreateNamedPipeW', name, Pipe.OPEN_MODE, Pipe.MODE, 1, Pipe.BUFFER, Pipe.BUFFER, 0, null);
    temporary.push(ours);
    const theirs = mustWin32('CreateFileW', name, READ_AND_WRITE, 0, null, OPEN_EXISTING, 0, 0);
    temporary.push(theirs);
    const fd = win32('uv_open_osfhandle', ours);
    if (fd === -1) throw new SystemError('EMFILE');
    temporary.splice(temporary.indexOf(ours), 1);
    pipes[index] = new (load('node:net').Socket)({ fd, readable: index !== 0, writable: index === 0 });
    return theirs;
  }

  function inheritable(handle: number): bigint {
    const copy = new BigInt64Array(1);
    // A process need not have standard handles.
    if (handle <= 0) return 0n;
    mustWin32('DuplicateHandle', OWN_PROCESS, handle, OWN_PROCESS, copy, 0, 1, DUPLICATE_SAME_ACCESS);
    temporary.push(Number(copy[0]));
    return copy[0];
  }

  try {
    const [startup, made] = [Buffer.alloc(Startup.SIZE), Buffer.alloc(24)];
    startup.writeUInt32LE(Startup.SIZE);
    startup.writeUInt32LE(Startup.USE_HANDLES, Startup.flags);
    let handle = 0;
    for (const [index, stream] of streams.entries()) {
      if (stream !== 'output') handle = stream === 'pipe' ? newPipe(index) : win32('uv_get_osfhandle', stream);
      startup.writeBigInt64LE(inheritable(handle), Startup.handles + 8 * index);
    }
    // As on HotSpot, a child that inherits no stream has a console of its own, unseen, which Ctrl-C does not reach.
    const sharesConsole = streams.some((stream, index) => stream === index) && win32('GetConsoleWindow') !== 0;
    const flags = Create.UnicodeEnvironment | (sharesConsole ? 0 : Create.NoWindow);
    const line = command.commandLine ?? [command.program, ...command.args].map(quoteArgument).join(' ');
    const surroundings = [environmentBlock(command), command.directory ?? null, startup];
    mustWin32('CreateProcessW', path, Buffer.from(`${line}\0`, 'utf16le'), null, null, 1, flags, ...surroundings, made);
    temporary.push(Number(made.readBigInt64LE(8)));
    return { pid: made.readUInt32LE(16), pipes, status: watch(resources, Number(made.readBigInt64LE()), pipes) };
  } catch (error) {
    pipes.forEach((pipe) => pipe.destroy());
    throw error;
  } finally {
    for (const handle of temporary) win32('CloseHandle', handle);
  }
}
