import { libraryClass } from '@tazza/runtime';
import { fmaDouble, fmaFloat, plain, pure, vectorized } from '@tazza/semantics';
import { ltS, Op, op, select, sub } from '@tazza/wasm';
import { Reason } from '../../support/intrinsics.ts';

const reason = Reason.instruction;
const EXACT = 'the library computes it with BigDecimal';
const NO_BRANCH = 'every caller shares its branch profile, which so says nothing of any one';

export const mathMethods = libraryClass(['java/lang/Math', 'java/lang/StrictMath'], {
  'static sqrt(D)D': { reason, intrinsic: plain(Op.F64Sqrt), pure: Math.sqrt },
  'static floor(D)D': { reason, intrinsic: plain(Op.F64Floor) },
  'static ceil(D)D': { reason, intrinsic: plain(Op.F64Ceil) },
  'static rint(D)D': { reason, intrinsic: plain(Op.F64Nearest) },
  'static abs(D)D': { reason, intrinsic: plain(Op.F64Abs) },
  'static abs(F)F': { reason, intrinsic: plain(Op.F32Abs) },
  'static min(DD)D': { reason, intrinsic: plain(Op.F64Min) },
  'static max(DD)D': { reason, intrinsic: plain(Op.F64Max) },
  'static min(FF)F': { reason, intrinsic: plain(Op.F32Min) },
  'static max(FF)F': { reason, intrinsic: plain(Op.F32Max) },
  'static fma(DDD)D': { reason: EXACT, intrinsic: pure(({ fail }, a, b, c) => fmaDouble(a, b, c, fail)) },
  'static fma(FFF)F': { reason: EXACT, intrinsic: pure((_, a, b, c) => fmaFloat(a, b, c)) },
  'static min(II)I': {
    reason: NO_BRANCH,
    intrinsic: vectorized(
      Op.I32x4MinS,
      pure((_, a, b) => select(ltS(a, b), a, b)),
    ),
  },
  'static max(II)I': {
    reason: NO_BRANCH,
    intrinsic: vectorized(
      Op.I32x4MaxS,
      pure((_, a, b) => select(ltS(a, b), b, a)),
    ),
  },
  'static abs(I)I': {
    reason: NO_BRANCH,
    intrinsic: vectorized(
      Op.I32x4Abs,
      pure((_, a) => select(ltS(a, 0), sub(0, a), a)),
    ),
  },
  'static min(JJ)J': { reason: NO_BRANCH, intrinsic: pure((_, a, b) => select(op(Op.I64LtS, a, b), a, b)) },
  'static max(JJ)J': { reason: NO_BRANCH, intrinsic: pure((_, a, b) => select(op(Op.I64LtS, a, b), b, a)) },
});
