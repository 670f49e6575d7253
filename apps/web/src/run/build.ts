// What goes into a run: which sources, jars, resources and modules.
import { parseClass } from '@tazza/classfile';
import type { CompileJob } from '@tazza/web-library';
import { isForTests, isOnClassPath, resourcesOf } from '../project/layout.ts';
import { folderOf, foldersAbove, isWithin } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { type Source, sourcesOf } from '../project/sources.ts';
import { ALL_TESTS } from '../project/starts.ts';
import type { Files } from './protocol.ts';

export interface Build {
  readonly start: string;
  /** None if a jar or a class file is started. */
  readonly sources: readonly Source[];
  /** The sources whose tests are to be run. */
  readonly tests: readonly Source[];
  /** The `module-info.java` of each module. None if the program runs on the class path. */
  readonly modules: readonly Source[];
  readonly jars: readonly string[];
  /** The project's class files, by the paths at which a class loader looks for them. */
  readonly classes: Files<Uint8Array>;
}

/**
 * A project may be a collection, such as a folder for each exercise. Returns the folders that declare a class again,
 * as seen from `home`. Each is the outermost that `home` is not in.
 */
function rivalsOf(home: string, sources: readonly Source[]): string[] {
  const branchOf = (root: string): string => [...foldersAbove(root), root].find((it) => !isWithin(home, it)) ?? root;
  const nearness = ({ root }: Source): number => (root === home ? Infinity : folderOf(branchOf(root)).length);
  const roots = new Map<string, string>();
  const rivals = new Set<string>();
  for (const { root, packageName, types } of sources.toSorted((a, b) => nearness(b) - nearness(a) || 0)) {
    if (rivals.has(branchOf(root))) continue;
    const names = types.map((type) => `${packageName}.${type}`);
    if (names.some((name) => (roots.get(name) ?? root) !== root)) rivals.add(branchOf(root));
    else for (const name of names) roots.set(name, root);
  }
  return [...rivals];
}

function classesOf({ files }: Project, start: string): Files<Uint8Array> {
  const nameOf = (path: string, bytes: Uint8Array): string => {
    try {
      return `${parseClass(bytes).name}.class`;
    } catch {
      return path;
    }
  };
  // Of two with one name, the one that is started counts.
  const paths = [...Object.keys(files), start].filter((path) => path.endsWith('.class'));
  return Object.fromEntries(
    paths.flatMap((path) => (typeof files[path] === 'string' ? [] : [[nameOf(path, files[path]), files[path]]])),
  );
}

export function buildOf(project: Project, start: string): Build {
  const all = sourcesOf(project);
  const first = all.find(({ path, hasTests }) => (start === ALL_TESTS ? hasTests : path === start));
  const jars = Object.keys(project.files).filter((path) => isOnClassPath(path) && path !== start);
  const bare = { start, sources: [], tests: [], modules: [], jars, classes: classesOf(project, start) };
  if (!first) return bare;

  const wanted = all.filter((source) => isForTests(first) || !isForTests(source));
  const rivals = rivalsOf(first.root, wanted);
  const isApart = (folder: string): boolean =>
    rivals.some((rival) => (isWithin(first.root, rival) ? folder === rival : isWithin(folder, rival)));
  const sources = wanted.filter(({ root }) => !isApart(root));
  const build = { ...bare, jars: jars.filter((path) => !isApart(path)) };
  // Tests run on the class path, where they can reach what a module hides.
  const modules = sources.filter(({ module }) => module !== undefined && !isForTests(first));
  const isInModule = ({ path }: Source): boolean => modules.some(({ root }) => isWithin(path, root));
  if (isInModule(first)) return { ...build, modules, sources: sources.filter(isInModule) };
  return {
    ...build,
    sources: sources.filter(({ module }) => module === undefined),
    tests: sources.filter((source) => source.hasTests && (start === ALL_TESTS || source === first)),
  };
}

/** The folders in which a class loader finds the resources of these sources. */
export function resourceFolders(sources: readonly Source[]): string[] {
  const roots = [...new Set(sources.map(({ root }) => root))].filter((root) => root && !root.includes(':'));
  // A test's resource hides the program's.
  roots.sort((a, b) => Number(b.endsWith('test/java')) - Number(a.endsWith('test/java')));
  return roots.map((root) => resourcesOf(root) ?? root);
}

export function jobOf(
  { files }: Project,
  { sources, tests, modules, jars, classes }: Build,
  more: Files<string> = {},
): CompileJob {
  const options = ['-cp', ['.', ...jars].join(':')];
  // JUnit's annotations name a library that it runs without, and javac would warn of each.
  if (tests.length > 0) options.push('-nowarn');
  if (modules.length > 0 && jars.length > 0) options.push('--module-path', jars.join(':'));
  // With one module, javac is content to find its declaration among the sources.
  if (modules.length > 1)
    options.push(...modules.flatMap(({ module, root }) => ['--module-source-path', `${module}=${root || '.'}`]));
  const texts = Object.fromEntries(sources.map(({ path, text }) => [path, text]));
  return {
    options,
    files: { ...classes, ...Object.fromEntries(jars.map((path) => [path, files[path]])), ...texts, ...more },
  };
}
