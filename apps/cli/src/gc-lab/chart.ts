export interface Series {
  readonly name: string;
  /** Picks the colour and the dashes. */
  readonly style: number;
  readonly points: readonly (readonly [number, number])[];
}

export interface Chart {
  readonly title: string;
  readonly xLabel: string;
  readonly yLabel: string;
  readonly series: readonly Series[];
  /** Where to mark the x axis, and with what. */
  readonly xTicks?: readonly (readonly [number, string])[];
  readonly hasDots?: boolean;
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [420, 260, 56, 18, 10, 42];
const DASHES = ['none', '6 3', '2 3'];
export const COLOURS = 8;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Round steps from 0 to `max` or just past it. */
function roundTicks(max: number): [number, string][] {
  const rough = (max || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5, 10].find((factor) => factor * power >= rough) ?? 10);
  const count = Math.ceil((max || 1) / step - 1e-9);
  return Array.from({ length: count + 1 }, (_, i) => [
    i * step,
    (i * step).toLocaleString('en', { maximumSignificantDigits: 4 }),
  ]);
}

/** Lines differ in their dashes too, for readers who cannot tell the colours apart. */
export function strokeOf(style: number): string {
  return `stroke="var(--c${style % COLOURS})" stroke-dasharray="${DASHES[style % DASHES.length]}"`;
}

/** A line chart as inline SVG, in a `figure`. */
export function drawChart({ title, xLabel, yLabel, series, xTicks: given, hasDots }: Chart): string {
  const points = series.flatMap((line) => line.points);
  const caption = `<figcaption>${escapeHtml(title)}</figcaption>`;
  if (points.length === 0)
    return `<figure>${caption}<p class="note">Nothing to show: no run that ended collected.</p></figure>`;
  const xTicks = given ?? roundTicks(Math.max(...points.map(([x]) => x)));
  const yTicks = roundTicks(Math.max(...points.map(([, y]) => y)));
  const scale = (values: number[], from: number, to: number): ((value: number) => string) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (value) => (from + (high === low ? 0.5 : (value - low) / (high - low)) * (to - from)).toFixed(1);
  };
  const x = scale(
    [...xTicks, ...points].map(([value]) => value),
    LEFT,
    WIDTH - RIGHT,
  );
  const y = scale(
    yTicks.map(([value]) => value),
    HEIGHT - BOTTOM,
    TOP,
  );
  const text = (at: string, content: string, anchor = 'middle'): string =>
    `<text ${at} text-anchor="${anchor}">${escapeHtml(content)}</text>`;
  const parts = [
    ...yTicks.map(([value]) => `<line x1="${LEFT}" x2="${WIDTH - RIGHT}" y1="${y(value)}" y2="${y(value)}"/>`),
    ...yTicks.map(([value, label]) => text(`x="${LEFT - 6}" y="${y(value)}" dy="4"`, label, 'end')),
    ...xTicks.map(([value, label]) => text(`x="${x(value)}" y="${HEIGHT - BOTTOM + 16}"`, label)),
    text(`x="${(LEFT + WIDTH - RIGHT) / 2}" y="${HEIGHT - 6}"`, xLabel),
    text(`transform="translate(12 ${(TOP + HEIGHT - BOTTOM) / 2}) rotate(-90)"`, yLabel),
    ...series.map(({ name, style, points: own }) => {
      const dots = hasDots
        ? own.map(([a, b]) => `<circle cx="${x(a)}" cy="${y(b)}" r="3" fill="var(--c${style % COLOURS})"/>`)
        : [];
      const line = `<polyline ${strokeOf(style)} points="${own.map(([a, b]) => `${x(a)},${y(b)}`).join(' ')}"/>`;
      return `<g><title>${escapeHtml(name)}</title>${line}${dots.join('')}</g>`;
    }),
  ];
  return `<figure>${caption}<svg role="img" aria-label="${escapeHtml(title)}" viewBox="0 0 ${WIDTH} ${HEIGHT}">${parts.join('')}</svg></figure>`;
}
