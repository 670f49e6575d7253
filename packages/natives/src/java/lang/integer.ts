import { libraryClass } from '@tazza/runtime';
import { type Intrinsic, plain, pure } from '@tazza/semantics';
import { Op, op } from '@tazza/wasm';
import { Reason } from '../../support/intrinsics.ts';

const reason = Reason.instruction;
const countLong = (instruction: Op): Intrinsic => pure((_, value) => op(Op.I32WrapI64, op(instruction, value)));
const rotateLong = (instruction: Op): Intrinsic =>
  pure((_, value, distance) => op(instruction, value, op(Op.I64ExtendI32U, distance)));

export const integerMethods = [
  libraryClass('java/lang/Integer', {
    'static numberOfLeadingZeros(I)I': { reason, intrinsic: plain(Op.I32Clz) },
    'static numberOfTrailingZeros(I)I': { reason, intrinsic: plain(Op.I32Ctz) },
    'static bitCount(I)I': { reason, intrinsic: plain(Op.I32Popcnt) },
    'static rotateLeft(II)I': { reason, intrinsic: plain(Op.I32Rotl) },
    'static rotateRight(II)I': { reason, intrinsic: plain(Op.I32Rotr) },
  }),
  libraryClass('java/lang/Long', {
    'static numberOfLeadingZeros(J)I': { reason, intrinsic: countLong(Op.I64Clz) },
    'static numberOfTrailingZeros(J)I': { reason, intrinsic: countLong(Op.I64Ctz) },
    'static bitCount(J)I': { reason, intrinsic: countLong(Op.I64Popcnt) },
    'static rotateLeft(JI)J': { reason, intrinsic: rotateLong(Op.I64Rotl) },
    'static rotateRight(JI)J': { reason, intrinsic: rotateLong(Op.I64Rotr) },
  }),
];
