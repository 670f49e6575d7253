import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { DataAreas } from './agent/data-areas.ts';
import type { Step, Stop } from './agent/stepping.ts';
import { methodLabel, withoutPackages } from './format.ts';
import { Check } from './parts.tsx';
import type { Phase } from './session.ts';
import { useWatcher } from './watcher.ts';

interface Command {
  readonly label: string;
  /** What it is called where there is room. */
  readonly name: string;
  readonly keys: string;
  /** A path in a square of 16. */
  readonly icon: string;
  /** Undefined while it cannot be used. */
  readonly action: (() => void) | undefined;
}

const PHASES: Readonly<Record<Exclude<Phase, 'paused'>, string>> = {
  starting: 'The VM is starting…',
  running: 'The program is running.',
  replaying: 'Replaying the program up to the step before…',
  exited: 'The program has ended. Its VM can still be read.',
  gone: 'The VM has ended, and can no longer be read.',
};

const REASONS: Readonly<Record<Stop['reason'], string>> = {
  start: 'Paused',
  step: 'Paused',
  pause: 'Paused',
  breakpoint: 'Breakpoint',
  exception: 'Uncaught exception',
};

function useCommands(): Command[] {
  const watcher = useWatcher();
  const session = watcher.session.value;
  const phase = session?.phase.value;
  const step = (depth: Step['depth']): Command['action'] =>
    phase === 'paused' ? () => watcher.step(depth) : undefined;
  const proceed = phase === 'paused' ? () => void session?.ask((agent) => agent.proceed()) : undefined;
  const pause = (): void => void session?.ask((agent) => agent.pause());
  const back = watcher.earlierStops.value.length > 0 ? () => void watcher.back() : undefined;
  return [
    { label: 'Continue', name: 'Continue', keys: 'F8', icon: 'M3 3v10M7 3l6 5-6 5z', action: proceed },
    {
      label: 'Pause',
      name: 'Pause',
      keys: 'F8',
      icon: 'M5.5 3v10M10.5 3v10',
      action: phase === 'running' ? pause : undefined,
    },
    { label: 'Back', name: 'Step back', keys: 'Shift+F8', icon: 'M14 10a6 6 0 0 0-11.5-2M2 4v4.5h4.5', action: back },
    {
      label: 'Over',
      name: 'Step over',
      keys: 'F10',
      icon: 'M2 10a6 6 0 0 1 11.5-2M14 4v4.5H9.5',
      action: step('over'),
    },
    { label: 'Into', name: 'Step into', keys: 'F11', icon: 'M8 2v8M4.5 7L8 10.5 11.5 7M4 14h8', action: step('into') },
    {
      label: 'Out',
      name: 'Step out',
      keys: 'Shift+F11',
      icon: 'M8 11V3M4.5 6L8 2.5 11.5 6M4 14h8',
      action: step('out'),
    },
  ];
}

function Status({ areas }: { areas: DataAreas | undefined }): JSX.Element {
  const watcher = useWatcher();
  const session = watcher.session.value;
  if (!session) return <>No program is running.</>;
  const phase = session.phase.value;
  if (phase === 'running' && watcher.host.isAwaitingInput.value)
    return <>The program waits for input in the terminal.</>;
  if (phase !== 'paused') return <>{PHASES[phase]}</>;
  const { reason, exception } = session.stepping.value?.history.at(-1) as Stop;
  const { frame, code, thread } = areas?.stop ?? {};
  const instruction = code?.instructions.find(({ bci }) => bci === frame?.bci);
  return (
    <>
      <b>{REASONS[reason]}</b>
      {frame && ` in ${methodLabel(frame.method)}${frame.line > 0 ? `, line ${frame.line}` : ''}`}
      {thread && thread.name !== 'main' && ` of thread ${thread.name}`}
      {exception ? (
        <code class="w-thrown">{exception}</code>
      ) : (
        instruction && (
          <code>
            {instruction.bci}: {instruction.mnemonic} {withoutPackages(instruction.operands)}
          </code>
        )
      )}
    </>
  );
}

/** The status is about where the program has paused. The panels may show another frame. */
function Picked({ areas }: { areas: DataAreas | undefined }): JSX.Element | null {
  const { stop, thread, frame } = areas ?? {};
  const isPaused = useWatcher().session.value?.phase.value === 'paused';
  if (!isPaused || !stop || !thread || !frame) return null;
  const isOther = thread.id !== stop.thread.id;
  if (!isOther && frame.position === stop.frame.position) return null;
  return (
    <p class="w-note w-picked-frame">
      Showing {!isOther && (frame.position < stop.frame.position ? 'the caller ' : 'the callee ')}
      {methodLabel(frame.method)}
      {frame.line > 0 && `, line ${frame.line}`}
      {isOther && ` of thread ${thread.name}`}.
    </p>
  );
}

function Stale(): JSX.Element | null {
  const { session, edits } = useWatcher();
  const { paths } = edits.value;
  if (paths.length === 0 || !session.value?.stepping.value?.history.length) return null;
  return (
    <p class="w-stale" role="alert">
      The running code is stale: {paths.length > 3 ? `${paths.length} sources` : paths.join(', ')} changed after it
      started. Press Debug to run the new code.
    </p>
  );
}

export function Toolbar({ areas }: { areas: DataAreas | undefined }): JSX.Element {
  const watcher = useWatcher();
  const commands = useCommands();
  const bar = useRef<HTMLDivElement>(null);
  const stepping = watcher.session.value?.stepping.value;
  // On a narrow screen the panels lie under the editor, perhaps out of sight.
  useEffect(() => {
    if (stepping?.mode === 'paused') bar.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [stepping]);
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const keys = `${event.shiftKey ? 'Shift+' : ''}${event.key}`;
      const action = commands.find((command) => command.keys === keys && command.action)?.action;
      if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  });
  return (
    <div class="w-toolbar" ref={bar}>
      <div class="w-commands" role="group" aria-label="Stepping">
        <button
          class="primary"
          title="Start the program, and pause at its first instruction"
          onClick={() => watcher.debug()}
        >
          Debug
        </button>
        {commands.map(({ label, name, keys, icon, action }) => (
          // A disabled button would lose the keyboard's focus at every step.
          <button
            aria-label={name}
            aria-keyshortcuts={keys}
            aria-disabled={!action}
            title={`${name} (${keys})`}
            onClick={action}
          >
            <svg viewBox="0 0 16 16" aria-hidden="true">
              <path d={icon} />
            </svg>
            <span>{label}</span>
          </button>
        ))}
      </div>
      <div class="w-options">
        <select
          aria-label="Size of a step"
          value={watcher.stepSize.value}
          onChange={({ currentTarget }) => (watcher.stepSize.value = currentTarget.value as Step['size'])}
        >
          <option value="line">By line</option>
          <option value="instruction">By bytecode</option>
        </select>
        <Check
          label="Enter the JDK"
          checked={watcher.entersJdk.value}
          onChange={(checked) => (watcher.entersJdk.value = checked)}
        />
      </div>
      <p class="w-status" aria-live="polite" data-phase={watcher.session.value?.phase.value}>
        <Status areas={areas} />
      </p>
      <Picked areas={areas} />
      <Stale />
    </div>
  );
}
