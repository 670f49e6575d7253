import { expectFunction } from '../../arguments.ts';
import { FRAME_ITEMS } from '../../constants.ts';
import { CodeWriter, type FrameType } from '../../writer/code-writer.ts';
import type { PoolWriter } from '../../writer/pool-writer.ts';
import { localsUsed } from '../../writer/stack-depth.ts';
import { RewriteError } from '../errors.ts';
import { type Frame, slotsOf, TOP, type Type } from '../frames/types.ts';
import { decode, type Operation } from './operation.ts';

/** Writes code. Its labels are its own; one that it does not place is looked for in the method's other edits. */
export type CodeBody = (code: CodeWriter) => unknown;

/** The code that one edit wrote. A position is an index into `operations`. */
export interface Fragment {
  readonly operations: readonly Operation[];
  readonly labels: ReadonlyMap<string, number>;
  readonly handlers: readonly { labels: readonly string[]; catchType: number }[];
  readonly lines: readonly { position: number; line: number }[];
  readonly frames: readonly { position: number; frame: Frame }[];
  readonly maxLocals: number;
}

export function writeFragment(pool: PoolWriter, body: CodeBody): Fragment {
  expectFunction(body, 'The code of an edit');
  const writer = new FragmentWriter(pool, 0);
  body(writer);
  return writer.toFragment();
}

class FragmentWriter extends CodeWriter {
  override limits(): never {
    throw new RewriteError('An edit cannot set `limits`: they are computed');
  }

  override attribute(): never {
    throw new RewriteError('An edit cannot add an attribute to code');
  }

  toFragment(): Fragment {
    const bytecode = new Uint8Array(this.out.bytes);
    const jumps = new Map<number, string[]>();
    for (const { from, label } of this.jumps) {
      if (!jumps.has(from)) jumps.set(from, []);
      jumps.get(from)?.push(label);
    }
    const operations = decode(bytecode, (offset) => {
      // A switch is written with its default first.
      const [first, ...rest] = jumps.get(offset) ?? [];
      if (first === undefined) throw new RewriteError('An edit cannot write a jump with `raw`');
      return [...rest, first];
    });
    const positions = new Map(operations.map(({ offset }, position) => [offset, position]));
    const positionOf = (offset: number): number => positions.get(offset) ?? operations.length;
    return {
      operations,
      labels: new Map(Array.from(this.labels, ([label, offset]) => [label, positionOf(offset)])),
      handlers: this.handlers,
      lines: this.lines.map(({ bci, line }) => ({ position: positionOf(bci), line })),
      frames: this.frames.map(({ bci, locals, stack }) => ({
        position: positionOf(bci),
        frame: { locals: slotsOf(locals.map(typeOf)), stack: slotsOf(stack.map(typeOf)) },
      })),
      maxLocals: localsUsed(bytecode, positions.keys()),
    };
  }
}

/** Only the classes in a declared frame are used, so an uninitialized object needs no offset. */
function typeOf(type: FrameType): Type {
  if (typeof type !== 'string') return TOP;
  return FRAME_ITEMS.includes(type) ? FRAME_ITEMS.indexOf(type) : type;
}
