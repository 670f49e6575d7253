import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { newFolder } from '@tazza/testkit';
import { expect, onTestFinished } from 'vitest';

export const EVENTUALLY = { timeout: 100_000, interval: 20 };

/** Starts a process, and resolves once it has printed `ready`. */
export async function start([file, ...args]) {
  const cwd = newFolder();
  const child = spawn(file, args, { cwd, env: { ...process.env, LC_ALL: 'C.UTF-8' } });
  const closed = once(child, 'close');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const printed = async (pattern) => (await expect.poll(() => output, EVENTUALLY).toMatch(pattern), output);
  const end = (signal) => (child.kill(signal), closed);
  onTestFinished(() => end('SIGKILL'));
  await printed(/^ready$/m);
  return { child, cwd, printed, end };
}
