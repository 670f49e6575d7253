import type { Inspector } from '@tazza/inspect';
import { JdwpError } from '../constants.ts';
import type { Reader } from '../reader.ts';
import { invoke } from './class-type.ts';
import type { Command } from './command.ts';
import { readLimit, referenceIn, textIn } from './common.ts';

export const objectReference: Record<number, Command> = {
  1: function ReferenceType(input, out, { inspector }) {
    out.taggedType(inspector.objects.classOf(input.object()));
  },
  2: function GetValues(input, out, { inspector }) {
    const id = input.object();
    out.list(
      input.list(() => input.field()),
      (field) => out.value(inspector.objects.getField(id, field)),
    );
  },
  3: function SetValues(input, _, { inspector }) {
    const id = input.object();
    input.list(() => {
      const field = input.field();
      inspector.objects.setField(id, field, input.untaggedValue(field.descriptor));
    });
  },
  5: function MonitorInfo(input, out, { inspector }) {
    const id = input.object();
    const threads = inspector.threads();
    const owner = threads.find((thread) => thread.blocker !== id && thread.monitorEntries().includes(id));
    out.object(owner?.id ?? 0).int(owner?.monitorEntries().filter((entry) => entry === id).length ?? 0);
    out.list(
      threads.filter((thread) => thread.blocker === id),
      (thread) => out.object(thread.id),
    );
  },
  6: function InvokeMethod(input, out, session) {
    const [receiver, thread, , method] = [input.object(), input.thread(), input.type(), input.method()];
    if (!session.inspector.objects.classOf(receiver).isSubtypeOf(method.holder))
      throw new JdwpError('INVALID_METHODID');
    return invoke(input, out, session, thread, { kind: method.isStatic ? 'exact' : 'virtual', method, receiver });
  },
  7: function DisableCollection(input, _, { inspector, kept }) {
    const id = input.object();
    if (!kept.has(id)) inspector.ids.pin(id);
    kept.add(id);
  },
  8: function EnableCollection(input, _, { inspector, kept }) {
    const id = input.id();
    if (kept.delete(id)) inspector.ids.unpin(id);
  },
  9: function IsCollected(input, out, { inspector }) {
    out.boolean(inspector.ids.addressOf(input.id()) === 0);
  },
  10: function ReferringObjects(input, out, { inspector }) {
    out.list(inspector.objects.referrersOf(input.object(), readLimit(input)), (id) => out.taggedObject(id));
  },
};

export const string: Record<number, Command> = {
  1: function Value(input, out, { inspector }) {
    out.string(inspector.objects.text(input.instanceOf('java/lang/String', 'INVALID_STRING')));
  },
};

function readArray(input: Reader, { objects }: Inspector): { id: number; length: number; descriptor: string } {
  const id = input.object();
  const { isArray, name } = objects.classOf(id);
  if (!isArray) throw new JdwpError('INVALID_ARRAY');
  return { id, length: objects.length(id), descriptor: name.slice(1) };
}

function readIndex(input: Reader, length: number): number {
  const index = input.int();
  if (index < 0 || index > length) throw new JdwpError('INVALID_INDEX');
  return index;
}

export const arrayReference: Record<number, Command> = {
  1: function Length(input, out, { inspector }) {
    out.int(readArray(input, inspector).length);
  },
  2: function GetValues(input, out, { inspector }) {
    const { id, length, descriptor } = readArray(input, inspector);
    const [first, count] = [readIndex(input, length), input.int()];
    const values = inspector.objects.elements(id, first, count === -1 ? length - first : count);
    out.tag(descriptor).list(values, (value) => (value.type === 'L' ? out.value(value) : out.untaggedValue(value)));
  },
  3: function SetValues(input, _, { inspector }) {
    const { id, length, descriptor } = readArray(input, inspector);
    const first = readIndex(input, length);
    inspector.objects.setElements(
      id,
      first,
      input.list(() => input.untaggedValue(descriptor)),
    );
  },
};

export const classLoader: Record<number, Command> = {
  1: function VisibleClasses(input, out, { inspector }) {
    const id = input.instanceOf('java/lang/ClassLoader', 'INVALID_CLASS_LOADER');
    out.list(inspector.classesVisibleTo(id), (type) => out.taggedType(type));
  },
};

export const classObject: Record<number, Command> = {
  1: function ReflectedType(input, out) {
    out.taggedType(input.type());
  },
};

const MODULE = 'java/lang/Module';

export const moduleReference: Record<number, Command> = {
  1: function Name(input, out, { inspector }) {
    out.string(textIn(inspector, input.instanceOf(MODULE, 'INVALID_MODULE'), MODULE, 'name'));
  },
  2: function ClassLoader(input, out, { inspector }) {
    out.object(referenceIn(inspector, input.instanceOf(MODULE, 'INVALID_MODULE'), MODULE, 'loader'));
  },
};
