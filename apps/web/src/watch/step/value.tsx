import type { ValueView } from '@tazza/inspect/views';
import type { JSX } from 'preact';

/** A reference gets an arrow. The key makes a value that has changed a new element, which lights up. */
export function Value({ value }: { value: ValueView | undefined }): JSX.Element {
  if (!value) return <span class="w-value unset">unset</span>;
  const { text, type, object } = value;
  return (
    <span key={`${text} ${object}`} class="w-value" title={`${type}: ${text}`} data-refers={object}>
      <span>{text}</span>
    </span>
  );
}

export function Slot({ name, value }: { name: string; value: ValueView | undefined }): JSX.Element {
  return (
    <li class="w-slot">
      <span title={name}>{name}</span> <Value value={value} />
    </li>
  );
}
