import { effect, useSignalEffect } from '@preact/signals';
import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Offline } from '../offline.ts';
import { labelOf, startOf, startsOf } from '../project/starts.ts';
import type { Status } from '../run/runner.ts';
import type { Props } from './props.ts';
import { IconButton } from './icon.tsx';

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

function OfflineState({ offline: { kept, progress } }: { offline: Offline }): JSX.Element | null {
  if (kept.value) return <span class="offline-state">Ready offline</span>;
  if (!progress.value) return null;
  return (
    <span class="offline-state">
      Saving for offline use: {Math.floor((100 * progress.value.loaded) / progress.value.total)}%
    </span>
  );
}

function MainPicker({ workbench: { workspace } }: Props): JSX.Element | null {
  const project = workspace.project.value;
  const start = startOf(project) ?? '';
  const starts = startsOf(project);
  if (starts.every((path) => path === start)) return null;
  const isPinned = project.isMainPinned && project.main === start;
  return (
    <div class="main-picker row">
      <label class="row">
        Start from
        <select
          value={start}
          onChange={(event) => workspace.change({ main: event.currentTarget.value, isMainPinned: true })}
        >
          {[...new Set([...starts, start])].map((path) => (
            <option key={path} value={path}>
              {labelOf(path, starts)}
            </option>
          ))}
        </select>
      </label>
      <IconButton
        icon="pin"
        label="Keep this choice when another program is opened"
        isPressed={isPinned}
        onClick={() => workspace.startFrom(start, !isPinned)}
      />
    </div>
  );
}

/** Gives the focus to the input line when the program waits, unless the user has gone to work elsewhere since Run. */
function useFocusOnRead({ runner }: Props['workbench'], input: RefObject<HTMLTextAreaElement>): void {
  const isAtWork = useRef(false);
  useLayoutEffect(() => {
    const note = (event: Event): void => {
      if (event instanceof KeyboardEvent && ['Control', 'Meta'].includes(event.key)) return;
      isAtWork.current = (event.target as Element).closest('.editor-pane') !== null;
    };
    for (const type of ['keydown', 'beforeinput', 'pointerdown']) document.addEventListener(type, note, true);
    effect(() => void (runner.starts.value, (isAtWork.current = false)));
  }, []);
  useSignalEffect(() => {
    const { activeElement } = document;
    const isTaken = activeElement?.closest(`dialog, .watch-pane${isAtWork.current ? ', .editor-pane' : ''}`);
    if (runner.status.value.kind === 'awaiting input' && !isTaken) input.current?.focus();
  });
}

/** The terminal: what a program prints, and a line to type its input in. */
export function Console({ workbench, offline }: Props & { offline: Offline }): JSX.Element {
  const { runner, terminal } = workbench;
  const screen = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => screen.current?.append(terminal.element), []);
  useFocusOnRead(workbench, input);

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
  const [text, tone] = workbench.isPaused.value ? ['Paused', ''] : describe(runner.status.value);
  const isActive = runner.isActive.value;
  return (
    <section class="pane console" aria-label="Terminal">
      <div class="bar">
        <h2>Terminal</h2>
        <span class={`status ${tone}`} role="status">
          {text}
        </span>
        <Download workbench={workbench} />
        <OfflineState offline={offline} />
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
