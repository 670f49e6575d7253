// What several panels are made of.
import type { ClassName } from '@tazza/inspect/views';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useWatcher } from './watcher.ts';

interface SectionProps {
  title: string;
  note?: ComponentChildren;
  /** Beside the title. */
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, note, controls, children }: SectionProps): JSX.Element {
  return (
    <section class="w-section" aria-label={title}>
      <div class="w-section-head">
        <h3>{title}</h3>
        {controls}
      </div>
      {note && <p class="w-note">{note}</p>}
      {children}
    </section>
  );
}

interface TableProps {
  label: string;
  columns: readonly string[];
  /** Shown in place of a table with no rows. */
  empty: string;
  /** Whether it scrolls to new rows at its end, unless the user has scrolled away from there. */
  isLog?: boolean;
  children: readonly JSX.Element[];
}

export function Table({ label, columns, empty, isLog, children }: TableProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const { scrollTop = 0, clientHeight = 0, scrollHeight = 0 } = box.current ?? {};
  const wasAtEnd = scrollTop + clientHeight >= scrollHeight - 1;
  useLayoutEffect(() => {
    if (isLog && wasAtEnd) box.current?.scrollTo(box.current.scrollLeft, box.current.scrollHeight);
  }, [children.at(-1)?.key]);
  if (children.length === 0) return <p class="w-none">{empty}</p>;
  return (
    <div class="w-table" ref={box} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col">{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export type Tone = 'plain' | 'ok' | 'busy' | 'bad' | 'info';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`w-badge ${tone}`}>{children}</span>;
}

interface CheckProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Check({ label, checked, onChange }: CheckProps): JSX.Element {
  return (
    <label class="w-check">
      <input type="checkbox" checked={checked} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {label}
    </label>
  );
}

/** Opens the class in the method area's panel. */
export function ClassLink({ type }: { type: Pick<ClassName, 'key' | 'name'> }): JSX.Element {
  const watcher = useWatcher();
  return (
    <button role="link" class="w-link" onClick={() => watcher.showClass(type.key)}>
      {type.name}
    </button>
  );
}

/** Stands in for a panel that has nothing to show. `children` says what it will show. */
export function Placeholder({ children }: { children: ComponentChildren }): JSX.Element {
  const phase = useWatcher().session.value?.phase.value;
  const hasVm = phase !== undefined && phase !== 'gone';
  return (
    <div class="w-placeholder">
      <p>{children}</p>
      <p class="w-note">
        {hasVm ? 'Reading the VM…' : 'Press Debug to pause at the first instruction, or Run to watch at full speed.'}
      </p>
      {!hasVm && (
        <p class="w-note">To set a breakpoint, click on a line’s number, or press Ctrl+B or F9 in the editor.</p>
      )}
    </div>
  );
}
