import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { EXAMPLES } from '../examples/index.ts';
import type { Offline } from '../offline.ts';
import { fragmentOf } from '../project/link.ts';
import type { Props } from './props.ts';
import { Dialog } from './dialog.tsx';
import { Icon, IconButton } from './icon.tsx';
import { onUse } from './on-use.tsx';
import { switchTheme } from './theme.ts';

const SettingsDialog = onUse(async () => (await import('./settings-dialog.tsx')).SettingsDialog);

function ProjectPicker({ workbench }: Props): JSX.Element {
  const { workspace, notices } = workbench;
  const { id, name } = workspace.project.value;
  const saved = workspace.saved.value;
  const { isSaved } = workspace;
  const current = isSaved ? id : (workbench.example.value?.id ?? id);
  const open = (value: string): Promise<void> => (workbench.forgetLink(), workbench.openById(value));
  return (
    <select
      class="picker"
      aria-label="Examples and projects"
      value={current}
      onChange={({ currentTarget: { value } }) => void notices.attempt(() => open(value))}
    >
      {current === id && !isSaved && <option value={id}>{name}</option>}
      {saved.length > 0 && (
        <optgroup label="Your projects">
          {saved.map((project) => (
            <option key={project.id} value={project.id}>
              {project.name}
            </option>
          ))}
        </optgroup>
      )}
      {[...new Set(EXAMPLES.map(({ group }) => group))].map((group) => (
        <optgroup key={group} label={group}>
          {EXAMPLES.filter((example) => example.group === group).map((example) => (
            <option key={example.id} value={example.id}>
              {example.title}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

function SaveState({ workbench: { workspace } }: Props): JSX.Element | null {
  if (workspace.saveProblem.value || !workspace.isSaved) return null;
  return <span class="save-state">{workspace.isSaving.value ? 'Saving…' : 'Saved in this browser'}</span>;
}

function ShareDialog({ link, onClose }: { link: string; onClose(): void }): JSX.Element {
  const outcome = useSignal('');
  const copy = async (): Promise<void> => navigator.clipboard.writeText(link);
  return (
    <Dialog title="Share this program" onClose={onClose}>
      <p class="hint">The link holds the files and settings as they are now. Nothing is uploaded.</p>
      <div class="row">
        <input aria-label="Link" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        <button
          class="primary"
          onClick={() =>
            copy().then(
              () => (outcome.value = 'Copied.'),
              () => (outcome.value = 'The browser did not allow that. Select the link and copy it.'),
            )
          }
        >
          Copy
        </button>
      </div>
      <p class="hint" role="status">
        {outcome}
      </p>
    </Dialog>
  );
}

export function Header({ workbench, offline }: Props & { offline: Offline }): JSX.Element {
  const { runner, panel, notices, workspace } = workbench;
  const link = useSignal<string | undefined>(undefined);
  const showsSettings = useSignal(false);
  const share = (): string => (link.value = new URL(fragmentOf(workspace.project.value), location.href).href);
  const isWatching = panel.value !== undefined;
  return (
    <header class="top">
      <h1>
        <Icon name="cup" />
        <span>Tazza</span>
      </h1>
      <ProjectPicker workbench={workbench} />
      <div class="row">
        <button class="primary" title="Ctrl+Enter" onClick={() => void workbench.start()}>
          <Icon name="play" />
          Run
        </button>
        <button title="Ctrl+." disabled={!runner.isActive.value} onClick={() => workbench.stop()}>
          <Icon name="stop" />
          Stop
        </button>
      </div>
      <SaveState workbench={workbench} />
      <div class="row tools">
        <button
          class="quiet"
          aria-pressed={isWatching}
          onClick={() => (panel.value = isWatching ? undefined : 'default')}
        >
          <Icon name="eye" />
          <span>Watch</span>
        </button>
        <button class="quiet" onClick={() => (showsSettings.value = true)}>
          <Icon name="sliders" />
          <span>Settings</span>
        </button>
        <button class="quiet" onClick={() => void notices.attempt(share)}>
          <Icon name="link" />
          <span>Share</span>
        </button>
        <IconButton icon="contrast" label="Switch between the light and dark themes" onClick={switchTheme} />
      </div>
      {link.value && <ShareDialog link={link.value} onClose={() => (link.value = undefined)} />}
      {showsSettings.value && (
        <SettingsDialog workbench={workbench} offline={offline} onClose={() => (showsSettings.value = false)} />
      )}
    </header>
  );
}
