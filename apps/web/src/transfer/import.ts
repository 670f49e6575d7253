// Finds the place for what the user has given: in a new project, or in the open one.
import { parseClass } from '@tazza/classfile';
import { batch, type ReadonlySignal } from '@preact/signals';
import type { Notice, Notices } from '../notices.ts';
import { DEFAULT_ENCODING, Tally } from '../project/contents.ts';
import { ENCODINGS } from '../project/encodings.ts';
import { read } from '../project/format.ts';
import { BUILD_FILE, isForTests, rootFor } from '../project/layout.ts';
import { baseName, folderOf, isWithin, joined, Names } from '../project/paths.ts';
import { type Contents, newProject, type Project } from '../project/project.ts';
import { listed, Refusal } from '../project/refusal.ts';
import { type Source, sourcesOf } from '../project/sources.ts';
import { startOf, startsOf } from '../project/starts.ts';
import type { Workspace } from '../project/workspace.ts';
import { type Delivery, receive } from './delivery.ts';
import { DESCRIPTION } from './export.ts';
import type { Given } from './given.ts';

/** What an import needs of the workbench. */
interface Workbench {
  readonly workspace: Workspace;
  readonly notices: Notices;
  readonly example: ReadonlySignal<object | undefined>;
  openNew(project: Project): Promise<void>;
}

type Outcome = Pick<Notice, 'undo' | 'offer'> & { sentences: (string | false)[] };

const MOST_PROBLEMS = 5;

const sourcesIn = ({ files }: Delivery): readonly Source[] => sourcesOf(newProject('', Object.fromEntries(files)));
const topOf = (path: string): string => path.split('/')[0];

/** Takes off the folders that wrap a whole project, and returns the name of the outermost. */
function unwrap(delivery: Delivery): string | undefined {
  const paths = [...delivery.files.keys()];
  const top = topOf(paths[0]);
  const isOwn = delivery.files.has(`${top}/${DESCRIPTION}`);
  const isPart = !isOwn && (top === 'src' || sourcesIn(delivery).some(({ root }) => root === ''));
  if (isPart || !paths.every((path) => path.startsWith(`${top}/`))) return undefined;
  const inner = (path: string): string => path.slice(top.length + 1);
  delivery.files = new Map(Array.from(delivery.files, ([path, contents]) => [inner(path), contents]));
  delivery.folders = delivery.folders.filter((path) => path.startsWith(`${top}/`)).map(inner);
  unwrap(delivery);
  return top;
}

/** Keeps those for which `admit` does not throw. */
function admitted<T>(items: Iterable<T>, problems: string[], admit: (item: T) => void): T[] {
  return [...items].filter((item) => {
    try {
      return (admit(item), true);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return (problems.push(error.message), false);
    }
  });
}

function described(description: Contents | undefined, problems: string[]): Partial<Project> {
  try {
    return description === undefined ? {} : read(DESCRIPTION, JSON.parse(String(description)), () => '');
  } catch (error) {
    problems.push(
      `${error instanceof Refusal ? error.message : `${DESCRIPTION} is damaged.`} The settings are the default ones.`,
    );
    return {};
  }
}

async function openAsProject(workbench: Workbench, name: string, delivery: Delivery): Promise<Outcome> {
  const { files, folders, problems } = delivery;
  const description = described(files.get(DESCRIPTION), problems);
  files.delete(DESCRIPTION);
  const names = new Names();
  await workbench.openNew({
    ...newProject(name, {}),
    ...description,
    files: Object.fromEntries(admitted(files, problems, ([path]) => names.add(path))),
    folders: admitted(folders, problems, (path) => names.add(path, 'folder')),
  });
  const project = workbench.workspace.project.value;
  return { sentences: [`Opened ${listed(Object.keys(project.files))} as the project “${project.name}”.`] };
}

/** A source goes to its package, a class to where a class loader will look for it, and a jar to the others. */
function placerFor(project: Project, delivery: Delivery): (path: string) => string {
  const given = new Map(sourcesIn(delivery).map((source) => [source.path, source]));
  const own = sourcesOf(project);
  const packages = new Map(
    [...given.values()].filter(({ root, path }) => !root && path.includes('/')).map((it) => [topOf(it.path), it]),
  );
  const hasLibraries = Object.keys(project.files).some((path) => isWithin(path, 'lib') || BUILD_FILE.test(path));
  return (path) => {
    const [source, inPackage] = [given.get(path), packages.get(topOf(path))];
    if (path.includes('/')) return inPackage ? joined(rootFor(project, isForTests(source ?? inPackage)), path) : path;
    if (path.endsWith('.class')) return `${parseClass(delivery.files.get(path) as Uint8Array).name}.class`;
    if (path.endsWith('.jar') && hasLibraries && !Object.hasOwn(project.files, path)) return `lib/${path}`;
    if (!source) return path;
    const root = rootFor(project, isForTests(source));
    const same = own.filter((other) => other.packageName === source.packageName && baseName(other.path) === path);
    const replaced = same.find((other) => other.root === root) ?? same.at(0);
    return replaced?.path ?? joined(root, source.packageName.replaceAll('.', '/'), path);
  };
}

function addTo(workspace: Workspace, delivery: Delivery, isUntouched: boolean): Outcome {
  const { problems } = delivery;
  const before = workspace.project.value;
  const place = placerFor(before, delivery);
  const placed = new Map(Array.from(delivery.files, ([path, contents]) => [place(path), contents]));
  const names = workspace.names();
  const tally = new Tally(
    Object.entries(before.files).flatMap(([path, contents]) => (placed.has(path) ? [] : [contents])),
  );
  const files = new Map(admitted(placed, problems, ([path, { length }]) => (names.add(path), tally.add(path, length))));
  const folders = admitted(delivery.folders, problems, (path) => names.add(path, 'folder'));
  if (files.size + folders.length === 0) return { sentences: [problems.length === 0 && 'There was no file to add.'] };

  const added = [...files.keys()];
  const replaced = added.filter((path) => Object.hasOwn(before.files, path));
  const copy = replaced.length > 0 ? workspace.keepCopy(`${listed(replaced)}, replaced`, replaced) : undefined;
  workspace.apply(files, [...before.folders, ...folders]);
  const start = startsOf(workspace.project.value).find((path) => files.has(path));
  const shown = [start, ...added].find((path) => path?.endsWith('.java'));
  if (shown) workspace.select(shown);
  if (start) workspace.attendTo(start);
  // A jar that is dropped on an example is meant to be run. Beside a program of the user's, it is a library.
  const isLibrary = start?.endsWith('.jar') && (!isUntouched || shown !== undefined || /^libs?$/.test(folderOf(start)));
  if (start?.endsWith('.jar')) workspace.startFrom((isLibrary && startOf(before)) || start, before.isMainPinned);

  const now = startOf(workspace.project.value) ?? '';
  const isData = added.length > 0 && added.every((path) => !/\.(java|jar|class|js)$/.test(path));
  const switchTo = (): void =>
    void (workspace.project.value.id === before.id && workspace.startFrom(start as string, true));
  return {
    sentences: [
      `Added ${listed(added.length > 0 ? added : folders)}${isData ? ' as data, which a program can read' : ''}.`,
      replaced.length > 0 && `That replaced ${listed(replaced)}.`,
      files.has(now) && `The program now starts from ${now}.`,
    ],
    undo: copy && (() => workspace.restore(copy)),
    offer: start && !files.has(now) ? { label: `Start from ${baseName(start)}`, accept: switchTo } : undefined,
  };
}

/** Adds all that can be used, and says what became of it. */
export async function importGiven(workbench: Workbench, given: readonly Given[], unpacksData = false): Promise<void> {
  const { workspace, notices } = workbench;
  const delivery = await receive(given, unpacksData);
  const { problems, skipped, wasPacked } = delivery;
  const paths = [...delivery.files.keys()];
  const isUntouched = workbench.example.value !== undefined && !workspace.isSaved;
  const isProject = paths.some(
    (path) => path.includes('/') && (path.endsWith('.java') || BUILD_FILE.test(path) || baseName(path) === DESCRIPTION),
  );
  const wrapper = isProject ? unwrap(delivery) : undefined;
  const name = wrapper ?? (wasPacked ? given[0].name.replace(/\.zip$/i, '') : 'Imported project');
  const { sentences, ...buttons } =
    isProject && (wrapper !== undefined || wasPacked || isUntouched)
      ? await openAsProject(workbench, name, delivery)
      : batch(() => addTo(workspace, delivery, isUntouched));

  const { encodings } = workspace.project.value;
  const legacy = [...delivery.files].filter(
    ([path, contents]) => path.endsWith('.java') && typeof contents !== 'string' && !Object.hasOwn(encodings, path),
  );
  const text = [
    ...problems.slice(0, MOST_PROBLEMS),
    problems.length > MOST_PROBLEMS && `${problems.length - MOST_PROBLEMS} more could not be added.`,
    ...sentences,
    legacy.length > 0 &&
      `Not UTF-8, and so read as ${ENCODINGS[DEFAULT_ENCODING]}: ${listed(legacy.map(([path]) => baseName(path)))}.`,
    skipped.size > 0 && `Left out: ${[...skipped].join(', ')}.`,
  ];
  notices.current.value = { text: text.filter(Boolean).join(' '), isError: problems.length > 0, ...buttons };
}
