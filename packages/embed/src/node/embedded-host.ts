import { Readable, Writable } from 'node:stream';
import {
  type FileSystem,
  Host,
  type Network,
  type OpenFile,
  type Processes,
  Quota,
  type StandardStream,
} from '@tazza/natives';
import { NodeHost } from '@tazza/natives/node';
import type { EventLoop } from '@tazza/runtime';
import type { CreateVmOptions, Output, Policy } from '../api.ts';
import { ConfinedFiles } from './policy/confined-files.ts';
import { DEFAULT_LIMITS } from './policy/limits.ts';
import { confineOutput } from './policy/output.ts';
import type { Grants } from './policy/places.ts';
import { confineSocketFiles } from './policy/socket-files.ts';
import { confineOnWindows } from './policy/windows-files.ts';

const LONGEST_TIMER = 2 ** 31 - 1;
const LARGEST_BACKLOG = 16 * 2 ** 20;

function writableOf(output: Output | undefined): Writable | undefined {
  if (output === undefined || output instanceof Writable) return output;
  const write = (bytes: Uint8Array, _: unknown, done: (error?: Error) => void): void => {
    try {
      output.write(bytes);
    } catch (cause) {
      return done(new Error('the output failed', { cause }));
    }
    done();
  };
  // Each write is over when it returns, so Java never has to wait. After a failure, Java's writes fail.
  return new Writable({ write, highWaterMark: LONGEST_TIMER }).on('error', () => {});
}

function readableOf(input: CreateVmOptions['stdin']): Readable | undefined {
  if (input === undefined || input instanceof Readable) return input;
  return Readable.from(typeof input === 'string' || input instanceof Uint8Array ? [input] : input);
}

/** The machine, for a VM that shares its process: it handles no signals, and holds the process only while busy. */
export class EmbeddedHost extends NodeHost {
  override readonly eventLoop: EventLoop = {
    now: () => performance.now(),
    // An immediate that is not referenced would wait for the next event, however far off.
    defer: (callback) => void (this.isBusy ? setImmediate(callback) : setTimeout(callback).unref()),
    setTimer(callback, milliseconds) {
      const timer = setTimeout(callback, milliseconds).unref();
      return () => clearTimeout(timer);
    },
  };
  declare files: FileSystem;
  private isBusy = true;
  private readonly anchor = setInterval(() => {}, LONGEST_TIMER);
  private readonly policy: Policy | undefined;
  private readonly writeQuota: Quota;
  private readonly outputs: readonly unknown[];

  constructor({ stdin, stdout, stderr, environment, policy }: CreateVmOptions) {
    super({
      stdin: readableOf(stdin ?? (policy && '')),
      stdout: writableOf(stdout),
      stderr: writableOf(stderr),
      environment: environment ?? (policy && {}),
      handlesSignals: false,
    });
    this.policy = policy && { ...policy };
    this.writeQuota = new Quota(policy && (policy.maxBytesWritten ?? DEFAULT_LIMITS.maxBytesWritten));
    this.outputs = [undefined, stdout, stderr];
  }

  keepAlive(isBusy: boolean): void {
    this.isBusy = isBusy;
    this.anchor[isBusy ? 'ref' : 'unref']();
  }

  confine(policy: Policy, grants: Grants): void {
    this.descriptorLimit = policy.maxOpenFiles ?? DEFAULT_LIMITS.maxOpenFiles;
    this.memoryQuota = new Quota(policy.maxMemory ?? DEFAULT_LIMITS.maxMemory);
    const confinement = { ...grants, hasMemory: policy.memory === true, diskQuota: this.writeQuota };
    this.files =
      process.platform === 'win32' ? confineOnWindows(this, confinement) : new ConfinedFiles(this, confinement);
  }

  override openStandardStream(stream: StandardStream): OpenFile {
    const file = super.openStandardStream(stream);
    return this.policy && stream !== 0 ? confineOutput(file, this.writeQuota) : file;
  }

  /** Java can make the VM log, and a line cannot wait for room. */
  override writeLine(stream: 1 | 2, line: string): void {
    const output = this.outputs[stream];
    const backlog = output instanceof Writable ? output.writableLength : 0;
    if (line.length >= this.writeQuota.free || (this.policy && backlog > LARGEST_BACKLOG)) return;
    this.writeQuota.take(line.length + 1, 'EDQUOT');
    super.writeLine(stream, line);
  }

  override network(): Network {
    const { files, policy } = this;
    if (policy && !policy.network) return Host.prototype.network();
    if (!policy) return super.network();
    return confineSocketFiles(super.network(), files instanceof ConfinedFiles ? files : undefined);
  }

  override processes(): Processes {
    return !this.policy || this.policy.processes ? super.processes() : Host.prototype.processes();
  }

  override dispose(): Promise<void> {
    clearInterval(this.anchor);
    return super.dispose();
  }
}
