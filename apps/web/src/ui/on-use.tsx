import { signal } from '@preact/signals';
import { type ComponentType, h, type JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { orOffline } from '../project/refusal.ts';
import type { Props } from './props.ts';

/** A component whose code is downloaded when it is first shown. */
export function onUse<P extends Props & { onClose?(): void }>(
  load: () => Promise<ComponentType<P>>,
): (props: P) => JSX.Element | null {
  const loaded = signal<ComponentType<P> | undefined>(undefined);
  return (props) => {
    useEffect(() => {
      const loading = async (): Promise<unknown> => (loaded.value ??= await orOffline(load()));
      void props.workbench.notices.attempt(loading).then(() => loaded.value ?? props.onClose?.());
    }, []);
    return loaded.value ? (h(loaded.value, props) as JSX.Element) : null;
  };
}
