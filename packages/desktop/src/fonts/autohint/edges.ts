import { divFix, mulFix } from '../fixed.ts';
import type { Segment } from './segments.ts';

/** Segments that lie in one line, and move together. */
export interface Edge {
  segments: Segment[];
  opensStem: boolean;
  /** Its position in the font's units, in 26.6 pixels, and once fitted. */
  design: number;
  original: number;
  fitted: number;
  isFitted: boolean;
  isRound: boolean;
  bearsSerif: boolean;
  link?: Edge;
  serif?: Edge;
  /** Where a blue zone wants it. */
  blue?: number;
}

/** In order of position. `shortest` and `stemWidth` are in the font's units. */
export function edgesOf(segments: Segment[], scale: number, shortest: number, stemWidth: number): Edge[] {
  const nearness = divFix(Math.min(mulFix(Math.trunc(stemWidth / 5), scale), 16), scale);
  const edges: Edge[] = [];
  const edgeOf = new Map<Segment | undefined, Edge>();
  for (const segment of segments) {
    const { position: design, opensStem, height } = segment;
    if (height < (segment.serif ? 1.5 : 1) * shortest || segment.spread > divFix(32, scale)) continue;
    let edge = edges.find((other) => other.opensStem === opensStem && Math.abs(other.design - design) < nearness);
    if (!edge) {
      const original = mulFix(design, scale);
      edge = {
        segments: [],
        opensStem,
        design,
        original,
        fitted: original,
        isFitted: false,
        isRound: false,
        bearsSerif: false,
      };
      edges.splice(
        edges.findLastIndex((other) => other.design < design || (other.design === design && opensStem)) + 1,
        0,
        edge,
      );
    }
    edge.segments.push(segment);
    edgeOf.set(segment, edge);
  }

  for (const edge of edges) {
    edge.bearsSerif = false;
    edge.isRound = 2 * edge.segments.filter(({ isRound }) => isRound).length >= edge.segments.length;
    for (const segment of edge.segments) {
      const role = (edgeOf.get(segment.serif) ?? edge) === edge ? 'link' : 'serif';
      const [other, known] = [edgeOf.get(segment[role]), edge[role]];
      if (!other) continue;
      const isNearer =
        !known || Math.abs(segment.position - segment[role]!.position) < Math.abs(edge.design - known.design);
      if (isNearer) edge[role] = other;
      if (role === 'serif') edge.serif!.bearsSerif = true;
    }
    if (edge.link) edge.serif = undefined;
  }
  return edges;
}
