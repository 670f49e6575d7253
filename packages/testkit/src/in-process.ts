// Tazza in the test's own process.
import { Readable, Writable } from 'node:stream';
import { parseCommandLine } from '@tazza/launcher';
import { createVm, type Vm, type VmParts } from '@tazza/vm';
import { type JavaCommand, partsOf, runJava } from '@tazza/vm/node';
import { onTestFinished } from 'vitest';
import { checkCompiler, type Outcome, type RunOptions, withDefaults } from './processes.ts';
import { buildId, sharedFolder } from './workspace.ts';

class Capture extends Writable {
  private readonly chunks: Buffer[] = [];

  constructor() {
    super({ highWaterMark: 2 ** 30 });
  }

  override _write(chunk: Buffer, _: unknown, done: () => void): void {
    this.chunks.push(chunk);
    done();
  }

  get text(): string {
    return Buffer.concat(this.chunks).toString();
  }
}

function prepare(
  args: readonly string[],
  { jdk, input, env }: Required<RunOptions>,
): { command: JavaCommand; outcome(status: number): Outcome } {
  const streams = { stdout: new Capture(), stderr: new Capture() };
  const note = (line: string, stream: keyof typeof streams = 'stderr'): void => void streams[stream].write(`${line}\n`);
  const parsed = parseCommandLine(['--jdk', jdk.home, ...args], env, note);
  if ('text' in parsed) throw new TypeError(`expected arguments that start a VM, not ${args.join(' ')}`);
  const environment = JSON.parse(JSON.stringify(env)) as Record<string, string>;
  const host = { ...streams, stdin: Readable.from([Buffer.from(input)]), environment, handlesSignals: false };
  return {
    command: { ...parsed, host, cacheFolder: sharedFolder, buildId: buildId() },
    outcome: (status) => checkCompiler({ status, stdout: streams.stdout.text, stderr: streams.stderr.text }),
  };
}

/** A process has one working folder, so runs take turns. */
let queue: Promise<unknown> = Promise.resolve();

/** Does what `java` does with these arguments. It rejects where the command would print the VM's own error. */
export function tazza(args: readonly string[], options: RunOptions & { cacheFolder?: string } = {}): Promise<Outcome> {
  const result = queue.then(async () => {
    const settings = withDefaults(options);
    const before = process.cwd();
    process.chdir(settings.cwd);
    try {
      const { command, outcome } = prepare(args, settings);
      const { cacheFolder = sharedFolder } = options;
      return outcome(await runJava({ ...command, cacheFolder, signal: AbortSignal.timeout(settings.timeout) }));
    } finally {
      process.chdir(before);
    }
  });
  queue = result.catch(() => {});
  return result;
}

export interface StartedVm {
  vm: Vm;
  /** Runs the program that the arguments named. */
  launch(): Promise<Outcome>;
  /** What has been printed so far. */
  printed(): Omit<Outcome, 'status'>;
}

/**
 * A VM that has yet to run its program, in the process's working folder. It is disposed of when the test ends.
 * @param options `parts` may swap what the VM is made of. With `isKept`, the caller disposes of it
 */
export async function startVm(
  args: readonly string[] = ['-version'],
  options: Omit<RunOptions, 'cwd' | 'timeout'> & { parts?(usual: VmParts): Partial<VmParts>; isKept?: boolean } = {},
): Promise<StartedVm> {
  const { command, outcome } = prepare(args, withDefaults({ ...options, cwd: '.' }));
  const usual = await partsOf(command);
  const vm = await createVm({ ...usual, ...options.parts?.(usual) });
  if (!options.isKept) onTestFinished(() => vm.dispose());
  return { vm, launch: () => vm.launch(command.launch).then(outcome), printed: () => outcome(0) };
}
