import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { rootFor } from '../project/layout.ts';
import { baseName, folderOf } from '../project/paths.ts';
import type { Props } from './props.ts';
import { IconButton } from './icon.tsx';
import type { Naming } from './name-dialog.tsx';
import { saveAs } from './save-as.ts';

/** A project with more files has tabs for those that were last opened. */
export const MOST_TABS = 8;

function Tabs({ workbench: { workspace, runner } }: Props): JSX.Element {
  const { id, files } = workspace.project.value;
  const all = Object.keys(files);
  const open = workspace.openFile.value ?? all[0];
  const recent = useRef({ id, paths: [] as string[] });
  const kept = recent.current.id === id ? recent.current.paths.filter((path) => Object.hasOwn(files, path)) : [];
  recent.current = { id, paths: kept.includes(open) ? kept : [...kept, open].slice(-MOST_TABS) };
  const paths = all.length > MOST_TABS ? recent.current.paths : all;

  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tabs = list.current as HTMLElement;
    const observer = new ResizeObserver(() => {
      const tab = tabs.querySelector<HTMLElement>('[aria-selected=true]');
      if (tab) tabs.scrollTo({ left: tab.offsetLeft - Math.max(tabs.clientWidth - tab.offsetWidth, 0) / 2 });
    });
    observer.observe(tabs);
    return () => observer.disconnect();
  }, [open]);
  const move = (event: KeyboardEvent): void => {
    const at = paths.indexOf(open);
    const index = { ArrowLeft: at - 1 + paths.length, ArrowRight: at + 1, Home: 0, End: paths.length - 1 }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    workspace.select(paths[index % paths.length]);
    (list.current?.children[index % paths.length] as HTMLElement).focus();
  };
  const hasError = (path: string): boolean =>
    runner.diagnostics.value.some((diagnostic) => diagnostic.path === path && diagnostic.severity === 'error');
  const hasNamesake = (path: string): boolean =>
    paths.some((other) => other !== path && baseName(other) === baseName(path));
  return (
    <div ref={list} role="tablist" aria-label="Files" onKeyDown={move}>
      {paths.map((path) => (
        <button
          key={path}
          role="tab"
          class={hasError(path) ? 'has-error' : ''}
          title={path}
          aria-label={path.includes('/') ? path : undefined}
          aria-selected={path === open}
          tabIndex={path === open ? 0 : -1}
          onClick={() => workspace.select(path)}
        >
          {hasNamesake(path) ? path : baseName(path)}
        </button>
      ))}
    </div>
  );
}

export function FileBar(
  props: Props & { showsTree: boolean; toggleTree(): void; name(naming: Naming): void },
): JSX.Element {
  const { workbench, showsTree, toggleTree, name } = props;
  const { workspace } = workbench;
  const [fileChooser, folderChooser] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const open = workspace.openFile.value ?? '';
  const add = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    const files = Array.from(input.files ?? []);
    input.value = '';
    if (files.length > 0) void workbench.add(files);
  };
  const create = (): void =>
    name({ verb: 'Create', path: open.endsWith('.java') ? folderOf(open) : rootFor(workspace.project.value) });
  return (
    <div class="bar">
      <IconButton icon="tree" label="All files" isPressed={showsTree} onClick={toggleTree} />
      <Tabs workbench={workbench} />
      <IconButton icon="plus" label="New file" onClick={create} />
      <IconButton icon="upload" label="Add files from your computer" onClick={() => fileChooser.current?.click()} />
      <IconButton
        icon="folder"
        label="Add a folder from your computer"
        onClick={() => folderChooser.current?.click()}
      />
      <IconButton
        icon="download"
        label="Download this file"
        disabled={!open}
        onClick={() => saveAs(open, workspace.files[open])}
      />
      <IconButton
        icon="pencil"
        label="Rename this file"
        disabled={!open}
        onClick={() => name({ verb: 'Rename', path: open })}
      />
      <IconButton icon="bin" label="Delete this file" disabled={!open} isOnce onClick={() => workspace.remove(open)} />
      <input ref={fileChooser} type="file" multiple hidden onChange={add} />
      <input ref={folderChooser} type="file" {...{ webkitdirectory: true }} hidden onChange={add} />
    </div>
  );
}
