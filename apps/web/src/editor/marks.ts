// Breakpoints in the gutter, and the line at which the program stands.
import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, gutter, GutterMarker, keymap } from '@codemirror/view';

class Dot extends GutterMarker {
  override elementClass = 'breakpoint';
}

const MARGIN = 48;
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

/** The start of that line. It stays with the line's text. */
const currentLine = StateField.define<number | undefined>({
  create: () => undefined,
  update(start, { changes, effects, state }) {
    const effect = effects.findLast((candidate) => candidate.is(setCurrentLine));
    if (effect) return startsOf(state, [effect.value]).at(0);
    return start === undefined ? undefined : state.doc.lineAt(changes.mapPos(start, 1)).from;
  },
  provide: (field) =>
    EditorView.decorations.from(field, (start) => Decoration.set(start === undefined ? [] : CURRENT.range(start))),
});

/** `scrollIntoView` would scroll the page too, which on a narrow screen takes the panels out of sight. */
const revealCurrentLine = EditorView.updateListener.of(({ view, state, startState, docChanged }) => {
  const start = state.field(currentLine, false);
  if (start === undefined || docChanged || start === startState.field(currentLine, false)) return;
  view.requestMeasure({
    read() {
      const { top, bottom } = view.lineBlockAt(Math.min(start, view.state.doc.length));
      const { scrollTop, clientHeight } = view.scrollDOM;
      return top < scrollTop + MARGIN || bottom > scrollTop + clientHeight - MARGIN
        ? top - clientHeight / 3
        : scrollTop;
    },
    write: (top) => void (view.scrollDOM.scrollTop = top),
  });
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
  const isSet = lines.includes(line);
  view.dispatch({
    effects: [
      setBreakpoints.of(isSet ? lines.filter((n) => n !== line) : [...lines, line]),
      EditorView.announce.of(`Breakpoint ${isSet ? 'cleared' : 'set'} at line ${line}`),
    ],
  });
  return true;
}

export const marks: Extension = [
  breakpoints,
  currentLine,
  revealCurrentLine,
  gutter({
    class: 'breakpoints',
    renderEmptyElements: true,
    markers: (view) => view.state.field(breakpoints),
    domEventHandlers: { mousedown: toggleBreakpoint },
  }),
  // Many keyboards have no F9, or hide it behind another key.
  keymap.of(['F9', 'Mod-b'].map((key) => ({ key, run: (view) => toggleBreakpoint(view, view.state.selection.main) }))),
];
