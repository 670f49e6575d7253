import type { Example } from '../seams.ts';
import { guidedExamples } from '../watch/examples.ts';

const TEXTS = import.meta.glob<string>('./*.{java,csv}', { query: '?raw', import: 'default', eager: true });

function filesNamed(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, TEXTS[`./${name}`]]));
}

function example(id: string, title: string, names: string[], guide?: string): Example {
  return { id, title, group: 'Examples', guide, files: async () => filesNamed(...names) };
}

function withWindow(id: string, title: string, name: string): Example {
  const files = async (): Promise<Record<string, string>> => ({
    [name]: (await import('./windows/index.ts')).TEXTS[`./${name}`],
  });
  return { ...example(id, title, []), files };
}

/** The text of `examples/collectors/copying.js`, as a start for one's own. The build puts it in. */
declare const COLLECTOR_SOURCE: string;

export const COPYING_COLLECTOR = COLLECTOR_SOURCE.replace(/ Run a program on it: .*/, '');

/** The page opens on the first. */
export const EXAMPLES: readonly Example[] = [
  example('hello', 'Hello, world', ['Main.java']),
  example('input', 'Reading input', ['Adder.java'], 'Type your answers in the line below the terminal.'),
  example(
    'files',
    'Several files, and data',
    ['Report.java', 'Planet.java', 'planets.csv'],
    'The project is the program’s working directory. A file that it writes there gets a tab.',
  ),
  example('threads', 'Threads', ['Kitchen.java']),
  withWindow('form', 'Swing: a form', 'Order.java'),
  withWindow('table', 'Swing: a table', 'Planets.java'),
  withWindow('animation', 'Swing: an animation', 'Bounce.java'),
  example(
    'speed',
    'With and without the JIT',
    ['Primes.java'],
    'Time it, switch the JIT off in Settings, and time it again.',
  ),
  {
    ...example(
      'collector',
      'Your own collector',
      [],
      'collector.js is a whole garbage collector. Change it, and the next run uses yours.',
    ),
    files: async () => ({ ...filesNamed('Garbage.java'), 'collector.js': COPYING_COLLECTOR }),
    settings: { collector: 'collector.js', heapSize: 32 * 2 ** 20 },
  },
  ...guidedExamples,
];
