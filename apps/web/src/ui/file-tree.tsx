import { useComputed, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { foldersAbove, isWithin } from '../project/paths.ts';
import type { Props } from './props.ts';
import './file-tree.css';
import { Icon, IconButton } from './icon.tsx';
import type { Naming } from './name-dialog.tsx';
import { foldersOf, PAGE, type Row, rowsOf } from './tree-rows.ts';

/** The folders of a project with no more files than this are all open at first. */
const FEW_FILES = 40;

function Bin({ workbench: { workspace, notices } }: Props): JSX.Element | null {
  const all = workspace.deleted.value.filter(({ projectId }) => projectId === workspace.project.value.id);
  if (all.length === 0) return null;
  return (
    <details class="bin">
      <summary>Deleted ({all.length})</summary>
      <ul aria-label="Deleted files">
        {all.slice(0, PAGE).map((deleted, i) => (
          <li key={all.length - i}>
            <span title={deleted.label}>{deleted.label}</span>
            <button
              class="quiet"
              aria-label={`Restore ${deleted.label}`}
              onClick={({ detail }) =>
                detail < 2 && (notices.dismiss(), void notices.attempt(() => workspace.restore(deleted)))
              }
            >
              Restore
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function FileTree(
  props: Props & { isOverlay: boolean; name(naming: Naming): void; onClose(): void },
): JSX.Element {
  const { workbench, isOverlay, name, onClose } = props;
  const { workspace, runner } = workbench;
  // It does not change with the files' contents, so typing draws nothing here.
  const outline = useComputed(() => {
    const { id, files, folders } = workspace.project.value;
    return JSON.stringify([id, Object.keys(files), folders]);
  }).value;
  const [id, all, count] = useMemo(() => {
    const [projectId, files, folders] = JSON.parse(outline) as [string, string[], string[]];
    return [projectId, foldersOf(files, folders), files.length] as const;
  }, [outline]);
  const open = workspace.openFile.value ?? '';
  const rooms = useSignal<ReadonlyMap<string, number>>(new Map());
  const focused = useSignal<string | undefined>(undefined);
  const tree = useRef<HTMLDivElement>(null);
  const roomIn = (folder: string): number =>
    rooms.value.get(`${id} ${folder}`) ?? (count <= FEW_FILES || folder === '' ? PAGE : 0);
  const setRoom = (folder: string, room: number): void =>
    void (rooms.value = new Map(rooms.value).set(`${id} ${folder}`, room));
  useEffect(() => {
    for (const folder of foldersAbove(open)) if (roomIn(folder) === 0) setRoom(folder, PAGE);
    requestAnimationFrame(() =>
      tree.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' }),
    );
  }, [id, open]);

  const rows = rowsOf(all, roomIn);
  const keyOf = ({ kind, path }: Row): string => `${kind} ${path}`;
  const current = rows.find((row) => keyOf(row) === focused.value) ?? rows.find(({ path }) => path === open) ?? rows[0];
  const activate = ({ kind, path }: Row): void => {
    if (kind !== 'file') return setRoom(path, kind === 'more' || roomIn(path) === 0 ? roomIn(path) + PAGE : 0);
    workspace.select(path);
    if (isOverlay) onClose();
  };
  const handleKey = (event: KeyboardEvent, row: Row, at: number): void => {
    if (event.target !== event.currentTarget) return;
    const { kind, path, level } = row;
    const focus = (index: number): void => (tree.current?.children[index] as HTMLElement | undefined)?.focus();
    const isOpen = kind === 'folder' && roomIn(path) > 0;
    const action = {
      ArrowDown: () => focus(at + 1),
      ArrowUp: () => focus(at - 1),
      Home: () => focus(0),
      End: () => focus(rows.length - 1),
      ArrowRight: () => (isOpen ? focus(at + 1) : kind === 'folder' && activate(row)),
      ArrowLeft: () =>
        isOpen ? activate(row) : focus(rows.findLastIndex((other, i) => i < at && other.level < level)),
      Enter: () => activate(row),
      ' ': () => activate(row),
      F2: () => kind !== 'more' && name({ verb: 'Rename', path }),
      Delete: () => kind !== 'more' && !event.repeat && (focus(at > 0 ? at - 1 : at + 1), workspace.remove(path)),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  const faulty = [
    ...new Set(runner.diagnostics.value.filter(({ severity }) => severity === 'error').map(({ path }) => path)),
  ];
  return (
    <div
      class={`file-tree ${isOverlay ? 'overlay' : ''}`}
      onKeyDown={({ key }) => key === 'Escape' && isOverlay && onClose()}
    >
      <div ref={tree} role="tree" aria-label="All files">
        {rows.map((row, at) => (
          <div
            key={keyOf(row)}
            role="treeitem"
            class={`${row.kind} ${row.kind !== 'more' && faulty.some((path) => isWithin(path, row.path)) ? 'has-error' : ''}`}
            style={{ '--level': row.level }}
            title={row.path}
            aria-label={row.label}
            aria-level={row.level}
            aria-expanded={row.kind === 'folder' ? roomIn(row.path) > 0 : undefined}
            aria-selected={row.kind === 'file' && row.path === open}
            tabIndex={row === current ? 0 : -1}
            onFocus={() => (focused.value = keyOf(row))}
            onClick={({ target }) => (target as Element).closest('button') ?? activate(row)}
            onKeyDown={(event) => handleKey(event, row, at)}
          >
            {row.kind === 'folder' && <Icon name="chevron" />}
            <span>{row.label}</span>
            {row.kind === 'folder' && (
              <>
                <IconButton
                  icon="plus"
                  label={`Create a file in ${row.path}`}
                  onClick={() => name({ verb: 'Create', path: row.path })}
                />
                <IconButton
                  icon="pencil"
                  label={`Rename ${row.path}`}
                  onClick={() => name({ verb: 'Rename', path: row.path })}
                />
                <IconButton icon="bin" label={`Delete ${row.path}`} isOnce onClick={() => workspace.remove(row.path)} />
              </>
            )}
          </div>
        ))}
      </div>
      <Bin workbench={workbench} />
    </div>
  );
}
