import { batch, computed, effect, signal } from '@preact/signals';
import { EXAMPLES } from './examples/index.ts';
import { lastPlaces, rememberPlace } from './last-open.ts';
import { Notices } from './notices.ts';
import { textOf } from './project/contents.ts';
import { projectIn } from './project/link.ts';
import { newProject, type Project } from './project/project.ts';
import { orOffline } from './project/refusal.ts';
import { ProjectStore } from './project/store.ts';
import { Workspace } from './project/workspace.ts';
import { Runner } from './run/runner.ts';
import type { Workers } from './run/workers.ts';
import type { Example, SourceLine, Watch, WatchHost, WatchRequest } from './seams.ts';
import type { Given } from './transfer/given.ts';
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
  readonly isPaused = signal(false);
  readonly isAwaitingInput = computed(() => this.runner.status.value.kind === 'awaiting input');
  readonly panel = signal<string | undefined>(undefined);
  /** Once it has been loaded. */
  readonly watch = signal<Watch | undefined>(undefined);
  /** What the open project began as. */
  readonly example = signal<Example | undefined>(undefined);
  /** Of several projects that are being opened, the last wins. */
  private openings = 0;
  private loadingWatch: Promise<void> | undefined;

  constructor(workers: Workers) {
    this.workers = workers;
    this.runner = new Runner(this.workspace, this.terminal, this.notices, workers);
    this.run = this.runner.run;
    this.workspace.onRename.add((renamed) => {
      this.breakpoints.value = this.breakpoints.value.map((at) => ({ ...at, path: renamed(at.path) }));
    });
    effect(() => {
      if (this.panel.value !== undefined || this.breakpoints.value.length > 0) this.loadingWatch ??= this.loadWatch();
    });
    effect(() => {
      const path = this.currentLine.value?.path;
      if (path && Object.hasOwn(this.workspace.project.peek().files, path)) this.workspace.openFile.value = path;
    });
  }

  /** Opens the program of a link, or else what was open last, or else the first example. */
  async begin(): Promise<void> {
    const { workspace, notices, example } = this;
    await workspace.listSaved().catch((error: Error) => (workspace.saveProblem.value = error.message));
    const known = [...workspace.saved.value, ...EXAMPLES];
    const { id, file } = lastPlaces().find((place) => known.some((it) => it.id === place.id)) ?? {
      id: known[0].id,
      file: '',
    };
    await this.openExample(EXAMPLES[0]);
    await notices.attempt(() => this.openById(id));
    if (Object.hasOwn(workspace.files, file)) workspace.openFile.value = file;
    await this.openLink();
    effect(() => {
      const open = workspace.isSaved ? workspace.project.value : example.value;
      if (open) rememberPlace({ id: open.id, file: workspace.openFile.value ?? '' }, workspace.isSaved);
    });
  }

  openLink(): Promise<void> {
    return this.notices.attempt(async () => {
      const project = projectIn(location.hash);
      if (!project) return;
      await this.open(() => project);
      this.notices.tell('This program came with a link. It waits until you start it.');
    });
  }

  /** From its first change on, the program of a link is a saved project, which a reload must open instead. */
  forgetLink(): void {
    if (location.hash) history.replaceState(null, '', location.pathname + location.search);
  }

  async openExample(example: Example): Promise<void> {
    await this.open(async () => newProject(example.title, await example.files(), example.settings), example);
  }

  /** An example or a saved project. */
  openById(id: string): Promise<void> {
    const example = EXAMPLES.find((candidate) => candidate.id === id);
    return example ? this.openExample(example) : this.open(() => this.workspace.load(id));
  }

  /** Opens a project, and saves it. */
  async openNew(project: Project): Promise<void> {
    await this.open(() => project);
    this.workspace.change({});
  }

  async deleteProject(): Promise<void> {
    await this.runner.stop();
    const project = this.workspace.project.value;
    await this.workspace.deleteProject();
    await this.openExample(EXAMPLES[0]);
    this.notices.tell(`Deleted the project “${project.name}”.`, () => this.openNew(project));
  }

  /** Takes files, folders and zips. */
  add(given: readonly Given[], unpacksData = false): Promise<void> {
    return this.notices.attempt(async () => {
      this.notices.tell('Reading the files…');
      await (await orOffline(import('./transfer/import.ts'))).importGiven(this, given, unpacksData);
    });
  }

  start(request?: WatchRequest): Promise<void> {
    this.currentLine.value = undefined;
    return this.runner.start(async () => request ?? (await this.loadingWatch, this.watch.value?.requestFor()));
  }

  textOf(path: string): string | undefined {
    const project = this.workspace.project.value;
    return Object.hasOwn(project.files, path) ? textOf(project, path) : undefined;
  }

  replay(request: WatchRequest): void {
    this.runner.replay(request);
  }

  stop(): void {
    void this.runner.stop();
    this.currentLine.value = undefined;
  }

  /** The project that is left first gets what its program has written. */
  private async open(provide: () => Project | Promise<Project>, example?: Example): Promise<void> {
    const turn = ++this.openings;
    await this.runner.stop();
    const project = await provide();
    await this.runner.stop();
    if (turn !== this.openings) return;
    batch(() => {
      this.runner.reset();
      this.runner.consent.endProject();
      this.notices.dismiss();
      this.breakpoints.value = [];
      this.currentLine.value = undefined;
      this.workspace.open(project);
      this.example.value = example;
      this.panel.value = example?.panel ?? this.panel.value;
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
