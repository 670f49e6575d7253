import type { Remote } from 'comlink';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Agent } from './agent/agent.ts';
import { useWatcher } from './watcher.ts';

const REFRESH_MILLISECONDS = 400;
const LEAST_REST = 200;

/**
 * Reads from the VM whenever it has changed, and at intervals while it runs. The last reading stays until the next.
 * `restAfter` gives the milliseconds that the program should be left alone after a costly reading.
 */
export function useView<T>(
  read: (agent: Remote<Agent>) => Promise<T>,
  inputs: readonly unknown[],
  restAfter?: (view: T) => number,
): T | undefined {
  const session = useWatcher().session.value;
  const [view, setView] = useState<T>();
  const phase = session?.phase.value;
  const lastPhase = useRef(phase);
  useEffect(() => {
    // Most steps end at once, and what lies between two stops would only flicker.
    const mayBeBrief = phase === 'running' && lastPhase.current !== phase;
    lastPhase.current = phase;
    if (!session) setView(undefined);
    if (!session || (phase !== 'running' && phase !== 'paused' && phase !== 'exited')) return undefined;
    let isCurrent = true;
    const refresh = async (): Promise<void> => {
      const start = performance.now();
      const next = await session.ask(read);
      if (!isCurrent) return;
      setView(next);
      const delay = Math.max(
        REFRESH_MILLISECONDS - (performance.now() - start),
        LEAST_REST,
        (next && restAfter?.(next)) || 0,
      );
      if (phase === 'running') timer = setTimeout(refresh, delay);
    };
    let timer = setTimeout(refresh, mayBeBrief ? REFRESH_MILLISECONDS : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [session, phase, session?.stepping.value, session?.changes.value, ...inputs]);
  return view;
}
