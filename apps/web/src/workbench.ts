import { batch, effect, signal } from '@preact/signals';
import { EXAMPLES } from './examples/index.ts';
import { Notices } from './notices.ts';
import { projectIn } from './project/link.ts';
import { newProject } from './project/project.ts';
import { ProjectStore } from './project/store.ts';
import { Workspace } from './project/workspace.ts';
import { Runner } from './run/runner.ts';
import type { Workers } from './run/workers.ts';
import type { Example, SourceLine, Watch, WatchHost, WatchRequest } from './seams.ts';
import { Terminal } from './ui/terminal.ts';

/** The state of the page. */
export class Workbench implements WatchHost {
  readonly notices = new Notices();
  readonly terminal = new Terminal();
  readonly workspace = new Workspace(new ProjectStore(), this.notices);
  readonly workers: Workers;
  readonly runner: Runner;
  readonly run: WatchHost['run'];
  readonly breakpoints = signal<readonly SourceLine[]>([]);
  readonly currentLine = signal<SourceLine | undefined>(undefined);
  readonly panel = signal<string | undefined>(undefined);
  /** Once it has been loaded. */
  readonly watch = signal<Watch | undefined>(undefined);
  /** What the open project began as. */
  readonly example = signal<Example | undefined>(undefined);
  private loadingWatch: Promise<void> | undefined;

  constructor(workers: Workers) {
    this.workers = workers;
    this.runner = new Runner(this.workspace, this.terminal, this.notices, workers);
    this.run = this.runner.run;
    effect(() => {
      if (this.panel.value !== undefined || this.breakpoints.value.length > 0) this.loadingWatch ??= this.loadWatch();
    });
    effect(() => {
      const path = this.currentLine.value?.path;
      if (path && Object.hasOwn(this.workspace.project.peek().files, path)) this.workspace.openFile.value = path;
    });
  }

  /** Opens the program of a link, or else the project that was saved last, or else the first example. */
  async begin(): Promise<void> {
    const { workspace, notices } = this;
    await workspace.listSaved().catch((error: Error) => (workspace.saveProblem.value = error.message));
    const [last] = workspace.saved.value;
    await this.openExample(EXAMPLES[0]);
    if (last) await notices.attempt(() => this.openSaved(last.id));
    await this.openLink();
  }

  openLink(): Promise<void> {
    return this.notices.attempt(async () => {
      const project = await projectIn(location.hash);
      if (!project) return;
      this.leaveProject();
      this.workspace.open(project);
      const { collector } = project.settings;
      const caution = Object.hasOwn(project.files, collector)
        ? ` Its collector, ${collector}, is JavaScript that can read your saved projects: read it first.`
        : '';
      this.notices.tell(`This program came with a link. It waits until you start it.${caution}`);
    });
  }

  /** From its first change on, the program of a link is a saved project, which a reload must open instead. */
  forgetLink(): void {
    if (location.hash) history.replaceState(null, '', location.pathname + location.search);
  }

  async openExample(example: Example): Promise<void> {
    const project = newProject(example.title, await example.files(), example.settings);
    batch(() => {
      this.leaveProject();
      this.workspace.open(project);
      this.example.value = example;
      this.panel.value = example.panel ?? this.panel.value;
    });
  }

  async openSaved(id: string): Promise<void> {
    await this.workspace.openSaved(id);
    this.leaveProject();
  }

  async deleteProject(): Promise<void> {
    const { name } = this.workspace.project.value;
    const undo = await this.workspace.deleteProject();
    await this.openExample(EXAMPLES[0]);
    this.notices.tell(`Deleted the project “${name}”.`, () => (this.leaveProject(), undo()));
  }

  start(request?: WatchRequest): Promise<void> {
    this.currentLine.value = undefined;
    return this.runner.start(async () => request ?? (await this.loadingWatch, this.watch.value?.requestFor()));
  }

  replay(request: WatchRequest): void {
    this.runner.replay(request);
  }

  stop(): void {
    this.runner.stop();
    this.currentLine.value = undefined;
  }

  private leaveProject(): void {
    batch(() => {
      this.runner.reset();
      this.notices.dismiss();
      this.breakpoints.value = [];
      this.currentLine.value = this.example.value = undefined;
    });
  }

  private async loadWatch(): Promise<void> {
    try {
      this.watch.value = (await import('./watch/index.tsx')).createWatch(this);
    } catch {
      this.loadingWatch = this.panel.value = undefined;
      this.notices.warn('Could not download the Watch panels. Check the connection, and reload the page.');
    }
  }
}
