// Gives each operation an offset. A jump starts short, and is widened once it is found not to reach.

import { switchOperands } from '../../instructions.ts';
import { Opcode } from '../../opcode.ts';
import { ByteSink } from '../../writer/byte-sink.ts';
import { RewriteError } from '../errors.ts';
import type { Operation } from './operation.ts';

export interface Layout {
  bytecode: Uint8Array;
  /** By position, and for the end. An operation that is left out has the offset of the next. */
  offsets: number[];
}

const MAX_CODE_LENGTH = 0xffff;
const SHORT_JUMP = 3;
const WIDE_JUMP = 5;

export function layOut(operations: readonly Operation<number>[], isReached: readonly boolean[]): Layout {
  const isWide = operations.map(({ opcode }) => opcode === Opcode.goto_w || opcode === Opcode.jsr_w);
  const offsets = [0];
  for (let isSettled = false; !isSettled;) {
    operations.forEach((operation, position) => {
      const offset = offsets[position];
      offsets[position + 1] = offset + (isReached[position] ? sizeOf(operation, offset, isWide[position]) : 0);
    });
    isSettled = true;
    operations.forEach(({ keys, targets }, position) => {
      if (keys || targets.length === 0 || isWide[position]) return;
      const distance = offsets[targets[0]] - offsets[position];
      if (distance >= -0x8000 && distance < 0x8000) return;
      isWide[position] = true;
      isSettled = false;
    });
  }
  const length = offsets[operations.length];
  if (length > MAX_CODE_LENGTH) {
    throw new RewriteError(`its code would take ${length} bytes, and a method holds ${MAX_CODE_LENGTH}`);
  }
  const out = new ByteSink();
  operations.forEach((operation, position) => {
    if (!isReached[position]) return;
    const distances = operation.targets.map((target) => offsets[target] - offsets[position]);
    if (operation.keys) writeSwitch(out, operation.opcode, operation.keys, distances);
    else if (distances.length > 0) writeJump(out, operation.opcode, distances[0], isWide[position]);
    else out.append(operation.bytes);
  });
  return { bytecode: new Uint8Array(out.bytes), offsets };
}

function sizeOf({ opcode, bytes, keys, targets }: Operation<number>, offset: number, isWide: boolean): number {
  if (keys) {
    const table = opcode === Opcode.tableswitch ? 12 + 4 * keys.length : 8 + 8 * keys.length;
    return switchOperands(offset) - offset + table;
  }
  if (targets.length === 0 || !isWide) return bytes.length;
  return wideFormOf(opcode) ? WIDE_JUMP : SHORT_JUMP + WIDE_JUMP;
}

/** A conditional jump has none. */
function wideFormOf(opcode: number): number | undefined {
  if (opcode === Opcode.goto || opcode === Opcode.goto_w) return Opcode.goto_w;
  return opcode === Opcode.jsr || opcode === Opcode.jsr_w ? Opcode.jsr_w : undefined;
}

/** Opposite conditions are neighbours. */
function oppositeOf(opcode: number): number {
  const first = opcode >= Opcode.ifnull ? Opcode.ifnull : Opcode.ifeq;
  return first + ((opcode - first) ^ 1);
}

function writeJump(out: ByteSink, opcode: number, distance: number, isWide: boolean): void {
  const wideForm = wideFormOf(opcode);
  if (!isWide) {
    out.u1(opcode).s2(distance);
  } else if (wideForm) {
    out.u1(wideForm).s4(distance);
  } else {
    out.u1(oppositeOf(opcode)).s2(SHORT_JUMP + WIDE_JUMP);
    out.u1(Opcode.goto_w).s4(distance - SHORT_JUMP);
  }
}

function writeSwitch(out: ByteSink, opcode: number, keys: readonly number[], distances: readonly number[]): void {
  const isTable = opcode === Opcode.tableswitch;
  if (isTable && keys.length === 0) throw new RewriteError('a `tableswitch` needs a case');
  out.u1(opcode);
  while (out.length % 4 !== 0) out.u1(0);
  out.s4(distances[keys.length]);
  if (isTable) out.s4(keys[0]).s4(keys[keys.length - 1]);
  else out.s4(keys.length);
  keys.forEach((key, index) => (isTable ? out : out.s4(key)).s4(distances[index]));
}
