import { libraryClass, readSlot, type Runtime } from '@tazza/runtime';
import { plain } from '@tazza/semantics';
import { Op } from '@tazza/wasm';

/** The argument's bits, read from the frame: a NaN may lose its payload in a JavaScript number. */
function argumentAs<T extends number | bigint>(descriptor: string): (vm: Runtime) => T {
  return ({ memory, thread: { stack } }) => readSlot(memory, stack.fpOf(stack.top), descriptor) as T;
}

export const floatMethods = [
  libraryClass('java/lang/Float', {
    'static floatToRawIntBits(F)I': { intrinsic: plain(Op.I32ReinterpretF32), walksStack: argumentAs<number>('I') },
    'static intBitsToFloat(I)F': { intrinsic: plain(Op.F32ReinterpretI32), walksStack: argumentAs<number>('F') },
  }),
  libraryClass('java/lang/Double', {
    'static doubleToRawLongBits(D)J': { intrinsic: plain(Op.I64ReinterpretF64), walksStack: argumentAs<bigint>('J') },
    'static longBitsToDouble(J)D': { intrinsic: plain(Op.F64ReinterpretI64), walksStack: argumentAs<number>('D') },
  }),
  libraryClass('java/util/concurrent/atomic/AtomicLong', { 'static VMSupportsCS8()Z': { pure: () => true } }),
];
