import { existsSync, realpathSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { type FileSystem, Host, type Network, type Processes } from '@tazza/natives/internal';
import { NodeHost } from '@tazza/natives/node';
import type { EventLoop } from '@tazza/runtime/internal';
import type { CreateVmOptions, Output, Policy } from '../../embed/api.ts';
import { ConfinedFiles, type Grants } from '../../embed/confined-files.ts';

const LONGEST_TIMER = 2 ** 31 - 1;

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
  private policy: Policy = { network: true, processes: true };

  constructor({ stdin, stdout, stderr, environment, policy }: CreateVmOptions) {
    super({
      stdin: readableOf(stdin ?? (policy && '')),
      stdout: writableOf(stdout),
      stderr: writableOf(stderr),
      environment: environment ?? (policy && {}),
      handlesSignals: false,
    });
  }

  keepAlive(isBusy: boolean): void {
    this.isBusy = isBusy;
    this.anchor[isBusy ? 'ref' : 'unref']();
  }

  /** Comes after the start, which may have to write a snapshot. */
  async confine(policy: Policy, grants: Grants): Promise<void> {
    this.policy = { ...policy };
    this.files = new ConfinedFiles(this.files, grants);
    if (!policy.memory) return;
    const { withMemoryFiles } = await import('./memory-files.ts');
    const named = [grants.jdk, ...grants.read, ...grants.write];
    const real = named.filter((path) => existsSync(path)).map((path) => realpathSync(path));
    this.files = withMemoryFiles(this, [...named, ...real]);
  }

  override network(): Network {
    return this.policy.network ? super.network() : Host.prototype.network();
  }

  override processes(): Processes {
    return this.policy.processes ? super.processes() : Host.prototype.processes();
  }

  override dispose(): Promise<void> {
    clearInterval(this.anchor);
    return super.dispose();
  }
}
