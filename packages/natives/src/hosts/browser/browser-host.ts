import type { EventLoop } from '@tazza/runtime';
import { checkOptions, type Expectation, FUNCTION, hasMethod, VARIABLES } from '../arguments.ts';
import {
  FileType,
  Host,
  type Identity,
  type Network,
  OpenFile,
  type Platform,
  type StandardStream,
  SystemError,
} from '../index.ts';
import { MemoryFileSystem } from './memory-file-system.ts';

export interface BrowserHostOptions {
  /** The default is empty. */
  readonly stdin?: OpenFile;
  /** Each of these two gets bytes that it may keep. The default is the console, a line at a time. */
  readonly stdout?: (bytes: Uint8Array) => void;
  readonly stderr?: (bytes: Uint8Array) => void;
  readonly environment?: Readonly<Record<string, string>>;
  /** The default is the home folder. */
  readonly workingDirectory?: string;
  /** Fills up to 65,536 bytes for the random devices. The default is the browser's secure generator. */
  readonly random?: (bytes: Uint8Array<ArrayBuffer>) => void;
}

const OPTIONS: Record<keyof BrowserHostOptions, Expectation> = {
  stdin: ['an InputPipe or another OpenFile', (value) => hasMethod(value, 'poll')],
  stdout: FUNCTION,
  stderr: FUNCTION,
  environment: VARIABLES,
  workingDirectory: ['an absolute path', (value) => typeof value === 'string' && value.startsWith('/')],
  random: FUNCTION,
};

const HOME = '/home/user';
const USER = 1000;
/** The most that `getRandomValues` gives at once. */
const RANDOM_BYTES = 65536;
/** A page cannot know the machine's. A quarter of it is the default heap. */
const TOTAL_MEMORY = 2 ** 30;
const LOCALE = { language: 'en', country: 'US', variant: undefined };

/** A device or a standard stream that never waits. */
class Stream extends OpenFile {
  private readonly give: (into: Uint8Array) => number;
  private readonly take: (bytes: Uint8Array) => void;

  constructor(give: (into: Uint8Array) => number = () => 0, take: (bytes: Uint8Array) => void = () => {}) {
    super();
    this.give = give;
    this.take = take;
  }

  override get type(): number {
    return FileType.CharacterDevice;
  }

  override read(into: Uint8Array): number {
    return this.give(into);
  }

  override write(bytes: Uint8Array): number {
    try {
      this.take(bytes.slice());
    } catch {
      throw new SystemError('EPIPE');
    }
    return bytes.length;
  }

  close(): void {}
}

/** The console adds a line break to whatever it is given. */
class Lines {
  private readonly decoder = new TextDecoder();
  private readonly print: (line: string) => void;
  private rest = '';

  constructor(print: (line: string) => void) {
    this.print = print;
  }

  readonly write = (bytes: Uint8Array): void => {
    const lines = this.decoder.decode(bytes, { stream: true }).split('\n');
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() as string;
    for (const line of lines) this.print(line);
  };

  flush(): void {
    if (this.rest) this.write(Uint8Array.of(10));
  }
}

/**
 * A page or a worker, as a small Linux machine with files in memory, and no processes. But for the time
 * zone it is the same in every browser, so that one start-up snapshot serves them all.
 */
export class BrowserHost extends Host {
  readonly eventLoop: EventLoop = {
    now: () => performance.now(),
    // A timer would be held back by 4 ms, and by far more in a hidden tab.
    defer: (callback) => {
      this.deferred.push(callback);
      this.channel.port2.postMessage(undefined);
    },
    setTimer(callback, milliseconds) {
      const timer = setTimeout(callback, milliseconds);
      return () => clearTimeout(timer);
    },
  };
  readonly files: MemoryFileSystem;
  /** `@tazza/network` sets it. */
  attachedNetwork: (Network & { close(): void }) | undefined;
  private readonly options: BrowserHostOptions;
  private readonly channel = new MessageChannel();
  private readonly deferred: (() => void)[] = [];
  private readonly console = [new Lines((line) => console.log(line)), new Lines((line) => console.error(line))];

  constructor(options: BrowserHostOptions = {}) {
    super();
    checkOptions(options, OPTIONS);
    this.options = options;
    this.channel.port1.onmessage = () => this.deferred.shift()?.();
    this.files = new MemoryFileSystem(this.platform().workingDirectory, this.identity(), () => this.wallClock());
    for (const folder of [HOME, '/tmp']) this.files.makeDirectories(folder);
    const random = (into: Uint8Array): number => this.fillRandomly(into);
    const devices = { null: () => 0, zero: (into: Uint8Array) => into.fill(0).length, random, urandom: random };
    for (const [name, give] of Object.entries(devices)) this.files.putDevice(`/dev/${name}`, () => new Stream(give));
  }

  wallClock(): bigint {
    return BigInt(Date.now()) * 1_000_000n;
  }

  monotonicClock(): bigint {
    return BigInt(Math.round(performance.now() * 1e6));
  }

  /** All Java threads share the one that the VM is on. */
  processors(): number {
    return 1;
  }

  totalMemory(): number {
    return TOTAL_MEMORY;
  }

  platform(): Platform {
    return {
      osName: 'Linux',
      osVersion: '6.0',
      osArch: 'amd64',
      userName: 'user',
      userHome: HOME,
      workingDirectory: this.options.workingDirectory ?? HOME,
      temporaryDirectory: '/tmp',
      displayLocale: LOCALE,
      formatLocale: LOCALE,
      encoding: 'UTF-8',
      pathEncoding: 'UTF-8',
    };
  }

  identity(): Identity {
    return { pid: 1, user: USER, group: USER, effectiveUser: USER, effectiveGroup: USER, groups: [USER] };
  }

  environment(): Readonly<Record<string, string>> {
    return this.options.environment ?? {};
  }

  timeZone(): string | undefined {
    return Intl.DateTimeFormat().resolvedOptions().timeZone;
  }

  openStandardStream(stream: StandardStream): OpenFile {
    return stream === 0 ? (this.options.stdin ?? new Stream()) : new Stream(undefined, this.output(stream));
  }

  writeLine(stream: 1 | 2, line: string): void {
    this.output(stream)(new TextEncoder().encode(`${line}\n`));
  }

  override network(): Network {
    return this.attachedNetwork ?? super.network();
  }

  async dispose(): Promise<void> {
    this.attachedNetwork?.close();
    this.channel.port1.close();
    for (const lines of this.console) lines.flush();
    await this.files.unmount();
  }

  private output(stream: 1 | 2): (bytes: Uint8Array) => void {
    return (stream === 1 ? this.options.stdout : this.options.stderr) ?? this.console[stream - 1].write;
  }

  private fillRandomly(into: Uint8Array): number {
    const bytes = new Uint8Array(Math.min(into.length, RANDOM_BYTES));
    if (this.options.random) this.options.random(bytes);
    else crypto.getRandomValues(bytes);
    into.set(bytes);
    return bytes.length;
  }
}
