import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { firstTextOf } from '../project/layout.ts';
import { baseName } from '../project/paths.ts';
import { Refusal } from '../project/refusal.ts';
import type { Props } from './props.ts';
import { Dialog } from './dialog.tsx';

/** To create a file in the folder at `path`, or to rename the file or folder there. */
export interface Naming {
  readonly verb: 'Create' | 'Rename';
  readonly path: string;
}

export function NameDialog({
  workbench: { workspace },
  verb,
  path,
  onClose,
}: Props & Naming & { onClose(): void }): JSX.Element {
  const problem = useSignal('');
  const input = useRef<HTMLInputElement>(null);
  const isFolder = verb === 'Rename' && !Object.hasOwn(workspace.files, path);
  const first = verb === 'Create' && path ? `${path}/` : path;
  // Typing replaces the name, and leaves the folder.
  useEffect(() => input.current?.setSelectionRange(first.lastIndexOf('/') + 1, first.replace(/\.\w+$/, '').length), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    const typed = (input.current as HTMLInputElement).value.trim();
    // On Windows, that is how one writes a path.
    const name = path.includes('\\') ? typed : typed.replaceAll('\\', '/');
    const created = /^[^.]+$/.test(baseName(name)) ? `${name}.java` : name;
    try {
      if (verb === 'Rename') workspace.rename(path, name);
      else workspace.create(created, firstTextOf(workspace.project.value, created));
      onClose();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.value = error.message;
    }
  };
  return (
    <Dialog title={`${verb} a ${isFolder ? 'folder' : 'file'}`} onClose={onClose}>
      <form class="row" onSubmit={submit}>
        <input
          ref={input}
          aria-label={isFolder ? 'Folder name' : 'File name'}
          placeholder="shop/Cart.java"
          defaultValue={first}
          required
          spellcheck={false}
          autocomplete="off"
          autocapitalize="off"
        />
        <button class="primary">{verb}</button>
      </form>
      <p class="hint problem" role="alert">
        {problem}
      </p>
    </Dialog>
  );
}
