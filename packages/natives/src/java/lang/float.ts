import { type NativeTable, readSlot, type Runtime, type Value } from '@tazza/runtime';

/** The argument's bits, read from the frame: a NaN may lose its payload in a JavaScript number. */
function argumentAs(descriptor: string): (vm: Runtime) => Value {
  return ({ memory, thread: { stack } }) => readSlot(memory, stack.fpOf(stack.top), descriptor);
}

export const numberNatives: NativeTable = {
  'java/lang/Float': { floatToRawIntBits: argumentAs('I'), intBitsToFloat: argumentAs('F') },
  'java/lang/Double': { doubleToRawLongBits: argumentAs('J'), longBitsToDouble: argumentAs('D') },
  'java/util/concurrent/atomic/AtomicLong': { VMSupportsCS8: () => true },
};
