import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const IS_WINDOWS = process.platform === 'win32';
export const IS_MACOS = process.platform === 'darwin';

/** A step that failed. The message says what to do. */
export class SetupError extends Error {}

/** Standard output belongs to the Java program, so the set-up talks on standard error. */
export function say(text) {
  console.error(`tazza: ${text}`);
}

/** On Windows, npm and pnpm are batch files, which only a shell starts. No path there has a quotation mark. */
function start(command, args, options) {
  if (!IS_WINDOWS || !['npm', 'pnpm'].includes(command)) return spawnSync(command, args, options);
  return spawnSync([command, ...args.map((word) => `"${word}"`)].join(' '), { ...options, shell: true });
}

/** Runs a command at the root, leaving standard input unread, and returns whether it succeeded. */
export function run([command, ...args], options = {}) {
  return start(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/** What a command prints, or undefined if it is missing or fails. */
export function outputOf([command, ...args]) {
  const { status, stdout } = start(command, args, { cwd: root, stdio: ['ignore', 'pipe', 'ignore'] });
  return status === 0 ? stdout.toString().trim() : undefined;
}

/** A command as one would type it. */
export function quote(command) {
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}
