import type { ObjectReference } from '@tazza/heap-gc';
import type { Handle } from '../heap/handles.ts';

/** A Java exception that has an object. It is valid until the task that caught or made it ends. */
export class Thrown {
  private readonly handle: Handle;

  constructor(handle: Handle) {
    this.handle = handle;
  }

  get object(): ObjectReference {
    return this.handle.object;
  }
}
