import type { Runtime } from '@tazza/runtime';
import { SystemError } from '../hosts/index.ts';
import { Registry } from '../posix/registry.ts';

/** What a `HANDLE` names, unless that is a file's contents. By itself it is an event, which nothing waits for. */
export class KernelObject {
  close(): void {}
}

/** A file or folder that is open for its attributes, or to be watched. A host needs only the path for that. */
export class PathHandle extends KernelObject {
  readonly path: string;
  readonly followsLinks: boolean;
  watch: KernelObject | undefined;

  constructor(path: string, followsLinks: boolean) {
    super();
    this.path = path;
    this.followsLinks = followsLinks;
  }

  override close(): void {
    this.watch?.close();
  }
}

export class Handles extends Registry<KernelObject> {}

export function objectAt<T extends KernelObject>(
  vm: Pick<Runtime, 'state'>,
  handle: bigint,
  type: new (...args: never[]) => T,
): T {
  const object = vm.state(Handles).get(handle);
  if (!(object instanceof type)) throw new SystemError('EBADF');
  return object;
}
