import { IS_LINUX } from './libc.ts';
import type { Resources } from './resources.ts';

const ECHO = 8;
/** The index of `c_lflag` among the 32-bit words of a `struct termios`. */
const LOCAL_FLAGS = IS_LINUX ? 3 : 6;

/** Node's raw mode would also turn off line editing. */
export function setEcho({ libc }: Resources, isOn: boolean): boolean {
  const termios = new Uint32Array(32);
  libc.call('tcgetattr', 0, termios);
  const wasOn = (termios[LOCAL_FLAGS] & ECHO) !== 0;
  termios[LOCAL_FLAGS] = isOn ? termios[LOCAL_FLAGS] | ECHO : termios[LOCAL_FLAGS] & ~ECHO;
  libc.call('tcsetattr', 0, 0, termios);
  return wasOn;
}
