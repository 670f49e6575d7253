import type { Slot } from '@tazza/heap-gc';
import { ENTRY_SIGNATURE } from '@tazza/semantics';
import type { Method } from '@tazza/loader';
import type { CallDecision } from '@tazza/runtime';
import type { Assumptions } from './assumptions.ts';
import type { Batch } from './batch.ts';
import { signatureOf } from './emit/adapters.ts';
import { FunctionWriter } from './emit/function-writer.ts';
import type { Environment } from './environment.ts';
import type { ObjectConstant } from './graph/ir.ts';
import { runPasses } from './optimize/passes.ts';
import { GraphBuilder } from './parse/graph-builder.ts';
import { parseLoop, parseMethod } from './parse/index.ts';
import type { Site } from './sites.ts';

/** The code of a method, or of the rest of it from one loop header. */
export interface CompiledCode {
  readonly method: Method;
  /** Set for code that takes over a running loop. */
  readonly loopBci: number | undefined;
  readonly isQuick: boolean;
  /** The size of its graph after the last pass. */
  readonly nodeCount: number;
  /** The size of its Wasm. */
  readonly byteCount: number;
}

/** The same, with what it takes to install the code, to leave it and to drop it. */
export interface Compilation extends CompiledCode {
  readonly sites: ReadonlyMap<number, Site>;
  readonly frameUnits: number;
  /** In the function table. */
  readonly index: number;
  readonly assumptions: Assumptions;
  /** Known only if the VM's `compilation` event has a listener. */
  readonly calls: readonly CallDecision[] | undefined;
  /** The roots of the objects that it takes as constants. */
  readonly roots: readonly Slot[];
}

export interface Request {
  readonly method: Method;
  readonly loopBci: number | undefined;
  readonly speculates: boolean;
  /** Asks for quick code. See `GraphBuilder.promotionThreshold`. */
  readonly promotionThreshold: number | undefined;
  reserveSite(): number;
}

/** Compiles one method into a batch. */
export function compile(
  environment: Environment,
  batch: Batch,
  { method, loopBci, speculates, promotionThreshold, reserveSite }: Request,
): Compilation {
  const builder = new GraphBuilder(environment, speculates, promotionThreshold);
  const { graph, assumptions } = builder;
  const entry = loopBci === undefined ? parseMethod(builder, method) : void parseLoop(builder, method, loopBci);
  const isQuick = promotionThreshold !== undefined;
  const observe = environment.observerFor?.(method, loopBci, isQuick);
  observe?.('parse', graph);
  runPasses(graph, isQuick, environment.optimizations, observe);

  // Code never holds an object's address, which a collection would change.
  const roots = new Map<ObjectConstant, Slot>();
  batch.ifAbandoned(() => roots.forEach((root) => environment.vm.memory.setReference(root, 0)));
  const rootOf = (object: ObjectConstant): Slot => {
    if (!roots.has(object)) roots.set(object, (object.owner ?? method.holder.data).arena.newRoot(object.address));
    return roots.get(object) as Slot;
  };
  const signature = entry ? signatureOf(method) : ENTRY_SIGNATURE;
  const { index, defined } = batch.add(entry ? method.key : `${method.key}@${loopBci}`, signature);
  const { support } = batch;
  const sites = new Map<number, Site>();
  const register = sites.set.bind(sites);
  const host = {
    support,
    rootOf,
    reserveSite,
    register,
    entryAdapter: batch.entryAdapter.bind(batch),
    interpreterAdapter: batch.interpreterAdapter.bind(batch),
    callByIndex: batch.callByIndex,
  };
  const writer = new FunctionWriter(graph, method, entry, defined, host);
  writer.write(signature.result);
  const nodeCount = graph.blocks.reduce((sum, { nodes }) => sum + nodes.length, 0);
  return {
    method,
    loopBci,
    isQuick,
    index,
    assumptions,
    calls: builder.calls,
    sites,
    frameUnits: writer.frameUnits,
    nodeCount,
    byteCount: defined.code.out.length,
    roots: [...roots.values()],
  };
}
