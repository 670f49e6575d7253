// Where things go in a project: Maven's and Gradle's conventions, and whatever its own sources show.
import { baseName, folderOf, isWithin, joined } from './paths.ts';
import type { Project } from './project.ts';
import { type Source, sourcesOf } from './sources.ts';

const CONVENTIONAL_ROOT = /^(?:.*?\/)?src\/[^/]+\/java(?=\/|$)/;
const IDENTIFIER = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;

export const BUILD_FILE = /(?:^|\/)(?:pom\.xml|build\.gradle(?:\.kts)?)$/;

/** Whether only tests need it, so that the program runs without JUnit's jars. */
export function isForTests({ path, junit }: Source): boolean {
  return junit !== undefined || /(^|\/)src\/test\//.test(path);
}

export function resourcesOf(root: string): string | undefined {
  return CONVENTIONAL_ROOT.exec(root)?.[0] === root ? joined(folderOf(root), 'resources') : undefined;
}

/** A colon separates the entries of a class path. The wrappers are the build tools' own. */
export function isOnClassPath(path: string): boolean {
  return path.endsWith('.jar') && !path.includes(':') && !/(^|\/)(gradle|\.mvn)\/wrapper\//.test(path);
}

/** Where the packages of new sources begin. */
export function rootFor(project: Project, isTest = false): string {
  const all = sourcesOf(project);
  const alike = all.filter((source) => isForTests(source) === isTest);
  const root = (alike.find(({ path }) => path === project.main) ?? alike.at(0) ?? all.at(0))?.root;
  const isBuilt = Object.keys(project.files).some((path) => BUILD_FILE.test(path));
  return (root ?? (isBuilt ? 'src/main/java' : '')).replace(
    /(?<=(^|\/)src\/)(main|test)(?=\/java$)/,
    isTest ? 'test' : 'main',
  );
}

/** The package of a new source. It is empty if the folders are no names of Java's. */
function packageAt(project: Project, folder: string): string {
  const sources = sourcesOf(project).filter(({ module }) => module === undefined);
  const sibling = sources.find(({ path }) => folderOf(path) === folder);
  if (sibling) return sibling.packageName;
  const roots = sourcesOf(project)
    .map(({ root }) => root)
    .concat(isWithin(folder, 'src') ? 'src' : '')
    .filter((root) => isWithin(folder, root));
  const root = CONVENTIONAL_ROOT.exec(folder)?.[0] ?? roots.reduce((a, b) => (b.length > a.length ? b : a));
  const names = folder.slice(root.length).split('/').filter(Boolean);
  return names.every((name) => IDENTIFIER.test(name)) ? names.join('.') : '';
}

export function firstTextOf(project: Project, path: string): string {
  if (!path.endsWith('.java')) return '';
  const name = baseName(path).slice(0, -'.java'.length);
  if (name === 'module-info') return 'module app {\n}\n';
  const packageName = packageAt(project, folderOf(path));
  const parts = [packageName && `package ${packageName};\n`, IDENTIFIER.test(name) && `public class ${name} {\n}\n`];
  return parts.filter(Boolean).join('\n');
}
