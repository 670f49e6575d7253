import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Offline } from '../offline.ts';
import { Console } from './console.tsx';
import { FilesPane } from './files-pane.tsx';
import { Header } from './header.tsx';
import { IconButton } from './icon.tsx';
import { onUse } from './on-use.tsx';
import { Splitter } from './splitter.tsx';
import type { Props } from './props.ts';

const NetworkDialog = onUse(async () => (await import('./network-dialog.tsx')).NetworkDialog);

function NetworkQuestion({ workbench }: Props): JSX.Element | undefined {
  const asked = workbench.runner.consent.asked.value;
  // A dialog of its own for each, so that the focus does not stay on Allow.
  return asked && <NetworkDialog key={asked} workbench={workbench} asked={asked} onClose={() => asked.answer(false)} />;
}

function Messages({ workbench: { notices, workspace, example } }: Props): JSX.Element {
  const notice = notices.current.value;
  const { undo, offer } = notice ?? {};
  const problem = workspace.saveProblem.value;
  return (
    <div aria-live="polite">
      {example.value?.guide && <p class="message guide">{example.value.guide}</p>}
      {problem && (
        <p class="message error" role="alert">
          Your changes are not saved: {problem}. They are still here, so download the project, or delete a large file.
        </p>
      )}
      {notice && (
        <div class={`message ${notice.isError ? 'error' : ''}`}>
          <p role={notice.isError ? 'alert' : undefined}>{notice.text}</p>
          {offer && (
            <button onClick={() => (notices.dismiss(), void notices.attempt(offer.accept))}>{offer.label}</button>
          )}
          {undo && <button onClick={() => (notices.dismiss(), void notices.attempt(undo))}>Undo</button>}
          <IconButton icon="close" label="Dismiss" onClick={() => notices.dismiss()} />
        </div>
      )}
    </div>
  );
}

/** A program's windows take their own keys and drops. */
const isInWindow = ({ target }: Event): boolean => (target as Element).matches?.('.desktop *');

/** Files may be dropped anywhere. The listeners capture, since the editor would paste a file in as text. */
function DropZone({ workbench }: Props): JSX.Element | null {
  const isOver = useSignal(false);
  useLayoutEffect(() => {
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      if (isInWindow(event)) return void (isOver.value = false);
      event.preventDefault();
      event.stopPropagation();
      isOver.value = event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null);
      if (event.type !== 'drop') return;
      // The items are gone once this has returned.
      const given = Array.from(event.dataTransfer.items).flatMap((item) => {
        const entry = item.webkitGetAsEntry();
        return (entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : item.getAsFile()) ?? [];
      });
      void workbench.add(given);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, handle, true);
  }, []);
  return isOver.value ? <div class="drop-zone">Drop sources, jars, data, a folder or a zip</div> : null;
}

export function App({ workbench, offline }: Props & { offline: Offline }): JSX.Element {
  const editorShare = useSignal(62);
  const codeShare = useSignal(40);
  useLayoutEffect(() => {
    const handle = (event: KeyboardEvent): void => {
      const action = { Enter: 'start' as const, '.': 'stop' as const }[event.key];
      if (!(event.ctrlKey || event.metaKey) || !action || (action === 'start' && isInWindow(event))) return;
      event.preventDefault();
      event.stopPropagation();
      void workbench[action]();
    };
    addEventListener('keydown', handle, true);
  }, []);
  const isWatching = workbench.panel.value !== undefined;
  const Panels = workbench.watch.value?.Panels;
  return (
    <>
      <Header workbench={workbench} offline={offline} />
      <main class={isWatching ? 'watching' : ''} style={{ '--code': codeShare.value, '--editor': editorShare.value }}>
        <div class="code-column">
          <FilesPane workbench={workbench}>
            <Messages workbench={workbench} />
          </FilesPane>
          <Splitter label="Height of the files" share={editorShare} />
          <Console workbench={workbench} offline={offline} />
        </div>
        {isWatching && <Splitter label="Width of the code" share={codeShare} isUpright />}
        {isWatching && (
          <section class="pane watch-pane" aria-label="Watch">
            {Panels ? <Panels /> : <p class="placeholder">Loading…</p>}
          </section>
        )}
      </main>
      <NetworkQuestion workbench={workbench} />
      <DropZone workbench={workbench} />
    </>
  );
}
