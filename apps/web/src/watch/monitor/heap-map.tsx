import type { HeapMap, SpaceMap } from '@tazza/inspect/views';
import type { JSX } from 'preact';
import { bytes } from '../format.ts';

/** A cell's side, and the distance between two, in the drawing's units. */
const SIDE = 9;
const PITCH = 10;

const KINDS = {
  live: 'Live',
  eden: 'Live in eden',
  survivor: 'Live in a survivor space',
  old: 'Live and old',
  humongous: 'Live and humongous',
  garbage: 'Garbage, or lost between objects',
  free: 'Free',
} as const;
type Kind = keyof typeof KINDS;

const sum = (cells: Uint32Array): number => cells.reduce((total, size) => total + size, 0);

/** A path for each kind, from the back. A cell fills from its bottom. */
function pathsOf({ live, taken, generations }: SpaceMap, cellBytes: number, columns: number): Map<Kind, string> {
  const paths = new Map<Kind, string>([
    ['free', ''],
    ['garbage', ''],
  ]);
  live.forEach((_, cell) => {
    const [x, bottom] = [(cell % columns) * PITCH, Math.floor(cell / columns) * PITCH + SIDE];
    const fill = (kind: Kind, size: number): void => {
      const height = Math.ceil((size / cellBytes) * SIDE);
      if (height > 0) paths.set(kind, `${paths.get(kind) ?? ''}M${x} ${bottom}v-${height}h${SIDE}v${height}z`);
    };
    fill('free', cellBytes);
    fill('garbage', taken[cell]);
    fill(generations[cell] ?? 'live', live[cell]);
  });
  return paths;
}

export function HeapMapView({ map, label, columns }: { map: HeapMap; label: string; columns: number }): JSX.Element {
  return (
    <ul class="w-map" aria-label={label}>
      {map.spaces.map((space) => (
        <li>
          <p>
            <b>{space.name}</b> {bytes(sum(space.live))} live · {bytes(sum(space.taken) - sum(space.live))} garbage
          </p>
          <svg viewBox={`0 0 ${columns * PITCH} ${Math.ceil(space.live.length / columns) * PITCH}`} aria-hidden="true">
            {Array.from(pathsOf(space, map.cellBytes, columns), ([kind, path]) => (
              <path class={kind} d={path} />
            ))}
          </svg>
        </li>
      ))}
    </ul>
  );
}

export function MapLegend({ maps }: { maps: readonly HeapMap[] }): JSX.Element {
  const kinds = new Set<Kind>(['garbage', 'free']);
  for (const { live, generations } of maps.flatMap(({ spaces }) => spaces))
    live.forEach((size, cell) => size > 0 && kinds.add(generations[cell] ?? 'live'));
  return (
    <ul class="w-legend">
      {(Object.keys(KINDS) as Kind[])
        .filter((kind) => kinds.has(kind))
        .map((kind) => (
          <li class={kind}>{KINDS[kind]}</li>
        ))}
    </ul>
  );
}
