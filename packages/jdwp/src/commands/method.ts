import { type Method, variablesOf } from '@tazza/inspect';
import { JdwpError } from '../constants.ts';
import type { Reader } from '../reader.ts';
import type { Command } from './command.ts';

function readMethod(input: Reader): Method {
  input.type();
  const method = input.method();
  if (method.isNative) throw new JdwpError('NATIVE_METHOD');
  return method;
}

const variableTable =
  (isGeneric: boolean): Command =>
  (input, out) => {
    const method = readMethod(input);
    // javac writes no table for a method with no variables, so the other methods show whether it was asked for them.
    const hasTables = method.holder.methods.some(({ code }) => code?.attribute('LocalVariableTable'));
    if (!hasTables) throw new JdwpError('ABSENT_INFORMATION');
    out.int(method.argumentSlots).list(variablesOf(method), ({ start, name, descriptor, signature, length, slot }) => {
      out.long(start).string(name).string(descriptor);
      if (isGeneric) out.string(signature ?? '');
      out.int(length).int(slot);
    });
  };

export const method: Record<number, Command> = {
  1: function LineTable(input, out) {
    const { code } = readMethod(input);
    out.long(code ? 0 : -1).long((code?.bytecode.length ?? 0) - 1);
    out.list(code?.lineNumbers ?? [], ({ start, line }) => out.long(start).int(line));
  },
  2: variableTable(false),
  3: function Bytecodes(input, out) {
    input.type();
    out.bytes(input.method().code?.bytecode ?? new Uint8Array());
  },
  // Only the id 0 names an obsolete method.
  4: function IsObsolete(input, out) {
    input.type();
    out.boolean(input.id() === 0);
  },
  5: variableTable(true),
};
