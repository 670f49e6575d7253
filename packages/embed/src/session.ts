import { VmExitedError } from './api.ts';

/** All that the user's objects know of a VM. Closing it frees the VM's memory, whatever the user still holds. */
export class Session<Parts = unknown> {
  parts: Parts | undefined;
  /** Why the VM ended. */
  private ending: unknown;

  get wasDisposed(): boolean {
    return this.ending instanceof VmExitedError && this.ending.status === undefined;
  }

  open(): Parts {
    if (this.parts) return this.parts;
    throw this.ending instanceof VmExitedError ? new VmExitedError(this.ending.status) : this.ending;
  }

  close(ending: unknown): void {
    // Until a stack is read, it holds the receiver of each of its frames.
    if (ending instanceof Error) void ending.stack;
    if (this.parts) this.ending = ending;
    this.parts = undefined;
  }
}
