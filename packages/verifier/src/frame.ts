import type { Locals } from './locals.ts';
import type { Stack } from './operand-stack.ts';

/** The type state at an instruction (JVMS 4.10.1.3). */
export interface Frame {
  locals: Locals;
  stack: Stack;
  /** Whether this is a constructor that may not have called `super()` or `this()` yet. */
  thisUninitialized: boolean;
}
