import { parseArgs } from 'node:util';
import { builtInCollectors } from '@tazza/heap-gc';
import { parseSize, UsageError } from '@tazza/launcher';

export const LAB_USAGE = `Usage: tazza gc-lab [--gc NAME,...] [--heap SIZE,...] [--out FOLDER] -- JAVA_ARGS

Runs a program under each collector at each heap size. It prints a table, and writes results.json, results.csv and
report.html.

  --gc NAME,...    built-in collectors, or modules of your own (default: all but epsilon)
  --heap SIZE,...  multiples of the program's smallest heap, as in 2x, or sizes, as in 64m (default: 1.5x,2x,4x)
  --out FOLDER     where to write (default: gc-lab)`;

export interface HeapChoice {
  readonly label: string;
  /** One of the two. */
  readonly factor?: number;
  readonly bytes?: number;
}

export interface LabOptions {
  readonly collectors: string[];
  readonly heaps: HeapChoice[];
  readonly folder: string;
  readonly javaArgs: string[];
}

export function labError(message: string): UsageError {
  return new UsageError(`gc-lab: ${message}`);
}

function listOf(option: string, text: string): string[] {
  const items = new Set(text.split(',').map((item) => item.trim()));
  items.delete('');
  if (items.size === 0) throw labError(`--${option} needs a value`);
  return [...items];
}

function parseHeap(label: string): HeapChoice {
  const factor = /^\d*\.?\d+x$/i.test(label) ? parseFloat(label) : 0;
  if (factor > 0) return { label, factor };
  const bytes = /[kmg]$/i.test(label) ? parseSize(label) : undefined;
  if (!bytes) throw labError(`'${label}' is no heap size: write a multiple such as 2x, or a size such as 64m`);
  return { label, bytes };
}

/** Undefined if only help is wanted. */
export function parseLabOptions(argv: string[]): LabOptions | undefined {
  const split = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const text = { type: 'string' } as const;
  let values;
  try {
    const options = { gc: text, heap: text, out: text, help: { type: 'boolean', short: 'h' } } as const;
    ({ values } = parseArgs({ args: argv.slice(0, split), options }));
  } catch (error) {
    throw labError(`${(error as Error).message}\n\n${LAB_USAGE}`);
  }
  if (values.help) return undefined;
  const javaArgs = argv.slice(split + 1);
  if (javaArgs.length === 0) throw labError(`name the program after --\n\n${LAB_USAGE}`);
  const all = Object.keys(builtInCollectors).filter((name) => name !== 'epsilon');
  return {
    collectors: values.gc === undefined ? all : listOf('gc', values.gc),
    heaps: listOf('heap', values.heap ?? '1.5x,2x,4x').map(parseHeap),
    folder: values.out ?? 'gc-lab',
    javaArgs,
  };
}
