import { type Chart, drawChart, escapeHtml, type Series, strokeOf } from './chart.ts';
import { type Measurements, PERCENTILES, type Results } from './metrics.ts';
import { MIB } from './smallest-heap.ts';
import { cellsOf, HEADINGS } from './tables.ts';

type Row = Results['runs'][number];
type Points = Series['points'];

const STYLE = `
:root { color-scheme: light dark; --text: #1d2128; --faint: #5b6472; --rule: #d9dde3; --paper: #fff; --bad: #b3261e;
  --c0: #0072b2; --c1: #d55e00; --c2: #009e73; --c3: #cc79a7; --c4: #c98a00; --c5: #3fa3dc; --c6: #6f4bb5; --c7: #555 }
@media (prefers-color-scheme: dark) { :root { --text: #e6e8eb; --faint: #a0a8b4; --rule: #39404a; --paper: #16191e;
  --bad: #ff8a80; --c0: #4aa3df; --c1: #ff8a3d; --c5: #9fd8f7; --c6: #b39af0; --c7: #bbb } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--paper); max-width: 84rem;
  margin: 0 auto; padding: 1rem 1.25rem 3rem }
h2 { margin: 2rem 0 .25rem } code { overflow-wrap: anywhere } .note { color: var(--faint); margin: .25rem 0 .75rem }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 1rem }
figure { margin: 0 } figcaption { font-weight: 600 }
svg text { fill: var(--faint); font-size: 12px } svg line { stroke: var(--rule) }
polyline { fill: none; stroke-width: 1.75; stroke-linejoin: round } g:hover polyline { stroke-width: 3.5 }
.legend { position: sticky; top: 0; background: var(--paper); display: flex; flex-wrap: wrap; gap: .25rem 1.25rem;
  list-style: none; margin: 0; padding: .5rem 0; border-bottom: 1px solid var(--rule) }
.scroll { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid var(--rule) }
tr > :first-child, td.failed { text-align: left } .failed { color: var(--bad) }`;

function table({ runs }: Results): string {
  const rows = runs.map((run) => {
    const cells = cellsOf(run).map((cell) => `<td>${escapeHtml(cell)}</td>`);
    const span = HEADINGS.length - cells.length;
    const failure =
      run.failure === undefined ? '' : `<td class="failed" colspan="${span}">failed: ${escapeHtml(run.failure)}</td>`;
    return `<tr>${cells.join('')}${failure}</tr>`;
  });
  const head = HEADINGS.map((heading) => `<th scope="col">${heading}</th>`).join('');
  return `<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${rows.join('\n')}</tbody></table></div>`;
}

function section(title: string, note: string, charts: Chart[]): string {
  return `<h2>${escapeHtml(title)}</h2><p class="note">${note}</p><div class="charts">${charts.map(drawChart).join('\n')}</div>`;
}

/** One page with no script, that needs no other file. */
export function htmlReport(results: Results): string {
  const { command, smallestHeap, isComplete, node } = results;
  const collectors = [...new Set(results.runs.map(({ collector }) => collector))];
  const runs = results.runs.toSorted((a, b) => a.heapBytes - b.heapBytes);
  const heaps = [...new Map(runs.map(({ heap, heapBytes }) => [heap, heapBytes / MIB]))];
  const seriesOf = (among: Row[], points: (measured: Measurements, run: Row) => Points): Series[] =>
    collectors.map((name, style) => ({
      name,
      style,
      points: among.flatMap((run) => (run.collector === name && run.measured ? points(run.measured, run) : [])),
    }));
  const byHeap = (title: string, yLabel: string, value: (measured: Measurements, run: Row) => number): Chart => ({
    title,
    xLabel: 'Heap (MiB)',
    yLabel,
    hasDots: true,
    xTicks: heaps.map(([, size]) => [size, size.toFixed(0)]),
    series: seriesOf(runs, (measured, run) => [[run.heapBytes / MIB, value(measured, run)]]),
  });
  const atHeap = ([label, size]: [string, number]): string => {
    const among = runs.filter(({ heap }) => heap === label);
    const longest = Math.max(1, ...among.map(({ measured }) => measured?.time ?? 0));
    return section(`Heap of ${size.toFixed(0)} MiB (${label})`, '', [
      {
        title: 'Pause percentiles',
        xLabel: 'Percentile',
        yLabel: 'Pause (ms)',
        hasDots: true,
        xTicks: PERCENTILES.map((percent, index) => [index, percent === 100 ? 'max' : String(percent)]),
        series: seriesOf(among, ({ pauses, pauseCount }) =>
          pauseCount === 0 ? [] : PERCENTILES.map((percent, index) => [index, pauses[percent]]),
        ),
      },
      {
        title: 'Minimum mutator utilization',
        xLabel: 'Window (ms)',
        yLabel: 'Not paused (%)',
        xTicks: Array.from({ length: Math.floor(Math.log10(longest)) + 1 }, (_, power) => [
          power,
          (10 ** power).toLocaleString('en'),
        ]),
        series: seriesOf(among, ({ utilization }) =>
          utilization.map(([window, share]) => [Math.log10(window), share * 100]),
        ),
      },
      {
        title: 'Occupancy',
        xLabel: 'Time (s)',
        yLabel: 'In use (MiB)',
        series: seriesOf(among, ({ occupancy }) => occupancy.map(([time, used]) => [time / 1000, used / MIB])),
      },
    ]);
  };
  const legend = collectors.map(
    (name, style) =>
      `<li><svg width="28" height="10" aria-hidden="true"><polyline ${strokeOf(style)} points="0,5 28,5"/></svg> ${escapeHtml(name)}</li>`,
  );
  const smallest = smallestHeap === undefined ? '' : ` Its smallest heap is ${smallestHeap / MIB} MiB.`;
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Collectors compared</title><style>${STYLE}</style></head><body>
<h1>Collectors compared</h1>
<p><code>tazza ${escapeHtml(command.join(' '))}</code> on Node ${escapeHtml(node)}.${smallest}</p>
${isComplete ? '' : '<p class="failed">The lab stopped early. These are the runs that had ended.</p>'}
<ul class="legend">${legend.join('')}</ul>
${section('Against heap size', 'Each point is one run of the whole process. A run that failed has no point.', [
  byHeap('Time', 'Time (s)', ({ time }) => time / 1000),
  byHeap('Overhead over the quickest run', 'Overhead (%)', (_, { overhead = 0 }) => overhead * 100),
  byHeap('Bytes copied', 'Copied (MiB)', ({ bytesCopied }) => bytesCopied / MIB),
])}
${heaps.map(atHeap).join('\n')}
<h2>All runs</h2>
${table(results)}
</body></html>
`;
}
