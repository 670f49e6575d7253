import { EventKind } from '../constants.ts';
import { arrayType, classType, interfaceType } from './class-type.ts';
import type { Command } from './command.ts';
import { method } from './method.ts';
import { arrayReference, classLoader, classObject, moduleReference, objectReference, string } from './objects.ts';
import { referenceType } from './reference-type.ts';
import { stackFrame, threadGroup, threadReference } from './threads.ts';
import { virtualMachine } from './virtual-machine.ts';

export type CommandSet = Readonly<Record<number, Command | undefined>>;

const eventRequest: CommandSet = {
  1: function Set(input, out, { events }) {
    out.int(events.set(input));
  },
  2: function Clear(input, _, { events }) {
    events.clear(input.byte(), input.int());
  },
  3: function ClearAllBreakpoints(_, __, { events }) {
    events.clear(EventKind.BREAKPOINT);
  },
};

/** By their numbers. Each command has its name from the specification. */
export const COMMAND_SETS: Readonly<Record<number, CommandSet | undefined>> = {
  1: virtualMachine,
  2: referenceType,
  3: classType,
  4: arrayType,
  5: interfaceType,
  6: method,
  9: objectReference,
  10: string,
  11: threadReference,
  12: threadGroup,
  13: arrayReference,
  14: classLoader,
  15: eventRequest,
  16: stackFrame,
  17: classObject,
  18: moduleReference,
};
