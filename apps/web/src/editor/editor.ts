import { type Diagnostic as Mark, setDiagnostics } from '@codemirror/lint';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, type ViewUpdate } from '@codemirror/view';
import { computed, effect, signal, untracked } from '@preact/signals';
import { textOf } from '../project/contents.ts';
import type { Diagnostic } from '../run/diagnostics.ts';
import type { Workbench } from '../workbench.ts';
import { COMMON, extensionsFor } from './extensions.ts';
import { breakpointLines, setBreakpoints, setCurrentLine } from './marks.ts';

/** What the editor keeps of a file while another is open. */
interface Buffer {
  readonly path: string;
  state: EditorState;
  /** As the project has it. */
  text: string;
  /** What its marks were made from. They have moved with the edits since. */
  diagnostics?: readonly Diagnostic[];
}

/** What depends on the file's name. */
const BY_NAME = new Compartment();

/** javac points at one character. The mark covers the word there. */
function markOf(state: EditorState, { line, column, severity, message }: Diagnostic): Mark {
  const { from, to } = state.doc.line(Math.min(line, state.doc.lines));
  const at = Math.max(Math.min(from + column - 1, to - 1), from);
  const word = state.wordAt(at);
  const range = word && word.to > at ? word : { from: at, to: Math.min(at + 1, to) };
  return { from: range.from, to: range.to, severity, message };
}

/** Keeps CodeMirror and the workbench in step. */
export class Editor {
  private readonly workbench: Workbench;
  private readonly view: EditorView;
  private readonly buffers = new Map<string, Buffer>();
  private readonly shown = signal<Buffer | undefined>(undefined);

  constructor(parent: HTMLElement, workbench: Workbench) {
    this.workbench = workbench;
    this.view = new EditorView({ parent });
    const { workspace, runner, breakpoints, currentLine } = workbench;
    const projectId = computed(() => workspace.project.value.id);
    effect(() => {
      const path = workspace.openFile.value ?? '';
      const text = textOf(workspace.project.value, path);
      const key = `${projectId.value} ${path}`;
      if (text !== undefined) untracked(() => this.show(key, path, text));
    });
    workspace.onRename.add((renamed) => this.rename(`${projectId.value} `, renamed));
    this.follow(({ path }) => this.view.dispatch({ effects: BY_NAME.reconfigure(extensionsFor(path)) }));
    this.follow(({ path }) => {
      const lines = breakpoints.value.filter((at) => at.path === path).map(({ line }) => line);
      if (`${lines}` !== `${breakpointLines(this.view.state)}`)
        this.view.dispatch({ effects: setBreakpoints.of(lines) });
    });
    this.follow(({ path }) => {
      const line = currentLine.value?.path === path ? currentLine.value.line : undefined;
      this.view.dispatch({ effects: setCurrentLine.of(line) });
    });
    this.follow((buffer) => {
      if (buffer.diagnostics === runner.diagnostics.value) return;
      buffer.diagnostics = runner.diagnostics.value;
      const { state } = this.view;
      const own = buffer.diagnostics.filter(({ path }) => path === buffer.path);
      const marks = own.map((diagnostic) => markOf(state, diagnostic));
      this.view.dispatch(setDiagnostics(state, marks));
      if (own[0]?.severity === 'error') this.reveal(own[0].line);
    });
  }

  private follow(update: (buffer: Buffer) => void): void {
    effect(() => void (this.shown.value && update(this.shown.value)));
  }

  private reveal(line: number): void {
    const { doc } = this.view.state;
    this.view.dispatch({
      effects: EditorView.scrollIntoView(doc.line(Math.min(line, doc.lines)).from, { yMargin: 48 }),
    });
  }

  private show(key: string, path: string, text: string): void {
    let buffer = this.buffers.get(key);
    if (buffer?.text !== text) {
      const listener = EditorView.updateListener.of((update) => this.changed(update));
      const state = EditorState.create({ doc: text, extensions: [BY_NAME.of(extensionsFor(path)), COMMON, listener] });
      this.buffers.set(key, (buffer = { path, text, state }));
    }
    if (buffer === this.shown.value) return;
    this.view.setState(buffer.state);
    this.shown.value = buffer;
  }

  /** A buffer follows its file, and so keeps its history. */
  private rename(prefix: string, renamed: (path: string) => string): void {
    const moved = [...this.buffers].filter(([key, { path }]) => key.startsWith(prefix) && renamed(path) !== path);
    for (const [key] of moved) this.buffers.delete(key);
    for (const [, buffer] of moved) {
      const path = renamed(buffer.path);
      this.buffers.set(prefix + path, { ...buffer, path });
    }
  }

  private changed({ state, startState, docChanged }: ViewUpdate): void {
    const { workspace, runner, breakpoints } = this.workbench;
    const buffer = this.shown.peek();
    if (!buffer || startState !== buffer.state) return;
    const { path } = buffer;
    buffer.state = state;
    const lines = breakpointLines(state);
    if (`${lines}` !== `${breakpointLines(startState)}`) {
      const others = breakpoints.peek().filter((at) => at.path !== path);
      breakpoints.value = [...others, ...lines.map((line) => ({ path, line }))];
    }
    if (!docChanged) return;
    // A file keeps the line ends that it came with.
    buffer.text = state.doc.sliceString(0, undefined, buffer.text.includes('\r\n') ? '\r\n' : '\n');
    workspace.edit(path, buffer.text);
    void runner.prepare();
  }
}
