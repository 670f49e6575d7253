import type { HeapGraph, ObjectOptions, ObjectView } from '@tazza/inspect/views';
import type { JSX } from 'preact';
import { address, count } from '../format.ts';
import { Slot, Value } from './value.tsx';

interface HeapProps {
  heap: HeapGraph;
  onToggle(id: number, opens: boolean): void;
  onShow(id: number, options: ObjectOptions): void;
  onMore(): void;
}

interface ObjectProps extends Pick<HeapProps, 'onToggle' | 'onShow'> {
  object: ObjectView;
  pageSize: number;
}

function Pager({ object: { id, from, slotCount }, pageSize, onShow }: ObjectProps): JSX.Element {
  const go = (index: number): void => onShow(id, { from: Math.max(Math.min(Math.floor(index), slotCount - 1), 0) });
  const isLast = from + pageSize >= slotCount;
  return (
    <p class="w-pager">
      <button aria-label="Earlier elements" aria-disabled={from === 0} onClick={() => go(from - pageSize)}>
        ‹
      </button>
      <input
        key={from}
        type="number"
        aria-label="First index shown"
        min={0}
        max={slotCount - 1}
        defaultValue={from}
        onChange={({ currentTarget }) => go(currentTarget.valueAsNumber || 0)}
      />
      <span>of {count(slotCount)}</span>
      <button aria-label="Later elements" aria-disabled={isLast} onClick={() => isLast || go(from + pageSize)}>
        ›
      </button>
    </p>
  );
}

function HeapObject(props: ObjectProps): JSX.Element {
  const { object, pageSize, onToggle, onShow } = props;
  const { id, type, className, size, summary, slots, slotCount, shows, isCollection } = object;
  return (
    <li class="w-object w-box" data-object={id}>
      <button class="w-box-head" aria-expanded={!!slots} title={className} onClick={() => onToggle(id, !slots)}>
        <b>{type}</b>
      </button>
      <p class="w-address">
        {address(object.address)} · {count(size)} bytes
      </p>
      {summary !== undefined && <p class="w-summary">{summary}</p>}
      {slots && isCollection && (
        <p class="w-address">
          {shows === 'elements' && `size ${count(slotCount)} · `}
          <button class="w-link" onClick={() => onShow(id, { showsFields: shows === 'elements' })}>
            {shows === 'elements' ? 'Show fields' : 'Show contents'}
          </button>
        </p>
      )}
      {slots && shows === 'elements' && slotCount > pageSize && <Pager {...props} />}
      <ul>
        {slots?.map(({ name, key, value }, index) =>
          key ? (
            <li key={index} class="w-slot w-entry">
              <Value value={key} /> → <Value value={value} />
            </li>
          ) : (
            <Slot key={index} name={name} value={value} />
          ),
        )}
      </ul>
    </li>
  );
}

/** JVMS 2.5.3. Each column is one reference farther from the roots. */
export function Heap({ heap: { objects, isComplete, pageSize }, onToggle, onShow, onMore }: HeapProps): JSX.Element {
  const columns: ObjectView[][] = [];
  for (const object of objects) (columns[object.depth] ??= []).push(object);
  return (
    <section class="w-area heap" aria-label="Heap">
      <h4>
        Heap <span>shared by all threads</span>
      </h4>
      {objects.length === 0 && <p class="w-none">No frame or static field here refers to an object.</p>}
      {!isComplete && (
        <p class="w-note">
          The {objects.length} objects nearest to the roots.{' '}
          <button class="w-link" onClick={onMore}>
            Show more
          </button>
        </p>
      )}
      <div class="w-columns">
        {columns.map((column) => (
          <ul>
            {column.map((object) => (
              <HeapObject key={object.id} object={object} pageSize={pageSize} onToggle={onToggle} onShow={onShow} />
            ))}
          </ul>
        ))}
      </div>
    </section>
  );
}
