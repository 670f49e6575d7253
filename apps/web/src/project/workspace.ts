import { batch, signal } from '@preact/signals';
import type { Notices } from '../notices.ts';
import { bytesOf, contentsOf, encodingOf } from './contents.ts';
import { encode, ENCODINGS } from './encodings.ts';
import { isWithin, Names } from './paths.ts';
import { type Contents, entryOf, newProject, type Project, type Settings } from './project.ts';
import { listed, Refusal } from './refusal.ts';
import { startOf, startsOf } from './starts.ts';
import { Conflict, type Listed, type ProjectStore } from './store.ts';

/** What went from a project at one stroke. */
export interface Deleted {
  readonly projectId: string;
  readonly label: string;
  readonly files: ReadonlyMap<string, Contents>;
  readonly folders: readonly string[];
}

function firstFileOf(project: Project): string | undefined {
  const paths = Object.keys(project.files);
  const likeliest = [startOf(project) ?? '', ...paths.filter((path) => path.endsWith('.java')), ...paths];
  return likeliest.find((path) => encodingOf(project, path)) ?? paths[0];
}

/** The open project, and every way to change it. It is saved from its first change on. */
export class Workspace {
  readonly project = signal(newProject('', {}));
  readonly openFile = signal<string | undefined>(undefined);
  readonly saved = signal<readonly Listed[]>([]);
  readonly isSaving = signal(false);
  /** Why the last changes are only in this tab. */
  readonly saveProblem = signal<string | undefined>(undefined);
  /** The bin, the latest first. It lasts as long as the page. */
  readonly deleted = signal<readonly Deleted[]>([]);
  /** Each is told what becomes of a path, before anything that depends on the project runs. */
  readonly onRename = new Set<(renamed: (path: string) => string) => void>();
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

  /** An example or a link is not, until its first change. */
  get isSaved(): boolean {
    return this.saved.value.some(({ id }) => id === this.project.value.id);
  }

  /** Whether closing the page would lose work. */
  get hasUnsavedChanges(): boolean {
    return this.unsaved.size > 0;
  }

  open(project: Project): void {
    batch(() => {
      this.project.value = project;
      this.openFile.value = firstFileOf(project);
    });
  }

  async listSaved(): Promise<void> {
    this.saved.value = await this.store.list();
  }

  async load(id: string): Promise<Project> {
    await this.saving;
    return this.unsaved.get(id) ?? this.store.load(id);
  }

  async deleteProject(): Promise<void> {
    const project = this.project.value;
    await this.saving;
    this.unsaved.delete(project.id);
    this.saved.value = this.saved.value.filter(({ id }) => id !== project.id);
    await this.store.remove(project.id);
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

  /** Takes the editor's text. A file keeps its encoding for as long as that has the characters. */
  edit(path: string, text: string): void {
    const encoding = encodingOf(this.project.value, path) ?? 'utf-8';
    const contents = (encoding === 'utf-8' ? undefined : encode(text, encoding)) ?? text;
    if (encoding !== 'utf-8' && contents === text) {
      this.notices.tell(`${path} is now in UTF-8, since ${ENCODINGS[encoding]} lacks one of its characters.`);
    }
    batch(() => {
      const { files, encodings } = this.project.value;
      this.change({
        files: { ...files, [path]: contents },
        encodings: contents === text ? encodings : { ...encodings, [path]: encoding },
      });
      this.attendTo(path);
    });
  }

  select(path: string): void {
    this.openFile.value = path;
    this.attendTo(path);
  }

  /** Run follows the user's attention, to whichever program they last opened, edited or added. */
  attendTo(path: string): void {
    const project = this.project.value;
    if (project.main === path || path.endsWith('.jar')) return;
    const starts = startsOf(project);
    if (!starts.includes(path) || (project.isMainPinned && starts.includes(project.main ?? ''))) return;
    this.startFrom(path, false);
  }

  /** This is no change that would make a project of an example, or that another tab's could clash with. */
  startFrom(main: string, isMainPinned: boolean): void {
    if (this.unsaved.has(this.project.value.id)) return this.change({ main, isMainPinned });
    this.project.value = { ...this.project.value, main, isMainPinned };
    if (this.isSaved) this.store.saveStart(this.project.value).catch(() => this.change({}));
  }

  /** Reads the same bytes in another way. */
  reopen(paths: readonly string[], encoding: string): void {
    const [files, encodings] = [{ ...this.files }, { ...this.project.value.encodings }];
    for (const path of paths) {
      files[path] = encoding === 'utf-8' ? contentsOf(path, bytesOf(files[path])) : bytesOf(files[path]);
      encodings[path] = encoding;
    }
    this.change({ files, encodings });
  }

  /** Keeps the text, in UTF-8. */
  convert(path: string, text: string): void {
    const { files, encodings } = this.project.value;
    this.change({ files: { ...files, [path]: text }, encodings: { ...encodings, [path]: 'utf-8' } });
  }

  create(path: string, text: string): void {
    this.claim([path], this.names());
    batch(() => {
      this.change({ files: { ...this.files, [path]: text } });
      this.select(path);
    });
  }

  /** Of a file or a folder. */
  rename(from: string, to: string): void {
    if (from === to) return;
    const { files, folders, encodings, main, settings } = this.project.value;
    const moves = (path: string): boolean => isWithin(path, from);
    const renamed = (path: string): string => (moves(path) ? to + path.slice(from.length) : path);
    const rekeyed = <T>(byPath: Readonly<Record<string, T>>): Record<string, T> =>
      Object.fromEntries(Object.entries(byPath).map(([path, value]) => [renamed(path), value]));
    const names = this.names((path) => !moves(path));
    this.claim(Object.keys(files).filter(moves).map(renamed), names);
    for (const path of folders.filter(moves)) names.add(renamed(path), 'folder');
    const isOwnCollector = Object.hasOwn(files, settings.collector);
    batch(() => {
      this.change({
        files: rekeyed(files),
        folders: folders.map(renamed),
        encodings: rekeyed(encodings),
        main: main && renamed(main),
        settings: isOwnCollector ? { ...settings, collector: renamed(settings.collector) } : settings,
      });
      this.openFile.value &&= renamed(this.openFile.value);
      for (const follow of this.onRename) follow(renamed);
    });
  }

  /** Of a file or a folder. */
  remove(target: string): void {
    const { files, folders } = this.project.value;
    const paths = Object.keys(files).filter((path) => isWithin(path, target));
    const deleted = this.keepCopy(target, paths);
    const left = folders.filter((path) => !isWithin(path, target));
    this.apply(new Map(paths.map((path) => [path, undefined])), left);
    this.notices.tell(`Deleted ${target}.`, () => this.restore(deleted));
  }

  /** Puts copies in the bin, of files that are about to be deleted or replaced. */
  keepCopy(label: string, paths: readonly string[], from = this.project.value): Deleted {
    const files = new Map(paths.map((path) => [path, from.files[path]]));
    const folders = from.folders.filter((path) => isWithin(path, label));
    const deleted = { projectId: this.project.value.id, label, files, folders };
    this.deleted.value = [deleted, ...this.deleted.value];
    return deleted;
  }

  /** What has taken the place of a file goes to the bin in turn. */
  restore(deleted: Deleted): void {
    const { id, files, folders } = this.project.value;
    if (id !== deleted.projectId) return;
    const paths = [...deleted.files.keys()];
    const names = this.names();
    for (const path of paths) names.add(path);
    for (const path of deleted.folders) names.add(path, 'folder');
    const replaced = paths.filter((path) => Object.hasOwn(files, path) && files[path] !== deleted.files.get(path));
    batch(() => {
      this.deleted.value = this.deleted.value.filter((other) => other !== deleted);
      if (replaced.length > 0) this.keepCopy(`${listed(replaced)}, replaced`, replaced);
      this.apply(deleted.files, [...folders, ...deleted.folders]);
      if (paths.length > 0) this.openFile.value = paths[0];
    });
  }

  /** Puts these paths back as they were, if that project is still the open one. */
  revert(before: Project, paths: readonly string[]): void {
    if (this.project.value.id !== before.id) return;
    const changes = new Map(paths.map((path) => [path, entryOf(before.files, path)]));
    const lost = paths.filter((path) => Object.hasOwn(this.files, path) && this.files[path] !== changes.get(path));
    const names = this.names((path) => !changes.has(path));
    for (const [path, contents] of changes) if (contents !== undefined) names.add(path);
    if (lost.length > 0) this.keepCopy(`${listed(lost)}, undone`, lost);
    this.apply(changes);
  }

  /** Writes files, and deletes those whose contents are undefined. The caller has checked the paths. */
  apply(changes: ReadonlyMap<string, Contents | undefined>, folders = this.project.value.folders): void {
    const files = { ...this.files };
    for (const [path, contents] of changes) {
      if (contents === undefined) delete files[path];
      else files[path] = contents;
    }
    batch(() => {
      this.change({ files, folders: [...new Set(folders)] });
      if (!Object.hasOwn(files, this.openFile.value ?? '')) this.openFile.value = firstFileOf(this.project.value);
    });
  }

  names(isWanted: (path: string) => boolean = () => true): Names {
    return new Names(Object.keys(this.files).filter(isWanted), this.project.value.folders.filter(isWanted));
  }

  private claim(paths: readonly string[], names: Names): void {
    for (const path of paths) {
      if (names.has(path)) throw new Refusal(`There is already a file or a folder ${path}.`);
      names.add(path);
    }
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
    this.deleted.value = this.deleted.value.map((it) =>
      it.projectId === project.id ? { ...it, projectId: copy.id } : it,
    );
    if (this.project.value.id === project.id) this.project.value = copy;
    this.notices.tell(`Another tab has changed this project, so your changes here are saved as “${copy.name}”.`);
  }
}
