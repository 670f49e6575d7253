import type { ConstantPool } from '../../constant-pool.ts';
import { MajorVersion } from '../../constants.ts';
import { ByteSink } from '../../writer/byte-sink.ts';
import type { PoolWriter } from '../../writer/pool-writer.ts';
import { RewriteError, UnknownClassError } from '../errors.ts';
import { type Analysis, analyze, type AnalyzedCode } from '../frames/analysis.ts';
import type { Hierarchy } from '../frames/hierarchy.ts';
import { readStackMapTable, writeStackMapTable } from '../frames/stack-map-table.ts';
import { TypeMerger } from '../frames/type-merger.ts';
import { argumentsOf, type Frame, type MethodHeader, slotsOf } from '../frames/types.ts';
import type { CodeEdits } from './edits.ts';
import { layOut } from './layout.ts';
import { Listing } from './listing.ts';
import { isSubroutineCall } from './operation.ts';
import { relocateTables } from './tables.ts';

/** What assembling a method needs of its class. */
export interface ClassContext {
  name: string;
  version: number;
  pool: PoolWriter;
  /** Has every constant that code names. */
  readPool(): ConstantPool;
  hierarchy: Hierarchy;
}

/** The contents of the Code attribute that the edits lead to. */
export function assemble(edits: CodeEdits, method: MethodHeader, context: ClassContext): number[] {
  const { name: className, pool } = context;
  const listing = new Listing(edits);
  const { bytecode, offsets } = layOut(listing.operations, listing.findReachable());
  const handlers = listing.handlers
    .map((entry) => ({
      ...entry,
      start: offsets[entry.start],
      end: offsets[entry.end],
      handler: offsets[entry.handler],
    }))
    .filter(({ start, end }) => start < end);
  const parameters = argumentsOf(className, method);
  const locals = slotsOf(parameters);
  const declared = declaredFrames(edits, listing, offsets);
  const code = { className, bytecode, handlers, locals, declared, pool: context.readPool() };
  const hasSubroutines = listing.operations.some(({ opcode }) => isSubroutineCall(opcode));
  const { maxStack, frames } = analyzeForVersion(code, hasSubroutines, context);

  const attributes = relocateTables(edits.original?.code, { listing, offsets, handlers, argumentSlots: locals.length });
  if (frames.size > 0) attributes.StackMapTable = writeStackMapTable(frames, parameters, pool);
  const out = new ByteSink().u2(maxStack).u2(Math.max(edits.maxLocals, locals.length));
  out.s4(bytecode.length).append(bytecode);
  out.table(handlers, ({ start, end, handler, catchType }) => out.u2(start).u2(end).u2(handler).u2(catchType));
  pool.writeAttributes(out, attributes);
  return out.bytes;
}

/** Frames came with version 50, where a JVM can still do without them, and are required from 51 on (JVMS 4.10). */
function analyzeForVersion(
  code: AnalyzedCode,
  hasSubroutines: boolean,
  { version, hierarchy }: ClassContext,
): Analysis {
  const needsFrames = version >= MajorVersion.Java7;
  if (hasSubroutines && needsFrames) throw new RewriteError('a class of version 51 or later may not use `jsr`');
  if (hasSubroutines || version < MajorVersion.Java6) return analyze(code);
  try {
    return analyze(code, new TypeMerger(hierarchy));
  } catch (error) {
    if (needsFrames || !(error instanceof UnknownClassError)) throw error;
    return analyze(code);
  }
}

/** The frames of the original and of the edits, by their new offsets. */
function declaredFrames(edits: CodeEdits, listing: Listing, offsets: readonly number[]): Map<number, Frame> {
  const declared = new Map<number, Frame>();
  if (edits.original && edits.keepsFrames) {
    for (const [bci, frame] of readStackMapTable(edits.original)) declared.set(offsets[listing.entryOf(bci)], frame);
  }
  for (const { fragment, start } of listing.placements) {
    for (const { position, frame } of fragment.frames) declared.set(offsets[start + position], frame);
  }
  return declared;
}
