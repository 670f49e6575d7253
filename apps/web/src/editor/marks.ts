// Breakpoints in the gutter, and the line at which the program stands.
import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, gutter, GutterMarker, keymap } from '@codemirror/view';

class Dot extends GutterMarker {
  override elementClass = 'breakpoint';
}

const DOT = new Dot();
const CURRENT = Decoration.line({ class: 'current-line' });

export const setBreakpoints = StateEffect.define<readonly number[]>();
export const setCurrentLine = StateEffect.define<number | undefined>();

function startsOf({ doc }: EditorState, lines: readonly (number | undefined)[]): number[] {
  return lines.flatMap((line) => (line && line <= doc.lines ? doc.line(line).from : []));
}

const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(markers, { changes, effects, state }) {
    const lines = effects.findLast((effect) => effect.is(setBreakpoints))?.value;
    const moved = (): number[] => {
      const positions = [];
      for (const cursor = markers.iter(); cursor.value; cursor.next()) positions.push(changes.mapPos(cursor.from, 1));
      return positions.map((position) => state.doc.lineAt(position).number);
    };
    if (!lines && changes.empty) return markers;
    const ranges = startsOf(state, [...new Set(lines ?? moved())]).map((start) => DOT.range(start));
    return RangeSet.of(ranges, true);
  },
});

const currentLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects, state }) {
    const effect = effects.findLast((candidate) => candidate.is(setCurrentLine));
    return effect
      ? Decoration.set(startsOf(state, [effect.value]).map((start) => CURRENT.range(start)))
      : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function breakpointLines(state: EditorState): number[] {
  const lines = [];
  const markers = state.field(breakpoints, false) ?? RangeSet.empty;
  for (const cursor = markers.iter(); cursor.value; cursor.next()) lines.push(state.doc.lineAt(cursor.from).number);
  return lines;
}

export function toggleBreakpoint(view: EditorView, { from }: { from: number }): boolean {
  const line = view.state.doc.lineAt(from).number;
  const lines = breakpointLines(view.state);
  view.dispatch({
    effects: setBreakpoints.of(lines.includes(line) ? lines.filter((n) => n !== line) : [...lines, line]),
  });
  return true;
}

export const marks: Extension = [
  breakpoints,
  currentLine,
  gutter({
    class: 'breakpoints',
    renderEmptyElements: true,
    markers: (view) => view.state.field(breakpoints),
    domEventHandlers: { mousedown: toggleBreakpoint },
  }),
  keymap.of([{ key: 'F9', run: (view) => toggleBreakpoint(view, view.state.selection.main) }]),
];
