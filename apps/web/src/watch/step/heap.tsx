import type { HeapGraph, ObjectView } from '@tazza/inspect/views';
import type { JSX } from 'preact';
import { address, count } from '../format.ts';
import { Slot } from './value.tsx';

interface HeapProps {
  heap: HeapGraph;
  onToggle(id: number, opens: boolean): void;
  onMore(): void;
}

function HeapObject({ object, onToggle }: { object: ObjectView } & Pick<HeapProps, 'onToggle'>): JSX.Element {
  const { id, type, className, size, summary, slots, slotCount } = object;
  return (
    <li class="w-object w-box" data-object={id}>
      <button class="w-box-head" aria-expanded={!!slots} title={className} onClick={() => onToggle(id, !slots)}>
        <b>{type}</b>
      </button>
      <p class="w-address">
        {address(object.address)} · {count(size)} bytes
      </p>
      {summary !== undefined && <p class="w-summary">{summary}</p>}
      <ul>
        {slots?.map((slot, index) => (
          <Slot key={index} {...slot} />
        ))}
        {slots && slots.length < slotCount && <li class="w-note">and {count(slotCount - slots.length)} more</li>}
      </ul>
    </li>
  );
}

/** JVMS 2.5.3. Each column is one reference farther from the roots. */
export function Heap({ heap: { objects, isComplete }, onToggle, onMore }: HeapProps): JSX.Element {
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
              <HeapObject key={object.id} object={object} onToggle={onToggle} />
            ))}
          </ul>
        ))}
      </div>
    </section>
  );
}
