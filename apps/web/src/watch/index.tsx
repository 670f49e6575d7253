import type { ObjectOptions } from '@tazza/inspect/views';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Watch, WatchHost } from '../seams.ts';
import { JitPanel } from './jit.tsx';
import { LoadingPanel } from './loading.tsx';
import { MethodAreaPanel } from './method-area.tsx';
import { MonitorPanel } from './monitor/panel.tsx';
import { StepPanel } from './step/panel.tsx';
import { Toolbar } from './toolbar.tsx';
import { useView } from './use-view.ts';
import { type PanelId, PANELS, useWatcher, Watcher, WatcherContext } from './watcher.ts';
import './watch.css';

const IDS = Object.keys(PANELS) as PanelId[];
const FIRST_LIMITS = { frames: 5, objects: 40 };

function Tabs(): JSX.Element {
  const { panel, host } = useWatcher();
  const move = (event: JSX.TargetedKeyboardEvent<HTMLDivElement>): void => {
    const at = IDS.indexOf(panel.value as PanelId);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % IDS.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    host.panel.value = IDS.at(to);
    event.currentTarget.querySelector<HTMLElement>(`#w-tab-${IDS.at(to)}`)?.focus();
  };
  return (
    <div class="w-tabs" role="tablist" aria-label="Watch panels" onKeyDown={move}>
      {IDS.map((id) => (
        <button
          role="tab"
          id={`w-tab-${id}`}
          aria-selected={id === panel.value}
          aria-controls="w-panel"
          tabIndex={id === panel.value ? 0 : -1}
          onClick={() => (host.panel.value = id)}
        >
          {PANELS[id]}
        </button>
      ))}
    </div>
  );
}

function Panels(): JSX.Element {
  const { host, panel, picked, session, edits } = useWatcher();
  const [limits, setLimits] = useState(FIRST_LIMITS);
  const [isOpen, setIsOpen] = useState<ReadonlyMap<number, boolean>>(new Map());
  const [shown, setShown] = useState<ReadonlyMap<number, ObjectOptions>>(new Map());
  useEffect(() => (setIsOpen(new Map()), setShown(new Map())), session.value?.identity ?? [undefined, 0]);
  const isPaused = session.value?.phase.value === 'paused';
  // The toolbar says where the program is paused, whichever panel is open.
  const needsAreas = isPaused || panel.value === 'step';
  const areas = useView(
    async (agent) => (needsAreas ? agent.dataAreas({ ...picked.value, ...limits, isOpen, shown }) : undefined),
    [needsAreas, picked.value, limits, isOpen, shown],
  );
  const { path, frame } = (isPaused && areas) || {};
  const line = path && frame && frame.line > 0 ? edits.value.inEditor({ path, line: frame.line }) : undefined;
  useEffect(() => void (host.currentLine.value = line), [path, line?.line, session.value?.stepping.value]);
  useEffect(() => () => void (host.currentLine.value = undefined), []);
  const failure = session.value?.failure.value;
  return (
    <div class="watch-panels">
      <Toolbar areas={areas} />
      <Tabs />
      {failure && (
        <p class="w-alert" role="alert">
          The VM could not be read: {failure}
        </p>
      )}
      <div class="w-panel" id="w-panel" role="tabpanel" aria-labelledby={`w-tab-${panel.value}`} key={panel.value}>
        {panel.value === 'step' && (
          <StepPanel
            areas={areas}
            onToggle={(id, opens) => setIsOpen(new Map(isOpen).set(id, opens))}
            onShow={(id, options) => setShown(new Map(shown).set(id, options))}
            onMore={(what) => setLimits({ ...limits, [what]: limits[what] + 2 * FIRST_LIMITS[what] })}
          />
        )}
        {panel.value === 'method-area' && <MethodAreaPanel />}
        {panel.value === 'loading' && <LoadingPanel />}
        {panel.value === 'monitor' && <MonitorPanel />}
        {panel.value === 'jit' && <JitPanel />}
      </div>
    </div>
  );
}

export function createWatch(host: WatchHost): Watch {
  const watcher = new Watcher(host);
  return {
    Panels: () => (
      <WatcherContext.Provider value={watcher}>
        <Panels />
      </WatcherContext.Provider>
    ),
    requestFor: () => watcher.requestFor(),
  };
}
