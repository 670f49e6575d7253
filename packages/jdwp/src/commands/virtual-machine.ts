import { type ErrorName, ID_BYTES, JdwpError } from '../constants.ts';
import { signatureOf } from '../writer.ts';
import type { Command } from './command.ts';
import { preparedClasses } from './common.ts';
import { listedThreads, parentOf } from './threads.ts';

/** In the order of `CapabilitiesNew`, whose first seven are those of `Capabilities`. */
const CAPABILITIES = Object.values({
  canWatchFieldModification: true,
  canWatchFieldAccess: true,
  canGetBytecodes: true,
  canGetSyntheticAttribute: true,
  canGetOwnedMonitorInfo: true,
  canGetCurrentContendedMonitor: true,
  canGetMonitorInfo: true,
  canRedefineClasses: true,
  canAddMethod: false,
  canUnrestrictedlyRedefineClasses: false,
  canPopFrames: true,
  canUseInstanceFilters: true,
  canGetSourceDebugExtension: true,
  canRequestVMDeathEvent: true,
  canSetDefaultStratum: false,
  canGetInstanceInfo: true,
  canRequestMonitorEvents: false,
  canGetMonitorFrameInfo: true,
  canUseSourceNameFilters: true,
  canGetConstantPool: true,
  canForceEarlyReturn: true,
});

/** By a part of the exception with which the VM refuses a class file. */
const REDEFINITION_ERRORS: readonly (readonly [string, ErrorName])[] = [
  ['UnsupportedClassVersionError', 'UNSUPPORTED_VERSION'],
  ['ClassFormatError', 'INVALID_CLASS_FORMAT'],
  ['VerifyError', 'FAILS_VERIFICATION'],
  ['OutOfMemoryError', 'OUT_OF_MEMORY'],
  ["names don't match", 'NAMES_DONT_MATCH'],
  ['add a method', 'ADD_METHOD_NOT_IMPLEMENTED'],
  ['delete a method', 'DELETE_METHOD_NOT_IMPLEMENTED'],
  ['change the schema', 'SCHEMA_CHANGE_NOT_IMPLEMENTED'],
  ['change superclass', 'HIERARCHY_CHANGE_NOT_IMPLEMENTED'],
  ['change the class modifiers', 'CLASS_MODIFIERS_CHANGE_NOT_IMPLEMENTED'],
  ['change method modifiers', 'METHOD_MODIFIERS_CHANGE_NOT_IMPLEMENTED'],
  ['change the class NestHost', 'CLASS_ATTRIBUTE_CHANGE_NOT_IMPLEMENTED'],
  ['cannot be redefined', 'INVALID_CLASS'],
];

const allClasses =
  (isGeneric: boolean): Command =>
  (_, out, { inspector }) =>
    out.list(preparedClasses(inspector), (type) => {
      out.taggedType(type).string(signatureOf(type));
      if (isGeneric) out.string((type.hasFile && type.file.signature) || '');
      out.classStatus(type);
    });

const capabilities =
  (count: number): Command =>
  (_, out) => {
    for (let index = 0; index < count; index++) out.boolean(CAPABILITIES[index] ?? false);
  };

export const virtualMachine: Record<number, Command> = {
  1: function Version(_, out, { target: { feature, version } }) {
    out.string(`Java Debug Wire Protocol version ${feature}.0\nJVM version ${version} (Tazza)`);
    out.int(feature).int(0).string(version).string('Tazza');
  },
  2: function ClassesBySignature(input, out, { inspector }) {
    const signature = input.string();
    const found = preparedClasses(inspector).filter((type) => signatureOf(type) === signature);
    out.list(found, (type) => out.taggedType(type).classStatus(type));
  },
  3: allClasses(false),
  4: function AllThreads(_, out, session) {
    out.list(listedThreads(session), ({ id }) => out.object(id));
  },
  5: function TopLevelThreadGroups(_, out, { inspector }) {
    let { group } = inspector.platformThreads()[0];
    while (parentOf(inspector, group) !== 0) group = parentOf(inspector, group);
    out.int(1).object(group);
  },
  6: function Dispose(_, __, session) {
    session.whenAnswered(() => session.end());
  },
  7: function IDSizes(_, out) {
    for (let kinds = 5; kinds > 0; kinds--) out.int(ID_BYTES);
  },
  8: function Suspend(_, __, { threads }) {
    threads.suspend();
  },
  9: function Resume(_, __, session) {
    session.resume();
  },
  10: function Exit(input, _, session) {
    const status = input.int();
    session.whenAnswered(() => {
      session.events.clear();
      session.resume();
      session.inspector.vm.scheduler.halt(status);
    });
  },
  11: function CreateString(input, out, { inspector }) {
    out.object(inspector.objects.newString(input.string()));
  },
  12: capabilities(7),
  13: function ClassPaths(_, out, { target }) {
    out.string(target.workingDirectory).list(target.classPath, (entry) => out.string(entry));
    out.int(0);
  },
  14: function DisposeObjects(input, _, { inspector, kept }) {
    for (const [id] of input.list(() => [input.id(), input.int()])) if (kept.delete(id)) inspector.ids.unpin(id);
  },
  15: function HoldEvents(_, __, session) {
    session.holdEvents(true);
  },
  16: function ReleaseEvents(_, __, session) {
    session.holdEvents(false);
  },
  17: capabilities(32),
  18: async function RedefineClasses(input, _, session) {
    session.requireRunning();
    const definitions = input.list(() => [input.type(), input.bytes()] as const);
    const refusal = await session.debugger.interventions.redefine(definitions);
    if (!refusal) return;
    const words = `${refusal.className} ${refusal.message ?? ''}`;
    throw new JdwpError(REDEFINITION_ERRORS.find(([part]) => words.includes(part))?.[1] ?? 'FAILS_VERIFICATION');
  },
  // JDI sends it whatever the capability says. Steps always go by the lines of the class file.
  19: function SetDefaultStratum(input) {
    input.string();
  },
  20: allClasses(true),
  21: function InstanceCounts(input, out, { inspector }) {
    const types = input.list(() => input.type());
    const counts = inspector.objects.countInstances();
    out.list(types, (type) => out.long(counts.get(type) ?? 0));
  },
  22: function AllModules(_, out, { inspector }) {
    out.list(inspector.modules(), (id) => out.object(id));
  },
};
