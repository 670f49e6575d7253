// Runs TrueType's bytecode: pushes, branches, and the definitions and calls of functions.

import { FontError } from '../font-error.ts';
import { INSTRUCTIONS } from './instructions.ts';
import type { Definition, Machine } from './machine.ts';

const ELSE = 0x1b;
const JMPR = 0x1c;
const LOOPCALL = 0x2a;
const CALL = 0x2b;
const FDEF = 0x2c;
const ENDF = 0x2d;
const NPUSHB = 0x40;
const NPUSHW = 0x41;
const IF = 0x58;
const EIF = 0x59;
const JROT = 0x78;
const JROF = 0x79;
const IDEF = 0x89;
const PUSHB = 0xb0;
const PUSHW = 0xb8;

const MAX_CALL_DEPTH = 32;

/** Runs `code` from `start` to its end, or to the end of the function that starts there. */
export function run(m: Machine, code: Uint8Array, start = 0, depth = 0): void {
  for (let at = start; at < code.length;) {
    m.budget.spend(1);
    const opcode = code[at];
    const instruction = INSTRUCTIONS[opcode];
    if (instruction) {
      instruction(m, opcode);
      at++;
      continue;
    }
    let next = after(code, at);
    switch (opcode) {
      case IF:
        if (m.pop() === 0) next = skipBranch(m, code, next, true);
        break;
      case ELSE:
        next = skipBranch(m, code, next, false);
        break;
      case JMPR:
      case JROT:
      case JROF: {
        const isTaken = opcode === JMPR || (m.pop() !== 0) === (opcode === JROT);
        const offset = m.pop();
        if (isTaken) next = at + offset;
        if (next < 0) throw new FontError('A jump leaves its program');
        break;
      }
      case FDEF:
      case IDEF:
        if (m.program === 'glyph') throw new FontError('A glyph defines a function');
        (opcode === FDEF ? m.store.functions : m.store.instructions).set(m.pop(), { code, start: next });
        for (; code[next] !== ENDF; next = after(code, next)) m.budget.spend(1);
        next++;
        break;
      case ENDF:
        if (depth === 0) throw new FontError('ENDF is outside a function');
        return;
      case CALL:
      case LOOPCALL: {
        const callee = m.store.functions.get(m.pop());
        for (let count = opcode === CALL ? 1 : m.pop(); count > 0; count--) call(m, callee, depth);
        break;
      }
      default:
        if (opcode === NPUSHB || opcode === NPUSHW) push(m, code, at + 2, next, opcode === NPUSHW);
        else if ((opcode & 0xf0) === PUSHB) push(m, code, at + 1, next, opcode >= PUSHW);
        else call(m, m.store.instructions.get(opcode), depth);
    }
    at = next;
  }
  if (depth > 0) throw new FontError('A function does not end');
}

function call(m: Machine, callee: Definition | undefined, depth: number): void {
  if (!callee) throw new FontError('A function or instruction is not defined');
  if (depth === MAX_CALL_DEPTH) throw new FontError('Calls nest too deeply');
  run(m, callee.code, callee.start, depth + 1);
}

function push(m: Machine, code: Uint8Array, from: number, to: number, words: boolean): void {
  m.budget.spend((to - from) >> 2);
  if (words) for (let at = from; at < to; at += 2) m.push(((code[at] << 24) >> 16) | code[at + 1]);
  else for (let at = from; at < to; at++) m.push(code[at]);
}

/** Where the next instruction starts. */
function after(code: Uint8Array, at: number): number {
  const opcode = code[at];
  let length = 1;
  if (opcode === NPUSHB || opcode === NPUSHW) length = 2 + (code[at + 1] ?? 0) * (opcode === NPUSHW ? 2 : 1);
  else if ((opcode & 0xf0) === PUSHB) length = 1 + ((opcode & 7) + 1) * (opcode >= PUSHW ? 2 : 1);
  if (at + length > code.length) throw new FontError('A program ends too soon');
  return at + length;
}

function skipBranch(m: Machine, code: Uint8Array, start: number, endsAtElse: boolean): number {
  for (let at = start, nesting = 1; ; at = after(code, at)) {
    m.budget.spend(1);
    if (code[at] === IF) nesting++;
    else if (code[at] === EIF ? --nesting === 0 : code[at] === ELSE && endsAtElse && nesting === 1) return at + 1;
  }
}
