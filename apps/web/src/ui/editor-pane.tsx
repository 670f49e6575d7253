import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Editor } from '../editor/editor.ts';
import { bytesOf, encodingOf, formatSize, LARGEST_TEXT, textOf } from '../project/contents.ts';
import { ENCODINGS } from '../project/encodings.ts';
import { isOnClassPath } from '../project/layout.ts';
import { baseName } from '../project/paths.ts';
import { entryOf, type Project } from '../project/project.ts';
import { startsOf } from '../project/starts.ts';
import type { Props } from './props.ts';

function describe(project: Project, path: string): string {
  if (!/\.(jar|class)$/.test(path)) return 'Programs find it in their working directory.';
  if (path.endsWith('.jar') && !isOnClassPath(path)) {
    return `It is not on the class path, since ${path.includes(':') ? 'its path has a colon' : 'it is a build tool’s own'}.`;
  }
  return `It is on the class path${startsOf(project).includes(path) ? ', and a program can start from it' : ''}.`;
}

/** Choosing an encoding reads the same bytes anew. */
function Encoding({ workbench: { workspace, notices }, path }: Props & { path: string }): JSX.Element {
  const project = workspace.project.value;
  const encoding = encodingOf(project, path);
  const choose = (chosen: string): void => {
    const others = Object.keys(project.files).filter(
      (other) => other !== path && encodingOf(project, other) === encoding,
    );
    workspace.reopen([path], chosen);
    if (others.length === 0 || encoding === undefined || encoding === 'utf-8' || chosen === 'utf-8') return;
    const text = `${others.length === 1 ? `${others[0]} is` : `${others.length} other files are`} read as ${ENCODINGS[encoding]}.`;
    const accept = (): void =>
      workspace.reopen(
        others.filter((other) => Object.hasOwn(workspace.files, other)),
        chosen,
      );
    notices.current.value = { text, isError: false, offer: { label: `Use ${ENCODINGS[chosen]} for all`, accept } };
  };
  return (
    <div class="encoding">
      <label>
        Encoding
        <select value={encoding ?? ''} onChange={(event) => choose(event.currentTarget.value)}>
          {encoding === undefined && <option value="">Not text</option>}
          {Object.entries(ENCODINGS).map(([label, name]) => (
            <option key={label} value={label}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {encoding && encoding !== 'utf-8' && (
        <button class="quiet" onClick={() => workspace.convert(path, textOf(project, path) as string)}>
          Convert to UTF-8
        </button>
      )}
    </div>
  );
}

export function EditorPane({ workbench }: Props): JSX.Element {
  const { workspace } = workbench;
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void new Editor(parent.current as HTMLElement, workbench), []);
  const project = workspace.project.value;
  const path = workspace.openFile.value ?? '';
  const contents = entryOf(project.files, path);
  const isText = encodingOf(project, path) !== undefined;
  const mayBeText =
    typeof contents === 'object' && contents.length <= LARGEST_TEXT && !/\.(jar|class|zip)$/i.test(path);
  const hasEncoding = isText && (typeof contents === 'object' || Object.hasOwn(project.encodings, path));
  const unpack = (): void => void workbench.add([new File([bytesOf(contents ?? '')], baseName(path))], true);
  return (
    <div class="open-file">
      <div ref={parent} class="editor" hidden={!isText} />
      {contents === undefined && <p class="placeholder">Make a file, or drop files, a folder or a zip here.</p>}
      {contents !== undefined && !isText && (
        <p class="placeholder">
          <strong>{path}</strong>
          {formatSize(contents.length)}. {describe(project, path)}{' '}
          {/\.zip$/i.test(path) && <button onClick={unpack}>Unpack</button>}
        </p>
      )}
      {(hasEncoding || mayBeText) && <Encoding workbench={workbench} path={path} />}
    </div>
  );
}
