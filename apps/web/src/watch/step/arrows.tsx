import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface Arrow {
  readonly target: string;
  readonly path: string;
}

/** From the dot of a reference to the heading of its object, in pixels. */
const DOT_INSET = 9;
const HEADING = 12;
const BEND = 44;

/** Moves each object past the first column down to the first reference to it, so that its arrow runs level. */
function align(drawing: HTMLElement): void {
  const objects = drawing.querySelectorAll<HTMLElement>('ul + ul > [data-object]');
  objects.forEach(({ style }) => (style.marginTop = ''));
  objects.forEach((object) => {
    const box = object.getBoundingClientRect();
    const references = drawing.querySelectorAll(`[data-refers="${object.dataset.object}"]`);
    const first = Array.from(references, (one) => one.getBoundingClientRect()).find(({ right }) => right < box.left);
    if (first) object.style.marginTop = `${Math.max(first.top + first.height / 2 - HEADING - box.top, 0)}px`;
  });
}

function findArrows(drawing: HTMLElement): Arrow[] {
  const origin = drawing.getBoundingClientRect();
  return Array.from(drawing.querySelectorAll<HTMLElement>('[data-refers]')).flatMap((reference) => {
    const target = reference.dataset.refers as string;
    const to = drawing.querySelector(`[data-object="${target}"]`)?.getBoundingClientRect();
    if (!to) return [];
    const from = reference.getBoundingClientRect();
    const [x, y] = [from.right - DOT_INSET - origin.left, from.top + from.height / 2 - origin.top];
    const isForward = to.left > from.right;
    const [endX, endY] = [(isForward ? to.left : to.right) - origin.left, to.top + HEADING - origin.top];
    const path = `M${x} ${y}C${x + BEND} ${y} ${endX + (isForward ? -BEND : BEND)} ${endY} ${endX} ${endY}`;
    return [{ target, path }];
  });
}

/** Draws an arrow from each `data-refers` among its children to that `data-object`. */
export function WithArrows({ children }: { children: ComponentChildren }): JSX.Element {
  const drawing = useRef<HTMLDivElement>(null);
  const [arrows, setArrows] = useState<readonly Arrow[]>([]);
  const [lit, setLit] = useState<string>();
  useLayoutEffect(() => {
    const element = drawing.current as HTMLDivElement;
    align(element);
    // An observer reports once as it starts.
    const observer = new ResizeObserver(() => setArrows(findArrows(element)));
    observer.observe(element);
    return () => observer.disconnect();
  }, [children]);
  const light = ({ target }: Event): void => {
    const { refers, object } = (target as Element).closest<HTMLElement>('[data-refers], [data-object]')?.dataset ?? {};
    setLit(refers ?? object);
  };
  return (
    <div class="w-drawing" ref={drawing} onPointerOver={light} onFocusIn={light}>
      {children}
      <svg class="w-arrows" aria-hidden="true">
        <marker id="w-tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0L8 4 0 8z" />
        </marker>
        {arrows.map(({ target, path }) => (
          <path class={`w-arrow${target === lit ? ' lit' : ''}`} d={path} marker-end="url(#w-tip)" />
        ))}
      </svg>
    </div>
  );
}
