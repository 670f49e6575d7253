import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Editor } from '../editor/editor.ts';
import { formatSize } from '../project/contents.ts';
import { isRunnable } from '../project/files.ts';
import type { Props } from './app.tsx';

function describe(path: string, bytes: Uint8Array): string {
  if (!/\.(jar|class)$/.test(path)) return 'Programs find it in their working directory.';
  return isRunnable(path, bytes)
    ? 'It is on the class path, and a program can start from it.'
    : 'It is on the class path.';
}

export function EditorPane({ workbench }: Props): JSX.Element {
  const { workspace } = workbench;
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void new Editor(parent.current as HTMLElement, workbench), []);
  const path = workspace.openFile.value ?? '';
  const contents = Object.hasOwn(workspace.files, path) ? workspace.files[path] : undefined;
  return (
    <>
      <div ref={parent} class="editor" hidden={typeof contents !== 'string'} />
      {contents === undefined && <p class="placeholder">Make a file, or drop one here.</p>}
      {typeof contents === 'object' && (
        <p class="placeholder">
          <strong>{path}</strong>
          {formatSize(contents.length)}. {describe(path, contents)}
        </p>
      )}
    </>
  );
}
