import type { InspectedThread, Invocation, Method } from '@tazza/inspect';
import { JdwpError } from '../constants.ts';
import type { Reader } from '../reader.ts';
import type { Writer } from '../writer.ts';
import type { Command, CommandContext } from './command.ts';

const InvokeOptions = { SINGLE_THREADED: 1, NONVIRTUAL: 2 } as const;

/** Reads the arguments and options that end each command that calls a method, and answers once the call is over. */
export function invoke(
  input: Reader,
  out: Writer,
  session: CommandContext,
  thread: InspectedThread,
  call: Omit<Invocation, 'args'>,
): Promise<void> {
  session.requireRunning();
  const args = input.list(() => input.value());
  const options = input.int();
  const kind = call.kind === 'virtual' && options & InvokeOptions.NONVIRTUAL ? 'exact' : call.kind;
  const isAlone = (options & InvokeOptions.SINGLE_THREADED) !== 0;
  return new Promise((resolve) =>
    session.threads.invoke(thread, { ...call, kind, args }, isAlone, ({ value, exception }) => {
      if (exception === 0) out.value(value);
      else out.taggedObject(0);
      resolve(void out.taggedObject(exception));
    }),
  );
}

function checked(method: Method, isFit: boolean): Method {
  if (!isFit) throw new JdwpError('INVALID_METHODID');
  return method;
}

const invokeStatic: Command = (input, out, session) => {
  const [type, thread, method] = [input.type(), input.thread(), input.method()];
  const isFit = method.isStatic && type.isSubtypeOf(method.holder);
  return invoke(input, out, session, thread, { kind: 'exact', method: checked(method, isFit) });
};

export const classType: Record<number, Command> = {
  1: function Superclass(input, out) {
    const type = input.type();
    out.type(type.isInterface ? undefined : type.superclass);
  },
  2: function SetValues(input, _, { inspector }) {
    input.type();
    input.list(() => {
      const field = input.field();
      inspector.objects.setField(0, field, input.untaggedValue(field.descriptor));
    });
  },
  3: invokeStatic,
  4: function NewInstance(input, out, session) {
    const [type, thread, method] = [input.type(), input.thread(), input.method()];
    const isFit = method.name === '<init>' && method.holder === type;
    return invoke(input, out, session, thread, { kind: 'new', method: checked(method, isFit) });
  },
};

export const arrayType: Record<number, Command> = {
  1: function NewInstance(input, out, { inspector }) {
    out.taggedObject(inspector.objects.newArray(input.type(), input.int()));
  },
};

export const interfaceType: Record<number, Command> = { 1: invokeStatic };
