import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './icon.tsx';

/** Modal for as long as it is rendered. */
export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing is what gives the focus back.
    return () => dialog?.close();
  }, []);
  const close = (): void => ref.current?.close();
  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      onClose={props.onClose}
      onMouseDown={(event) => event.target === ref.current && close()}
    >
      <div class="dialog-body">
        <h2 id={id}>{props.title}</h2>
        {props.children}
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
    </dialog>
  );
}
