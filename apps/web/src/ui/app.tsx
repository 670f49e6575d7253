import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Workbench } from '../workbench.ts';
import { Console } from './console.tsx';
import { EditorPane } from './editor-pane.tsx';
import { FileBar } from './file-bar.tsx';
import { Header } from './header.tsx';
import { IconButton } from './icon.tsx';
import { Splitter } from './splitter.tsx';

export interface Props {
  workbench: Workbench;
}

function Messages({ workbench: { notices, workspace, example } }: Props): JSX.Element {
  const notice = notices.current.value;
  const { undo } = notice ?? {};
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
          {undo && <button onClick={() => (notices.dismiss(), void notices.attempt(undo))}>Undo</button>}
          <IconButton icon="close" label="Dismiss" onClick={() => notices.dismiss()} />
        </div>
      )}
    </div>
  );
}

/** Files may be dropped anywhere. The listeners capture, since the editor would paste a file in as text. */
function DropZone({ workbench: { notices, workspace } }: Props): JSX.Element | null {
  const isOver = useSignal(false);
  useLayoutEffect(() => {
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      isOver.value = event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null);
      const files = Array.from(event.dataTransfer.files);
      if (event.type === 'drop') void notices.attempt(() => workspace.addGiven(files));
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, handle, true);
  }, []);
  return isOver.value ? <div class="drop-zone">Drop sources, jars, class files or data</div> : null;
}

export function App({ workbench, library }: Props & { library: URL }): JSX.Element {
  const editorShare = useSignal(62);
  const codeShare = useSignal(40);
  useLayoutEffect(() => {
    const handle = (event: KeyboardEvent): void => {
      const action = { Enter: 'start' as const, '.': 'stop' as const }[event.key];
      if (!(event.ctrlKey || event.metaKey) || !action) return;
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
      <Header workbench={workbench} library={library} />
      <main class={isWatching ? 'watching' : ''} style={{ '--code': codeShare.value, '--editor': editorShare.value }}>
        <div class="code-column">
          <section class="pane editor-pane" aria-label="Files">
            <FileBar workbench={workbench} />
            <Messages workbench={workbench} />
            <EditorPane workbench={workbench} />
          </section>
          <Splitter label="Height of the files" share={editorShare} />
          <Console workbench={workbench} />
        </div>
        {isWatching && <Splitter label="Width of the code" share={codeShare} isUpright />}
        {isWatching && (
          <section class="pane watch-pane" aria-label="Watch">
            {Panels ? <Panels /> : <p class="placeholder">Loading…</p>}
          </section>
        )}
      </main>
      <DropZone workbench={workbench} />
    </>
  );
}
