import { generate } from './generate.js';
import { Batch, MODES } from './run.js';
import { shrink } from './shrink.js';
import { render } from './tree.js';

const BATCH_SIZE = 250;

/** What the JIT's log shows for a program's own methods. */
const EVENTS = {
  compiled: /\bP(\d+)::m\d.* bytes of Wasm/g,
  optimized: /\bP(\d+)::m\d.* bytes of Wasm$/gm,
  'entered at a loop': /%.*\bP(\d+)::m\d.* bytes of Wasm/g,
  deoptimized: /\bP(\d+)[$:].*made not entrant: (?!it is hot)/g,
};

const treeOf = ({ jdk }, { seed, features }, number) => generate(`${seed} ${number}`, jdk.feature, features);

/**
 * Runs `count` programs from number `first` on HotSpot and in each of the `modes`. For each batch and mode it yields
 * the differences, and for how many programs each of the JIT's events happened. `kind` has a `seed`, and may name
 * `features`.
 */
export function* compare(tools, { first = 0, count, modes = MODES, ...kind }) {
  for (let start = first; start < first + count; start += BATCH_SIZE) {
    const numbers = Array.from({ length: Math.min(BATCH_SIZE, first + count - start) }, (_, at) => start + at);
    const batch = new Batch(
      tools,
      numbers.map((number) => render(treeOf(tools, kind, number))),
    );
    for (const [mode, flags] of Object.entries(modes)) {
      const { results, log } = batch.run(flags);
      const differences = numbers
        .map((number, at) => ({ number, expected: batch.expected[at], actual: results[at] }))
        .filter(({ expected, actual }) => expected !== actual);
      const programsWith = (pattern) => new Set(Array.from(log.matchAll(pattern), ([, program]) => program)).size;
      const events = Object.entries(EVENTS).map(([event, pattern]) => [event, programsWith(pattern)]);
      yield { mode, numbers, differences, events: { ran: numbers.length, ...Object.fromEntries(events) } };
    }
  }
}

/** The text of a small program that also differs from HotSpot with those flags. */
export function reduce(tools, kind, number, flags) {
  return shrink(treeOf(tools, kind, number), (texts) => {
    const batch = new Batch(tools, texts);
    const { results } = batch.run(flags);
    batch.remove();
    return results.map((result, at) => result !== batch.expected[at]);
  });
}
