import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';

export interface Series {
  readonly label: string;
  /** A variable of the theme. */
  readonly colour: string;
  readonly values: readonly number[];
}

interface ChartProps {
  title: string;
  /** In milliseconds. */
  times: readonly number[];
  /** The first is filled, and the others are dashed. */
  series: readonly Series[];
  format(value: number): string;
  /** The distances that the lines of its grid may have. */
  steps: readonly number[];
  /** For single events in place of a level: the times that the chart spans. */
  bars?: { readonly from: number; readonly to: number; readonly summary: string };
}

const HEIGHT = 100;

/** A canvas needs the colour that the theme's variable stands for at present. */
function resolve(element: HTMLElement, variable: string): string {
  element.style.color = `var(${variable})`;
  return getComputedStyle(element).color;
}

function optionsOf(box: HTMLElement, { series, format, steps, bars }: ChartProps): UPlot.Options {
  const colour = (variable: string) => () => resolve(box, variable);
  const axis = { stroke: colour('--muted'), font: '10px system-ui', ticks: { show: false }, gap: 4 };
  return {
    width: box.clientWidth,
    height: HEIGHT,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { x: { time: false }, y: { range: (_, __, max) => [0, Math.max(max * 1.1, steps[0])] } },
    axes: [
      { ...axis, size: 20, grid: { show: false }, values: (_, ticks) => ticks.map((tick) => `${tick} s`) },
      {
        ...axis,
        size: 52,
        space: 20,
        incrs: [...steps],
        grid: { stroke: colour('--border'), width: 1 },
        values: (_, ticks) => ticks.map(format),
      },
    ],
    series: [
      {},
      ...series.map((one, index) => ({
        stroke: colour(one.colour),
        fill: index > 0 ? undefined : () => resolve(box, one.colour).replace(')', ', 0.18)'),
        dash: index > 0 ? [4, 3] : undefined,
        width: 1.5,
        points: { show: false },
        paths: bars && UPlot.paths.bars?.({ size: [1, 3, 2] }),
      })),
    ],
  };
}

export function Chart(props: ChartProps): JSX.Element {
  const { title, times, series, format, bars } = props;
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>();
  const [pointed, setPointed] = useState<number>();
  useEffect(() => {
    const element = box.current as HTMLDivElement;
    const hooks = { setCursor: [({ cursor }: UPlot) => setPointed(cursor.idx ?? undefined)] };
    const chart = (plot.current = new UPlot({ ...optionsOf(element, props), hooks }, [], element));
    const redraw = (): void => chart.setSize({ width: element.clientWidth, height: HEIGHT });
    const [sizes, themes] = [new ResizeObserver(redraw), new MutationObserver(redraw)];
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    sizes.observe(element);
    themes.observe(document.documentElement, { attributeFilter: ['data-theme'] });
    scheme.addEventListener('change', redraw);
    return () => {
      for (const observer of [sizes, themes]) observer.disconnect();
      scheme.removeEventListener('change', redraw);
      chart.destroy();
    };
  }, []);
  useEffect(() => {
    const chart = plot.current as UPlot;
    chart.batch(() => {
      chart.setData([times.map((time) => time / 1000), ...series.map(({ values }) => [...values])]);
      if (bars) chart.setScale('x', { min: bars.from / 1000, max: bars.to / 1000 });
    });
  }, [times]);
  const reading = ({ label, values }: Series): string => `${format(values.at(pointed ?? -1) ?? 0)} ${label}`;
  return (
    <figure class="w-chart" aria-label={title}>
      <figcaption>
        <b>{title}</b> <span>{bars && pointed === undefined ? bars.summary : series.map(reading).join(' · ')}</span>
      </figcaption>
      <div ref={box} aria-hidden="true" />
    </figure>
  );
}
