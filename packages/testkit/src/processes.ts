import { execFile } from 'node:child_process';
import type { JdkLocation } from '@tazza/jdk-shim/node';
import { testJdk } from './jdks.ts';
import { newFolder } from './workspace.ts';

export interface RunOptions {
  /** The default is {@link testJdk}. */
  jdk?: JdkLocation;
  input?: string | Uint8Array;
  /** The default is a new empty folder. */
  cwd?: string;
  /** Added to the process's own. */
  env?: Readonly<Record<string, string | undefined>>;
  /** In milliseconds. */
  timeout?: number;
}

export interface Outcome {
  /** The exit status, or the name of the signal that ended the process. */
  status: number | string;
  stdout: string;
  stderr: string;
}

/** Less than a test's own limit, so that the test can say what had been printed. */
const TIMEOUT = 110_000;

export function withDefaults({ jdk, input, cwd, env, timeout }: RunOptions): Required<RunOptions> {
  return {
    jdk: jdk ?? testJdk(),
    input: input ?? '',
    cwd: cwd ?? newFolder(),
    env: { ...process.env, LC_ALL: 'C.UTF-8', ...env },
    timeout: timeout ?? TIMEOUT,
  };
}

/** A program goes on when the JIT fails on a method, but a test must not. */
export function checkCompiler(outcome: Outcome): Outcome {
  const failure = /^Tazza VM warning: .* stays interpreted: the compiler failed .*/m.exec(outcome.stderr);
  if (failure) throw new Error(failure[0]);
  return outcome;
}

/** What a process prints and how it ends, whatever that is. */
export function run(file: string, args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const { input, cwd, env, timeout } = withDefaults(options);
  return new Promise<Outcome>((resolve) => {
    const settings = { cwd, env, timeout, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 } as const;
    const child = execFile(file, args, settings, (error, stdout, stderr) =>
      resolve({ status: error ? (error.signal ?? error.code ?? 1) : 0, stdout, stderr }),
    );
    child.stdin?.on('error', () => {}).end(input);
  }).then(checkCompiler);
}
