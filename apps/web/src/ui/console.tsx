import { useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { mainFileOf, runnableFiles } from '../project/files.ts';
import type { Status } from '../run/runner.ts';
import type { Props } from './app.tsx';

const WORDS = {
  idle: 'Ready',
  compiling: 'Compiling…',
  starting: 'Starting…',
  running: 'Running…',
  'awaiting input': 'Waiting for input…',
  stopped: 'Stopped',
  failed: 'Failed',
};

function describe(status: Status): [text: string, tone: string] {
  if (status.kind === 'exited') {
    return [
      `Exited with status ${status.status} after ${status.seconds.toFixed(2)} s`,
      status.status === 0 ? 'ok' : 'bad',
    ];
  }
  if (status.kind === 'rejected') {
    return [
      status.errors === 0 ? 'Not compiled' : `${status.errors} compile error${status.errors > 1 ? 's' : ''}`,
      'bad',
    ];
  }
  return [WORDS[status.kind], status.kind === 'failed' ? 'bad' : WORDS[status.kind].endsWith('…') ? 'busy' : ''];
}

function Download({ workbench: { workers } }: Props): JSX.Element | null {
  const progress = workers.progress.value;
  if (!progress) return null;
  const [loaded, total] = [progress.loaded, progress.total].map((bytes) => (bytes / 1e6).toFixed(1));
  return (
    <span class="download row">
      <progress aria-label="Downloading the class library" value={progress.loaded} max={progress.total} />
      {loaded} of {total} MB
    </span>
  );
}

function MainPicker({ workbench: { workspace } }: Props): JSX.Element | null {
  const paths = runnableFiles(workspace.project.value);
  if (paths.length < 2) return null;
  return (
    <label class="main-picker row">
      Start from
      <select
        value={mainFileOf(workspace.project.value)}
        onChange={(event) => workspace.change({ main: event.currentTarget.value })}
      >
        {paths.map((path) => (
          <option key={path}>{path}</option>
        ))}
      </select>
    </label>
  );
}

/** The terminal: what a program prints, and a line to type its input in. */
export function Console({ workbench }: Props): JSX.Element {
  const { runner, terminal } = workbench;
  const screen = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => screen.current?.append(terminal.element), []);
  useSignalEffect(() => {
    // Not while the user is at work elsewhere.
    const isFree = !document.activeElement?.closest('dialog, .watch-pane');
    if (runner.status.value.kind === 'awaiting input' && isFree) input.current?.focus();
  });

  const send = (end: string): void => {
    const field = input.current as HTMLTextAreaElement;
    if (field.value + end) runner.type(field.value + end);
    field.value = '';
  };
  const endInput = (): void => (send(''), runner.type(null));
  const handleKey = (event: KeyboardEvent): void => {
    const hasSelection = input.current?.selectionStart !== input.current?.selectionEnd;
    if (!runner.isActive.value || event.isComposing) return;
    if (event.key === 'Enter' && !event.shiftKey) send('\n');
    else if (event.ctrlKey && event.key === 'd') endInput();
    else if (event.ctrlKey && event.key === 'c' && !hasSelection) workbench.stop();
    else return;
    event.preventDefault();
  };
  const [text, tone] = describe(runner.status.value);
  const isActive = runner.isActive.value;
  return (
    <section class="pane console" aria-label="Terminal">
      <div class="bar">
        <h2>Terminal</h2>
        <span class={`status ${tone}`} role="status">
          {text}
        </span>
        <Download workbench={workbench} />
        <MainPicker workbench={workbench} />
      </div>
      <div ref={screen} class="screen" onClick={() => getSelection()?.isCollapsed && input.current?.focus()} />
      <div class="prompt">
        <span aria-hidden="true">›</span>
        <textarea
          ref={input}
          rows={1}
          aria-label="Standard input"
          placeholder={isActive ? 'Type a line and press Enter' : 'Standard input'}
          disabled={!isActive}
          spellcheck={false}
          autocapitalize="off"
          onKeyDown={handleKey}
        />
        <button class="quiet" title="Ctrl+D" disabled={!isActive} onClick={endInput}>
          Send EOF
        </button>
      </div>
    </section>
  );
}
