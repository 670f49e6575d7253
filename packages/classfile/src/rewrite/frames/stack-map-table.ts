// The encoding of frames, each as a change from the one before (JVMS 4.7.4).

import { u2 } from '../../bytes.ts';
import type { MethodInfo } from '../../members.ts';
import { ByteSink } from '../../writer/byte-sink.ts';
import type { PoolWriter } from '../../writer/pool-writer.ts';
import { argumentsOf, type Frame, isWide, slotsOf, TOP, type Type, UNINITIALIZED } from './types.ts';

// The first frame type of each kind. Up to three locals are chopped or appended on either side of `SAME_EXTENDED`.
const ONE_STACK_ITEM = 64;
const RESERVED = 128;
const ONE_STACK_ITEM_EXTENDED = 247;
const SAME_EXTENDED = 251;
const FULL = 255;
const MAX_CHANGE = 3;

const ITEM_OBJECT = 7;
const ITEM_UNINITIALIZED = 8;

/** The frames that a method declares, by offset. */
export function readStackMapTable(method: MethodInfo): Map<number, Frame> {
  const { name, pool } = method.file;
  const table = method.code?.attribute('StackMapTable') ?? new Uint8Array();
  const frames = new Map<number, Frame>();
  let at = 0;
  const next = (): number => u2(table, (at += 2) - 2);
  const readTypes = (count: number): Type[] =>
    Array.from({ length: Math.min(count, table.length - at) }, () => {
      const tag = table[at++];
      if (tag === ITEM_OBJECT) return pool.className(next());
      return tag === ITEM_UNINITIALIZED ? UNINITIALIZED + next() : tag;
    });
  let locals = argumentsOf(name, method);
  for (let left = next(), bci = -1; left > 0 && at < table.length; left--) {
    const kind = table[at++];
    bci += 1 + (kind < RESERVED ? kind % ONE_STACK_ITEM : next());
    let stack: Type[] = [];
    if (kind === FULL) [locals, stack] = [readTypes(next()), readTypes(next())];
    else if (kind > SAME_EXTENDED) locals = locals.concat(readTypes(kind - SAME_EXTENDED));
    else if (kind > ONE_STACK_ITEM_EXTENDED) locals = locals.slice(0, locals.length + kind - SAME_EXTENDED);
    else if (kind >= ONE_STACK_ITEM) stack = readTypes(1);
    frames.set(bci, { locals: slotsOf(locals), stack: slotsOf(stack) });
  }
  return frames;
}

/** The contents of the attribute. `frames` is in the order of its offsets. */
export function writeStackMapTable(
  frames: ReadonlyMap<number, Frame>,
  parameters: readonly Type[],
  pool: PoolWriter,
): number[] {
  const out = new ByteSink().u2(frames.size);
  const writeType = (type: Type): ByteSink => {
    if (typeof type === 'string') return out.u1(ITEM_OBJECT).u2(pool.class(type));
    return type >= UNINITIALIZED ? out.u1(ITEM_UNINITIALIZED).u2(type - UNINITIALIZED) : out.u1(type);
  };
  let [previous, previousBci] = [parameters, -1];
  for (const [bci, frame] of frames) {
    const [locals, stack] = [valuesOf(frame.locals), valuesOf(frame.stack)];
    while (locals.at(-1) === TOP) locals.pop();
    const delta = bci - previousBci - 1;
    const change = locals.length - previous.length;
    const startsAlike = locals.every((type, index) => index >= previous.length || type === previous[index]);
    if (startsAlike && change === 0 && stack.length <= 1) {
      if (delta < ONE_STACK_ITEM) out.u1(stack.length * ONE_STACK_ITEM + delta);
      else out.u1(stack.length === 0 ? SAME_EXTENDED : ONE_STACK_ITEM_EXTENDED).u2(delta);
      stack.forEach(writeType);
    } else if (startsAlike && Math.abs(change) <= MAX_CHANGE && stack.length === 0) {
      out.u1(SAME_EXTENDED + change).u2(delta);
      locals.slice(previous.length).forEach(writeType);
    } else {
      out.u1(FULL).u2(delta).table(locals, writeType).table(stack, writeType);
    }
    [previous, previousBci] = [locals, bci];
  }
  return out.bytes;
}

/** The table lists a long or a double once. */
function valuesOf(slots: readonly Type[]): Type[] {
  return slots.filter((_, index) => !isWide(slots[index - 1]));
}
