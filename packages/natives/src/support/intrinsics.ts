// What the intrinsics of several classes share.
import type { JavaClass } from '@tazza/loader';
import { ADDRESS_BASE } from '@tazza/runtime';
import { type CallSite, type GraphValue, type IntrinsicContext, pure, type Specialization } from '@tazza/semantics';
import { add, bind, eqz, type Expr, i64, Op, op, seq, when } from '@tazza/wasm';

/** Why the VM supplies a method that has bytecode. */
export const Reason = {
  instruction: 'Wasm has an instruction for it',
  vectors: 'vectors take 16 bytes at a time',
  folds: 'a compiler can answer it for a constant',
} as const;

export const DOES_NOTHING = pure(() => seq());

export const isProductAbove = (a: Expr, b: Expr, limit: number): Expr =>
  op(Op.I64GtU, op(Op.I64Mul, op(Op.I64ExtendI32U, a), op(Op.I64ExtendI32U, b)), i64(BigInt(limit)));

/** An `Unsafe` access to an object or to linear memory. Other addresses are the host's. */
export function atAddress({ fail }: IntrinsicContext, base: Expr, offset: Expr, access: (address: Expr) => Expr): Expr {
  const isForeign = op(Op.I64Ne, op(Op.I64ShrU, offset, i64(32n)), i64(ADDRESS_BASE >> 32n));
  return seq(
    when(eqz(base), when(isForeign, fail)),
    bind(add(base, op(Op.I32WrapI64, offset)), (address) => [access(address)]),
  );
}

/** A specialization for calls whose first argument is a constant `Class`. */
export function withClass(
  rule: (site: CallSite, type: JavaClass, ...args: GraphValue[]) => GraphValue | undefined,
): Specialization {
  return (site, mirror, ...args) => {
    const type = site.constantClass(mirror);
    return type && rule(site, type, ...args);
  };
}
