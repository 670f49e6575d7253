import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';

const [LEAST, MOST, STEP] = [15, 85, 5];

/** The border between two panes. `share` is the percentage that the first has. */
export function Splitter(props: { label: string; share: Signal<number>; isUpright?: boolean }): JSX.Element {
  const { label, share, isUpright } = props;
  const set = (value: number): void => void (share.value = Math.min(Math.max(value, LEAST), MOST));
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={isUpright ? 'vertical' : 'horizontal'}
      aria-valuenow={Math.round(share.value)}
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      onPointerDown={(event) => (event.preventDefault(), event.currentTarget.setPointerCapture(event.pointerId))}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const { left, top, width, height } = (currentTarget.parentElement as HTMLElement).getBoundingClientRect();
        set(100 * (isUpright ? (clientX - left) / width : (clientY - top) / height));
      }}
      onKeyDown={({ key }) => {
        if (key === 'ArrowLeft' || key === 'ArrowUp') set(share.value - STEP);
        if (key === 'ArrowRight' || key === 'ArrowDown') set(share.value + STEP);
      }}
    />
  );
}
