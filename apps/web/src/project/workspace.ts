import { batch, signal } from '@preact/signals';
import type { Notices } from '../notices.ts';
import { checkPath, isRunnable, mainFileOf, readGivenFile, Refusal } from './files.ts';
import { type Contents, newProject, type Project, type Settings } from './project.ts';
import { Conflict, type Listed, type ProjectStore } from './store.ts';

/** The open project, and every way to change it. It is saved from its first change on. */
export class Workspace {
  readonly project = signal(newProject('', {}));
  readonly openFile = signal<string | undefined>(undefined);
  readonly saved = signal<readonly Listed[]>([]);
  readonly isSaving = signal(false);
  /** Why the last changes are only in this tab. */
  readonly saveProblem = signal<string | undefined>(undefined);
  private readonly store: ProjectStore;
  private readonly notices: Notices;
  /** By id. One that could not be written stays here, and can still be opened. */
  private readonly unsaved = new Map<string, Project>();
  private saving: Promise<void> | undefined;

  constructor(store: ProjectStore, notices: Notices) {
    this.store = store;
    this.notices = notices;
  }

  get files(): Project['files'] {
    return this.project.value.files;
  }

  /** Whether closing the page would lose work. */
  get hasLostChanges(): boolean {
    return this.unsaved.size > 0 && this.saveProblem.value !== undefined;
  }

  open(project: Project): void {
    const texts = Object.keys(project.files).filter((path) => typeof project.files[path] === 'string');
    batch(() => {
      this.project.value = project;
      this.openFile.value = texts.find((path) => path === mainFileOf(project)) ?? texts[0];
    });
  }

  async listSaved(): Promise<void> {
    this.saved.value = await this.store.list();
  }

  async openSaved(id: string): Promise<void> {
    await this.saving;
    this.open(this.unsaved.get(id) ?? (await this.store.load(id)));
  }

  /** Returns what puts it back. */
  async deleteProject(): Promise<() => void> {
    const project = this.project.value;
    await this.saving;
    this.unsaved.delete(project.id);
    this.saved.value = this.saved.value.filter(({ id }) => id !== project.id);
    await this.store.remove(project.id);
    return () => (this.open(project), this.change({}));
  }

  change(changes: Partial<Project>): void {
    let project = { ...this.project.value, ...changes };
    const others = this.saved.value.filter(({ id }) => id !== project.id);
    const stem = project.name;
    for (let n = 2; others.some(({ name }) => name === project.name); n++) {
      project = { ...project, name: `${stem} ${n}` };
    }
    batch(() => {
      this.project.value = project;
      this.saved.value = [{ id: project.id, name: project.name }, ...others];
    });
    this.unsaved.set(project.id, project);
    this.saving ??= this.save();
  }

  configure(settings: Partial<Settings>): void {
    this.change({ settings: { ...this.project.value.settings, ...settings } });
  }

  /** Run follows the user's attention, to whichever program they last opened, edited or added. */
  put(path: string, contents: Contents): void {
    checkPath(path, Object.keys(this.files));
    const main = isRunnable(path, contents) ? path : this.project.value.main;
    this.change({ files: { ...this.files, [path]: contents }, main });
  }

  select(path: string): void {
    this.openFile.value = path;
    if (isRunnable(path, this.files[path])) this.project.value = { ...this.project.value, main: path };
  }

  create(path: string, text: string): void {
    if (Object.hasOwn(this.files, path)) throw new Refusal(`There is already a file ${path}.`);
    batch(() => {
      this.put(path, text);
      this.select(path);
    });
  }

  rename(from: string, to: string): void {
    if (from === to) return;
    const { files, main, settings } = this.project.value;
    if (Object.hasOwn(files, to)) throw new Refusal(`There is already a file ${to}.`);
    const others = Object.keys(files).filter((path) => path !== from);
    checkPath(to, others);
    const renamed = (path: string): string => (path === from ? to : path);
    batch(() => {
      this.change({
        files: Object.fromEntries(Object.entries(files).map(([path, contents]) => [renamed(path), contents])),
        main: main && renamed(main),
        settings: { ...settings, collector: renamed(settings.collector) },
      });
      this.openFile.value &&= renamed(this.openFile.value);
    });
  }

  remove(path: string): void {
    const { [path]: contents, ...files } = this.files;
    batch(() => {
      this.change({ files });
      this.openFile.value = Object.keys(files)[0];
    });
    this.notices.tell(`Deleted ${path}.`, this.restorer([[path, contents]]));
  }

  /** Adds those that can be used, and says what became of each. */
  async addGiven(given: readonly File[]): Promise<void> {
    const added: string[] = [];
    const problems: string[] = [];
    const replaced: [string, Contents][] = [];
    for (const file of given) {
      try {
        const [path, contents] = await readGivenFile(file);
        if (Object.hasOwn(this.files, path)) replaced.push([path, this.files[path]]);
        this.put(path, contents);
        if (path.endsWith('.java')) this.select(path);
        added.push(path);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        problems.push(error.message);
      }
    }
    const main = mainFileOf(this.project.value) ?? '';
    const isData = added.every((path) => !/\.(java|jar|class|js)$/.test(path));
    const names = added.length > 4 ? `${added.length} files` : added.join(', ');
    const sentences = [
      ...problems,
      added.length > 0 &&
        `Added ${names}${isData ? ' as data: it is no class or jar, but a program can read it' : ''}.`,
      replaced.length > 0 && `That replaced ${replaced.map(([path]) => path).join(', ')}.`,
      added.includes(main) && `The program now starts from ${main}.`,
    ];
    const undo = replaced.length > 0 ? this.restorer(replaced) : undefined;
    this.notices.current.value = { text: sentences.filter(Boolean).join(' '), isError: problems.length > 0, undo };
  }

  /** What puts files back as they were, if this project is still the open one. */
  restorer(files: readonly [string, Contents][]): () => void {
    const { id } = this.project.value;
    return () => {
      if (this.project.value.id !== id) return;
      for (const [path, contents] of files) this.put(path, contents);
      this.select(files[0][0]);
    };
  }

  private async save(): Promise<void> {
    this.isSaving.value = true;
    try {
      for (let project; ([project] = this.unsaved.values()), project;) {
        await this.store.save(project).catch((error: unknown) => this.keepBoth(error));
        if (this.unsaved.get(project.id) === project) this.unsaved.delete(project.id);
      }
      this.saveProblem.value = undefined;
    } catch (error) {
      const { name, message } = (error ?? new Error('it was refused')) as Error;
      this.saveProblem.value = name === 'QuotaExceededError' ? 'the browser’s storage quota is full' : message;
    } finally {
      this.saving = undefined;
      this.isSaving.value = false;
    }
  }

  private keepBoth(error: unknown): void {
    if (!(error instanceof Conflict)) throw error;
    const [project] = this.unsaved.values();
    const copy = { ...project, id: newProject('', {}).id, name: `${project.name} (copy)` };
    this.unsaved.delete(project.id);
    this.unsaved.set(copy.id, copy);
    this.saved.value = [{ id: copy.id, name: copy.name }, ...this.saved.value];
    if (this.project.value.id === project.id) this.project.value = copy;
    this.notices.tell(`Another tab has changed this project, so your changes here are saved as “${copy.name}”.`);
  }
}
