import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { bytesOf } from '../project/contents.ts';
import { Refusal } from '../project/files.ts';
import type { Contents } from '../project/project.ts';
import type { Props } from './app.tsx';
import { Dialog } from './dialog.tsx';
import { IconButton } from './icon.tsx';

/** In milliseconds: long enough for the browser to have begun reading. */
const URL_LIFE = 60_000;

export function saveAs(path: string, contents: Contents): void {
  const href = URL.createObjectURL(new Blob([bytesOf(contents)], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: path.slice(path.lastIndexOf('/') + 1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE);
}

function firstTextOf(path: string): string {
  const [, folder, name] = /^(?:([\w/]+)\/)?(\w+)\.java$/.exec(path) ?? [];
  if (!name) return '';
  return `${folder ? `package ${folder.replaceAll('/', '.')};\n\n` : ''}public class ${name} {\n}\n`;
}

function NameDialog(props: { verb: string; path: string; accept(path: string): void; onClose(): void }): JSX.Element {
  const problem = useSignal('');
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    try {
      props.accept(String(new FormData(event.currentTarget).get('path')).trim());
      props.onClose();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.value = error.message;
    }
  };
  return (
    <Dialog title={`${props.verb} a file`} onClose={props.onClose}>
      <form class="row" onSubmit={submit}>
        <input
          name="path"
          aria-label="File name"
          placeholder="shop/Cart.java"
          defaultValue={props.path}
          required
          spellcheck={false}
          autocomplete="off"
        />
        <button class="primary">{props.verb}</button>
      </form>
      <p class="hint problem" role="alert">
        {problem}
      </p>
    </Dialog>
  );
}

function Tabs({ workbench: { workspace, runner } }: Props): JSX.Element {
  const paths = Object.keys(workspace.files);
  const open = workspace.openFile.value ?? paths[0];
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = list.current?.children[paths.indexOf(open)] as HTMLElement | undefined;
    list.current?.scrollTo({ left: (tab?.offsetLeft ?? 0) - list.current.clientWidth / 3 });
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
  return (
    <div ref={list} role="tablist" aria-label="Files" onKeyDown={move}>
      {paths.map((path) => (
        <button
          key={path}
          role="tab"
          class={hasError(path) ? 'has-error' : ''}
          aria-selected={path === open}
          tabIndex={path === open ? 0 : -1}
          onClick={() => workspace.select(path)}
        >
          {path}
        </button>
      ))}
    </div>
  );
}

export function FileBar({ workbench }: Props): JSX.Element {
  const { workspace, notices } = workbench;
  const dialog = useSignal<'Create' | 'Rename' | undefined>(undefined);
  const chooser = useRef<HTMLInputElement>(null);
  const open = workspace.openFile.value ?? '';
  const add = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    const files = Array.from(input.files ?? []);
    input.value = '';
    if (files.length > 0) void notices.attempt(() => workspace.addGiven(files));
  };
  const create = (name: string): void => {
    const path = name.includes('.') ? name : `${name}.java`;
    workspace.create(path, firstTextOf(path));
  };
  return (
    <div class="bar">
      <Tabs workbench={workbench} />
      <IconButton icon="plus" label="New file" onClick={() => (dialog.value = 'Create')} />
      <IconButton icon="upload" label="Add files from your computer" onClick={() => chooser.current?.click()} />
      <IconButton
        icon="download"
        label="Download this file"
        disabled={!open}
        onClick={() => saveAs(open, workspace.files[open])}
      />
      <IconButton icon="pencil" label="Rename this file" disabled={!open} onClick={() => (dialog.value = 'Rename')} />
      <IconButton icon="bin" label="Delete this file" disabled={!open} onClick={() => workspace.remove(open)} />
      <input ref={chooser} type="file" multiple hidden onChange={add} />
      {dialog.value && (
        <NameDialog
          verb={dialog.value}
          path={dialog.value === 'Rename' ? open : ''}
          accept={dialog.value === 'Rename' ? (path) => workspace.rename(open, path) : create}
          onClose={() => (dialog.value = undefined)}
        />
      )}
    </div>
  );
}
