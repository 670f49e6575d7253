// The -XX flags. To add one, add its row here and read it from `VmOptions.flags`.
import { HOTSPOT_FLAGS } from './hotspot-flags.ts';
import { suggest } from './suggest.ts';
import { badVmOption } from './usage-error.ts';

/** A `count` is a whole number from zero, with an optional k, m, g or t. An `integer` may be negative too. */
export type FlagType = 'boolean' | 'count' | 'integer' | 'real' | 'text';

/** The flags that mean something to Tazza: the name, the type, what to call its value, and one line of help. */
export const FLAGS: readonly (readonly [name: string, type: FlagType, value: string, help: string])[] = [
  ['GC', 'text', 'NAME', 'choose the garbage collector (default: serial)'],
  ['MaxGCPauseMillis', 'count', 'N', 'the pause time that a collector aims at'],
  ['ParallelGCThreads', 'count', 'N', 'how many threads a parallel collector uses'],
  ['DisableExplicitGC', 'boolean', '', 'make System.gc() do nothing'],
  ['MaxMetaspaceSize', 'count', 'SIZE', 'limit the memory for classes'],
  ['MaxDirectMemorySize', 'count', 'SIZE', 'limit the memory for direct buffers'],
  ['HeapDumpOnOutOfMemoryError', 'boolean', '', 'write a heap dump when the heap is exhausted'],
  ['HeapDumpPath', 'text', 'PATH', 'the file or folder for that dump'],
  ['GCEventsFile', 'text', 'PATH', 'write a line of JSON for each pause'],
  ['StressGC', 'count', 'BYTES', 'collect whenever this much has been allocated'],
  ['VerifyAfterGC', 'boolean', '', 'check the whole heap after each collection'],

  ['ShowCodeDetailsInExceptionMessages', 'boolean', '', 'say what was null in a NullPointerException (default: on)'],
  ['MaxJavaStackTraceDepth', 'count', 'N', 'how many frames a stack trace keeps'],
  ['Deterministic', 'boolean', '', 'repeat the same schedule, hashes and clocks in every run'],
  ['ActiveProcessorCount', 'integer', 'N', 'how many processors the program sees'],
  ['NativeMode', 'text', 'MODE', 'run native code direct, on a thread, or auto (default: auto)'],
  ['StressUnwind', 'count', 'N', 'end each time slice after this much fuel'],
  ['PrintUnwinds', 'boolean', '', 'at exit, count the unwinds of compiled frames by cause'],

  ['PrintConcurrentLocks', 'boolean', '', "list java.util.concurrent's locks in the thread dump of SIGQUIT"],
  ['PrintClassHistogram', 'boolean', '', 'follow that dump with a count of the objects of each class'],
  ['DisableAttachMechanism', 'boolean', '', 'keep jcmd, jstack, jmap and jinfo out'],
  ['CpuProfile', 'boolean', '', 'the same as --cpu-prof'],
  ['CpuProfileDir', 'text', 'FOLDER', 'the same as --cpu-prof-dir'],
  ['CpuProfileName', 'text', 'FILE', 'the same as --cpu-prof-name'],
  ['CpuProfileInterval', 'count', 'N', 'the same as --cpu-prof-interval'],

  ['PrintCompilation', 'boolean', '', 'name each method that the JIT compiles or declines'],
  ['CompileThreshold', 'count', 'N', 'how often a method runs before it is compiled'],
  ['CompileOnly', 'text', 'TEXT', 'compile only methods whose names contain this'],
  ['CompileExclude', 'text', 'TEXT', 'never compile methods whose names contain this'],
  ['Inline', 'boolean', '', 'inline calls (default: on)'],
  ['EliminateAllocations', 'boolean', '', 'keep objects that do not escape off the heap (default: on)'],
  ['RangeCheckElimination', 'boolean', '', 'remove bounds checks that cannot fail (default: on)'],
  ['LoopInvariantCodeMotion', 'boolean', '', 'hoist checks and loads out of loops (default: on)'],
  ['UseOnStackReplacement', 'boolean', '', 'enter compiled code in the middle of a loop (default: on)'],
  ['UseCountedLoopSafepoints', 'boolean', '', 'let a thread be stopped inside an innermost counted loop'],
  ['EliminateLocks', 'boolean', '', 'do not enter a monitor that is held over no call (default: on)'],
  ['UnrollLoops', 'boolean', '', 'unroll short loops with a known count (default: on)'],
  ['PruneBranches', 'boolean', '', 'leave out branches that were never taken (default: on)'],
  ['UseSuperWord', 'boolean', '', 'run simple loops over arrays with SIMD (default: on)'],
  ['UseCHA', 'boolean', '', 'bind calls of methods that no class overrides (default: on)'],
  ['UseTypeProfile', 'boolean', '', 'bind calls by the receivers seen so far (default: on)'],
  ['FoldStableValues', 'boolean', '', 'fold final fields of constants, and so method handles (default: on)'],
  ['UseGlobalValueNumbering', 'boolean', '', 'reuse values that were computed or loaded before (default: on)'],
  ['InlineNatives', 'boolean', '', 'give compiled code the intrinsics (default: on)'],
  ['TieredCompilation', 'boolean', '', 'compile a method quickly first (default: on)'],
  ['BatchCompilations', 'boolean', '', 'let methods wait to share a Wasm module (default: on)'],
];

/** HotSpot's switches for collectors, and the `-XX:GC` that each stands for. */
export const COLLECTOR_FLAGS: ReadonlyMap<string, string> = new Map([
  ['UseSerialGC', 'serial'],
  ['UseParallelGC', 'parallel'],
  ['UseG1GC', 'g1'],
  ['UseConcMarkSweepGC', 'cms'],
  ['UseEpsilonGC', 'epsilon'],
]);

/** A size as HotSpot reads it: decimal or hexadecimal, with an optional unit, below 2^64. */
export function parseSize(text: string): number | undefined {
  const match = /^(\d+|0x[\da-f]+)([kmgt]?)$/i.exec(text);
  if (!match) return undefined;
  const size = Number(match[1]) * 1024 ** ['', 'k', 'm', 'g', 't'].indexOf(match[2].toLowerCase());
  return size <= 2 ** 64 ? size : undefined;
}

/**
 * Reads what follows `-XX:`.
 * @returns undefined for an unknown flag, if those are to be ignored
 */
export function parseFlag(text: string, ignoreUnknown: boolean): { name: string; value: string } | undefined {
  const sign = /^[+-]?/.exec(text)![0];
  const body = text.slice(sign.length);
  const [, name, value] = /^(\w*)(?:\+?=(.*))?$/s.exec(body) ?? [body, body];
  const type = typeOf(name);
  if (type === undefined) {
    if (ignoreUnknown) return undefined;
    throw badVmOption(`Unrecognized VM option '${body}'`, suggestFlag(name));
  }
  if (type === 'boolean' && !sign) throw badVmOption(`Missing +/- setting for VM option '${body}'`);
  if (type !== 'boolean' && sign) throw badVmOption(`Unexpected +/- setting in VM option '${body}'`);
  const normal = normalize(type, sign, value);
  if (normal === undefined) throw badVmOption(`Improperly specified VM option '${body}'`);
  return { name, value: normal };
}

function normalize(type: FlagType, sign: string, value: string | undefined): string | undefined {
  if (type === 'boolean') return value === undefined ? String(sign === '+') : undefined;
  if (value === undefined || type === 'text') return value;
  if (type === 'real' && /^-?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(value)) return value;
  const minus = type !== 'count' && value.startsWith('-') ? '-' : '';
  const size = parseSize(value.slice(minus.length));
  return size === undefined ? undefined : minus + size;
}

function typeOf(name: string): FlagType | undefined {
  if (COLLECTOR_FLAGS.has(name)) return 'boolean';
  const own = FLAGS.find((flag) => flag[0] === name);
  if (own || !/^\w+$/.test(name)) return own?.[1];
  return (Object.keys(HOTSPOT_FLAGS) as FlagType[]).find((type) => HOTSPOT_FLAGS[type].includes(` ${name} `));
}

function suggestFlag(misspelt: string): string | undefined {
  const hotspot = Object.values(HOTSPOT_FLAGS).join(' ').trim().split(/ +/);
  const name = suggest(misspelt, [...FLAGS.map((flag) => flag[0]), ...COLLECTOR_FLAGS.keys(), ...hotspot]);
  return name && `Did you mean '${typeOf(name) === 'boolean' ? `(+/-)${name}` : `${name}=<value>`}'?`;
}
