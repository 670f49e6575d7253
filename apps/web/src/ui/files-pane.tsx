import { useComputed, useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Props } from './props.ts';
import { EditorPane } from './editor-pane.tsx';
import { FileBar, MOST_TABS } from './file-bar.tsx';
import { NameDialog, type Naming } from './name-dialog.tsx';
import { onUse } from './on-use.tsx';

const FileTree = onUse(async () => (await import('./file-tree.tsx')).FileTree);

/** In pixels. In a narrower pane the tree covers the editor, and so shows only when it is asked for. */
const ROOM_FOR_TREE = 680;

/** @param children the messages */
export function FilesPane({ workbench, children }: Props & { children: ComponentChildren }): JSX.Element {
  const { project } = workbench.workspace;
  const pane = useRef<HTMLElement>(null);
  const isNarrow = useSignal(true);
  const choice = useSignal<{ key: string; showsTree: boolean } | undefined>(undefined);
  const naming = useSignal<Naming | undefined>(undefined);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => (isNarrow.value = contentRect.width < ROOM_FOR_TREE));
    observer.observe(pane.current as HTMLElement);
  }, []);
  const key = useComputed(() => `${project.value.id} ${isNarrow.value}`);
  const showsTree = useComputed(() => {
    if (choice.value?.key === key.value) return choice.value.showsTree;
    const paths = Object.keys(project.value.files);
    const hasFolders = project.value.folders.length > 0 || paths.some((path) => path.includes('/'));
    return !isNarrow.value && (hasFolders || paths.length > MOST_TABS);
  }).value;
  const show = (isShown: boolean): void => void (choice.value = { key: key.value, showsTree: isShown });
  const name = (wanted: Naming | undefined): void => void (naming.value = wanted);
  return (
    <section ref={pane} class="pane editor-pane" aria-label="Files">
      <FileBar workbench={workbench} showsTree={showsTree} toggleTree={() => show(!showsTree)} name={name} />
      {children}
      <div class="files">
        {showsTree && (
          <FileTree workbench={workbench} isOverlay={isNarrow.value} name={name} onClose={() => show(false)} />
        )}
        <EditorPane workbench={workbench} />
      </div>
      {naming.value && <NameDialog workbench={workbench} {...naming.value} onClose={() => name(undefined)} />}
    </section>
  );
}
