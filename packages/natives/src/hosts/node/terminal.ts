import { SystemError } from '../index.ts';
import { HiddenLine } from './hidden-line.ts';
import { load } from './lazy.ts';
import { IS_LINUX, IS_WINDOWS } from './system.ts';
import type { Resources } from './resources.ts';

const ECHO = 8;
/** The index of `c_lflag` among the 32-bit words of a `struct termios`. */
const LOCAL_FLAGS = IS_LINUX ? 3 : 6;

function stty(argument: string): string {
  const { spawnSync } = load('node:child_process');
  const { status, stdout } = spawnSync('/bin/stty', [argument], { stdio: ['inherit', 'pipe', 'ignore'] });
  if (status !== 0) throw new SystemError('ENOTTY');
  return String(stdout);
}

/** Set while a console of Windows shows nothing. */
let hidden: HiddenLine | undefined;

/** What a program is to read for these keys of the terminal. */
export function edited(keys: Uint8Array): Uint8Array {
  return hidden ? Buffer.from(hidden.edit(Buffer.from(keys).toString())) : keys;
}

/** To change the console's mode past Node would leave a read that is under way showing the password. */
function setEchoOnWindows(isOn: boolean): boolean {
  if (!process.stdin.isTTY) throw new SystemError('ENOTTY');
  const wasOn = hidden === undefined;
  process.stdin.setRawMode(!isOn);
  hidden = isOn ? undefined : (hidden ?? new HiddenLine(() => process.emit('SIGINT') || process.kill(process.pid)));
  return wasOn;
}

/** Node's raw mode would also turn off line editing. */
export function setEcho({ libc }: Resources, isOn: boolean): boolean {
  if (IS_WINDOWS) return setEchoOnWindows(isOn);
  if (!libc.isAvailable()) {
    const wasOn = stty('-a').split(/\s+/).includes('echo');
    stty(isOn ? 'echo' : '-echo');
    return wasOn;
  }
  const termios = new Uint32Array(32);
  libc.call('tcgetattr', 0, termios);
  const wasOn = (termios[LOCAL_FLAGS] & ECHO) !== 0;
  termios[LOCAL_FLAGS] = isOn ? termios[LOCAL_FLAGS] | ECHO : termios[LOCAL_FLAGS] & ~ECHO;
  libc.call('tcsetattr', 0, 0, termios);
  return wasOn;
}
