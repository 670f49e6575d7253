// What `import ... from 'tazza/display'` gives. A page that has its VM in a worker needs nothing else.
import { createDisplay as create } from '@tazza/display';

export interface DisplayOptions {
  /** Whether text that a program copies after a click, and not after Ctrl+C or Ctrl+X, waits for the user's consent. */
  asksToCopy?: boolean;
}

/** Makes an element a display. Send the port to the worker, and give it to `createVm` there as its `display`. */
export function createDisplay(element: Element, options?: DisplayOptions): MessagePort {
  return create(element, options);
}
