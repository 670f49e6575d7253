import type { Runtime } from '@tazza/runtime';
import { attempt } from '../hosts/errors.ts';
import { type FileSystem, Host } from '../hosts/index.ts';

/** The host's files. No other thread runs during a call on them. */
export function filesOf(vm: Pick<Runtime, 'provided'>): FileSystem {
  return vm.provided(Host).files;
}

/** The whole of a small text file, or nothing if it cannot be read. */
export function readLines(vm: Pick<Runtime, 'provided'>, path: string): string[] {
  const file = attempt(() => filesOf(vm).open(path, { read: true }));
  if (!file) return [];
  const decoder = new TextDecoder();
  const chunk = new Uint8Array(65536);
  let text = '';
  for (let count; (count = attempt(() => file.read(chunk)) ?? 0) > 0;) {
    text += decoder.decode(chunk.subarray(0, count), { stream: true });
  }
  file.close();
  return text.split('\n').filter(Boolean);
}
