import { libraryClass } from '@tazza/runtime';
import { callOnRun, elements, reads } from '@tazza/semantics';
import { and, bind, eq, eqz, ltS, or, select, seq, shl, shrU, sub, when } from '@tazza/wasm';
import { atAddress, Reason } from '../../../support/intrinsics.ts';
import { HASH_ELEMENTS, MISMATCH, SHIFTS_BY_TYPE } from '../../../support/vector-helpers.ts';

export const arraysSupportMethods = libraryClass('jdk/internal/util/ArraysSupport', {
  // Its callers have checked the range.
  'static vectorizedHashCode(Ljava/lang/Object;IIII)I': {
    reason: Reason.vectors,
    intrinsic: reads((context, array, from, count, initial, type) => {
      const first = elements(array, from, and(shrU(SHIFTS_BY_TYPE, shl(type, 1)), 3));
      return seq(
        when(or(eqz(array), ltS(count, 0)), context.fail),
        callOnRun(context, HASH_ELEMENTS, first, count, initial, type),
      );
    }, HASH_ELEMENTS),
  },
  // With no mismatch the result is the complement of how many elements are left to compare.
  'static vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I': {
    reason: Reason.vectors,
    intrinsic: reads(
      (context, a, aOffset, b, bOffset, length, shift) =>
        seq(
          when(shrU(length, sub(31, shift)), context.tooLong),
          atAddress(context, a, aOffset, (first) =>
            atAddress(context, b, bOffset, (second) =>
              bind(shrU(callOnRun(context, MISMATCH, first, second, shl(length, shift)), shift), (at) => [
                select(eq(at, length), ~0, at),
              ]),
            ),
          ),
        ),
      MISMATCH,
    ),
  },
});
