// Most native methods are called through the interpreter, which gives them a frame. These need none.
import { STORAGE, storageKind } from '@tazza/semantics';
import type { Method } from '@tazza/loader';
import { LONGEST_LEAF_RUN, SCRATCH } from '@tazza/runtime';
import { load, Op, seq, store } from '@tazza/wasm';
import type { Lowering, Node } from '../graph/ir.ts';
import type { GraphBuilder } from './graph-builder.ts';

/** Static methods that give a number, and never throw, wait, allocate or look at the stack. Callers check the ranges. */
export const LEAF_NATIVES =
  /^java\/(lang\/(System\.(nanoTime|currentTimeMillis)|StrictMath\.\w+)|util\/zip\/(CRC32|Adler32)\.update(Bytes0?)?)$/;

export function callLeaf(b: GraphBuilder, { address, parameters, returnType }: Method, args: readonly Node[]): Node {
  const [result, ...storages] = [returnType, ...parameters].map((type) => STORAGE[storageKind(type)]);
  const lower: Lowering = (context, ...values) => {
    let end = SCRATCH;
    const stores = storages.map(({ shift, store: write }, i) =>
      store(0, (end += 1 << shift) - (1 << shift), values[i], write),
    );
    return seq(...stores, context.call('runLeaf', address), load(0, SCRATCH, result.load));
  };
  // A checksum's last argument is its length.
  if (parameters[1] === '[B')
    b.guard(b.int(Op.I32LtU, args[3], b.graph.int(LONGEST_LEAF_RUN + 1)), b.exitFor('long run'));
  return b.macro(lower, result.type, 'thread', [...args]);
}
