import { effect } from '@preact/signals';
import type { Group } from '@tazza/vm/browser';
import { render } from 'preact';
import { Offline } from './offline.ts';
import { Workers } from './run/workers.ts';
import './theme.css';
import { App } from './ui/app.tsx';
import './ui/site.css';
import { restoreTheme } from './ui/theme.ts';
import { Workbench } from './workbench.ts';

/** Where the plug-in of `tazza/vite` has put the class library. */
declare const TAZZA_JDK: string;

/** In milliseconds. A visitor who is idle for this long will want the compiler; one who only drops a jar in does not. */
const PREPARE_AFTER = 3000;
const KEEP_ALL_AFTER = 1500;

restoreTheme();
// Vite takes `new URL(text, import.meta.url)` for a file to bundle.
const { url } = import.meta;
const library = new URL(TAZZA_JDK, url);
const offline = new Offline();
const workbench = new Workbench(new Workers(library, offline.isReady));
const { workspace, runner } = workbench;

function keepOffline(groups: readonly Group[]): void {
  offline.keepAll();
  for (const group of groups) runner.keepOffline(group);
}

// Every run needs a VM.
runner.provideSpare();

void workbench.begin().then(() => {
  const root = document.getElementById('root') as HTMLElement;
  root.replaceChildren();
  render(<App workbench={workbench} library={library} />, root);
  let hasCompiled = false;
  // Downloads for later wait while a compilation or a start needs the processor and the network.
  effect(() => {
    const { kind } = runner.status.value;
    if (kind === 'compiling') hasCompiled = true;
    if (kind === 'compiling' || kind === 'starting') return undefined;
    if (hasCompiled && kind !== 'running') keepOffline(['common']);
    const timer = setTimeout(
      () => {
        if (!runner.isActive.value) runner.prepare();
        keepOffline(['common', 'packages']);
      },
      hasCompiled ? KEEP_ALL_AFTER : PREPARE_AFTER,
    );
    return () => clearTimeout(timer);
  });

  effect(() => void (document.title = `${workspace.project.value.name} · Tazza`));
  const savedAtFirst = workspace.saved.value;
  effect(() => void (workspace.saved.value !== savedAtFirst && workbench.forgetLink()));
  addEventListener('hashchange', () => void workbench.openLink());
  addEventListener('beforeunload', (event) => workspace.hasUnsavedChanges && event.preventDefault());
});
