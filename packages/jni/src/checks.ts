// What the public functions ask of their arguments.
import type { Runtime } from '@tazza/runtime';
import { MODES } from './mode.ts';
import type { BridgeOptions } from './options.ts';
import type { Platform } from './platform.ts';

export function check(isRight: boolean, name: string, expected: string): void {
  if (!isRight) throw new TypeError(`${name} must be ${expected}`);
}

export function checkRuntime(vm: Pick<Runtime, 'scheduler'>): void {
  check(vm?.scheduler !== undefined, 'vm', 'a Runtime, such as the `runtime` of a VM');
}

export function checkPlatform(platform: Platform, name: string): void {
  check(typeof platform?.libc === 'function', name, 'a Platform, such as koffiPlatform() of @tazza/jni/node gives');
}

export function checkOptions(options: BridgeOptions): void {
  checkPlatform(options?.platform, 'options.platform');
  const { mode, print, library } = options;
  check(mode === undefined || MODES.includes(mode), 'options.mode', `one of ${MODES.join(', ')}`);
  check(print === undefined || typeof print === 'function', 'options.print', 'a function');
  check(library === undefined || typeof library?.findNative === 'function', 'options.library', 'a ClassLibrary');
}
