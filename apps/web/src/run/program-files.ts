import type { Notice, Notices } from '../notices.ts';
import { contentsOf, formatSize, LARGEST_FILE, Tally } from '../project/contents.ts';
import { type Contents, entryOf, type Project } from '../project/project.ts';
import { listed, Refusal } from '../project/refusal.ts';
import type { Workspace } from '../project/workspace.ts';
import type { FileChanges } from './protocol.ts';

/** Makes the project follow what a run, and any replay of it, does to its files. */
export class ProgramFiles {
  private readonly workspace: Workspace;
  private readonly notices: Notices;
  private readonly before: Project;
  /** What the run has left at each path that it has touched. */
  private readonly left = new Map<string, Contents | undefined>();
  private emptyFolders: readonly string[];
  /** By path: why it is not as the program left it. */
  private readonly problems = new Map<string, string>();
  private notice: Notice | undefined;

  constructor(workspace: Workspace, notices: Notices, before: Project) {
    this.workspace = workspace;
    this.notices = notices;
    this.before = before;
    this.emptyFolders = before.folders;
  }

  apply({ written, removed, emptyFolders }: FileChanges): void {
    const { workspace, before, left } = this;
    const { files, folders } = workspace.project.value;
    const isUntouched = (path: string): boolean =>
      entryOf(files, path) === (left.has(path) ? left.get(path) : entryOf(before.files, path));
    const changes = new Map<string, Contents | undefined>(removed.filter(isUntouched).map((path) => [path, undefined]));
    for (const path of removed) this.problems.delete(path);
    const gone = [...changes.keys()].filter((path) => Object.hasOwn(before.files, path));
    if (gone.length > 0) workspace.keepCopy(`${listed(gone)}, by the program`, gone, before);

    const [wasEmpty, rewritten] = [new Set(this.emptyFolders), new Set(written.map(([path]) => path))];
    const kept = folders.filter((path) => !wasEmpty.has(path));
    const names = workspace.names((path) => !changes.has(path) && !wasEmpty.has(path));
    const staying = Object.keys(files).filter((path) => !changes.has(path) && !rewritten.has(path));
    const tally = new Tally(staying.map((path) => files[path]));
    for (const [path, bytes] of written) {
      this.attempt(path, () => {
        if (!bytes) throw new Refusal(`A project holds no links, and no file over ${formatSize(LARGEST_FILE)}.`);
        // The user has changed it meanwhile, so there are two to keep.
        const target = isUntouched(path) || !Object.hasOwn(files, path) ? path : `${path}.from-run`;
        names.add(target);
        tally.add(path, bytes.length);
        changes.set(target, contentsOf(path, bytes));
      });
    }
    for (const path of emptyFolders) this.attempt(path, () => (names.add(path, 'folder'), kept.push(path)));
    this.emptyFolders = emptyFolders;
    for (const [path, contents] of changes) left.set(path, contents);
    workspace.apply(changes, kept);
    this.tell();
  }

  /** What it says is of a run that is over. */
  dismissNotice(): void {
    if (this.notices.current.value === this.notice) this.notices.dismiss();
  }

  private attempt(path: string, keep: () => unknown): void {
    try {
      this.problems.delete(path);
      keep();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.problems.set(path, error.message);
    }
  }

  private tell(): void {
    const { before, left, problems } = this;
    const paths = [...left.keys()];
    const wrote = paths.filter((path) => left.get(path) !== undefined);
    const old = paths.filter((path) => Object.hasOwn(before.files, path));
    const deleted = old.filter((path) => left.get(path) === undefined);
    const deeds = [wrote.length > 0 && `wrote ${listed(wrote)}`, deleted.length > 0 && `deleted ${listed(deleted)}`];
    const sentences = [
      deeds.some(Boolean) && `The program ${deeds.filter(Boolean).join(', and ')}.`,
      problems.size > 0 && `Could not keep ${listed([...problems.keys()])}. ${problems.values().next().value}`,
    ];
    const text = sentences.filter(Boolean).join(' ');
    if (!text) return this.dismissNotice();
    if (text === this.notice?.text) return;
    const undo = old.length > 0 ? (): void => this.workspace.revert(before, [...left.keys()]) : undefined;
    this.notices.current.value = this.notice = { text, isError: problems.size > 0, undo };
  }
}
