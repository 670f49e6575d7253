import type { Measurements, Results } from './metrics.ts';
import { MIB } from './smallest-heap.ts';

type Row = Results['runs'][number];

const FIGURES: readonly [heading: string, key: string, value: (measured: Measurements, row: Row) => string][] = [
  ['Time (ms)', 'time_ms', ({ time }) => time.toFixed(0)],
  ['Overhead (%)', 'overhead_percent', (_, { overhead = 0 }) => (overhead * 100).toFixed(1)],
  ['Pauses', 'pauses', ({ pauseCount }) => String(pauseCount)],
  ['Paused (ms)', 'paused_ms', ({ pauseTotal }) => pauseTotal.toFixed(1)],
  ['p50 (ms)', 'pause_p50_ms', ({ pauses }) => pauses[50].toFixed(2)],
  ['p99 (ms)', 'pause_p99_ms', ({ pauses }) => pauses[99].toFixed(2)],
  ['Max (ms)', 'pause_max_ms', ({ pauses }) => pauses[100].toFixed(2)],
  ['Copied (MiB)', 'copied_mib', ({ bytesCopied }) => (bytesCopied / MIB).toFixed(1)],
];

export const HEADINGS = ['Collector', 'Heap', 'MiB', ...FIGURES.map(([heading]) => heading)];

/** A failed run has only the cells that say which it was. */
export function cellsOf(row: Row): string[] {
  const { collector, heap, heapBytes, measured } = row;
  return [
    collector,
    heap,
    String(Math.round(heapBytes / MIB)),
    ...(measured ? FIGURES.map(([, , value]) => value(measured, row)) : []),
  ];
}

export function textTable({ runs }: Results): string {
  const rows = [HEADINGS, ...runs.map(cellsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0)));
  const lines = rows.map((cells, index) => {
    const padded = cells.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column])));
    const failure = runs[index - 1]?.failure;
    return [...padded, ...(failure === undefined ? [] : [`failed: ${failure}`])].join('  ');
  });
  return lines.join('\n');
}

/** RFC 4180. A spreadsheet would run text that starts like a formula, so that gets an apostrophe. */
function csvCell(text: string): string {
  const inert = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function csvTable({ runs }: Results): string {
  const header = ['collector', 'heap', 'heap_mib', ...FIGURES.map(([, key]) => key), 'failure'];
  const rows = runs.map((run) => [...HEADINGS.map((_, column) => cellsOf(run)[column] ?? ''), run.failure ?? '']);
  return [header, ...rows].map((cells) => `${cells.map(csvCell).join(',')}\r\n`).join('');
}
