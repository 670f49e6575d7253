import { SystemError } from '../index.ts';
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

/** Node's raw mode would also turn off line editing. */
export function setEcho({ libc }: Resources, isOn: boolean): boolean {
  if (!libc.isAvailable() && !IS_WINDOWS) {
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
