import { computed, effect } from '@preact/signals';
import { render } from 'preact';
import { Offline, registerServiceWorker } from './offline.ts';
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
const workers = new Workers(library, registerServiceWorker());
const workbench = new Workbench(workers);
const { workspace, runner } = workbench;
// Downloads for later wait while a compilation or a start needs the processor and the network.
const isBusy = computed(() => ['compiling', 'starting'].includes(runner.status.value.kind));
const offline = new Offline(workers, isBusy);

// Every run needs a VM.
runner.provideSpare();

void workbench.begin().then(() => {
  const root = document.getElementById('root') as HTMLElement;
  root.replaceChildren();
  render(<App workbench={workbench} offline={offline} />, root);
  effect(() => {
    if (isBusy.value) return undefined;
    const getReady = async (): Promise<void> => {
      if (!runner.isActive.value) await runner.prepare();
      offline.getReady();
    };
    const timer = setTimeout(getReady, runner.starts.peek() > 0 ? KEEP_ALL_AFTER : PREPARE_AFTER);
    return () => clearTimeout(timer);
  });

  effect(() => void (document.title = `${workspace.project.value.name} · Tazza`));
  const savedAtFirst = workspace.saved.value;
  effect(() => void (workspace.saved.value !== savedAtFirst && workbench.forgetLink()));
  addEventListener('hashchange', () => void workbench.openLink());
  addEventListener('beforeunload', (event) => workspace.hasUnsavedChanges && event.preventDefault());
});
