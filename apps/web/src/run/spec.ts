import { type ClassFile, externalName, parseClass } from '@tazza/classfile';
import type { Launch } from '@tazza/vm';
import { textOf } from '../project/contents.ts';
import { baseName, folderOf, isWithin } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { Refusal } from '../project/refusal.ts';
import { type Source, sourcesOf } from '../project/sources.ts';
import { hasMain } from '../project/starts.ts';
import { type Build, resourceFolders } from './build.ts';
import { CLASSES_FOLDER, type Files, type RunSpec } from './protocol.ts';

/** Splits at spaces that are not between quotes. */
export function splitArguments(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The classes that a source was compiled to. */
export function classesFrom({ path, packageName }: Source, classes: readonly ClassFile[]): ClassFile[] {
  const folder = packageName.replaceAll('.', '/');
  return classes.filter(({ name, sourceFile }) => sourceFile === baseName(path) && folderOf(name) === folder);
}

/** Of the classes with a `main`, the one that fits the source best. */
function mainClassOf(source: Source, compiled: Files<Uint8Array>): string {
  const candidates = Object.values(compiled)
    .map((bytes) => parseClass(bytes))
    .filter(hasMain);
  const own = classesFrom(source, candidates);
  const found =
    own.find(({ name }) => `${baseName(name)}.java` === baseName(source.path)) ?? own[0] ?? candidates.at(0);
  if (!found) throw new Refusal('there is nothing to start: no class has a method main');
  return externalName(found.name);
}

function moduleOf({ path }: Source, { modules }: Build): string | undefined {
  const around = modules.filter(({ root }) => isWithin(path, root));
  return around.sort((a, b) => b.root.length - a.root.length).at(0)?.module;
}

function launchOf({ files, settings }: Project, build: Build, compiled: Files<Uint8Array>): Launch {
  const { start, sources } = build;
  const args = splitArguments(settings.args);
  const source = sources.find(({ path }) => path === start);
  if (start.endsWith('.jar')) return { kind: 'jar', what: start, args };
  if (!source) return { kind: 'class', what: externalName(parseClass(files[start] as Uint8Array).name), args };
  const [module, what] = [moduleOf(source, build), mainClassOf(source, compiled)];
  return module ? { kind: 'module', what: `${module}/${what}`, args } : { kind: 'class', what, args };
}

function propertiesOf({ files }: Project, build: Build, launch: Launch): Record<string, string> {
  const { start, sources, modules, jars } = build;
  const paths = Object.keys(files);
  const resources = (of: readonly Source[]): string[] =>
    resourceFolders(of).filter((folder) => paths.some((path) => isWithin(path, folder) && !path.endsWith('.java')));
  if (launch.kind !== 'module') {
    const classPath = [...(launch.kind === 'jar' ? [start] : []), CLASSES_FOLDER, ...resources(sources), '.', ...jars];
    return { 'java.class.path': classPath.join(':') };
  }
  const patches = modules.flatMap(({ module }) => {
    const folders = resources(sources.filter((source) => moduleOf(source, build) === module));
    return folders.length > 0 ? `${module}=${folders.join(':')}` : [];
  });
  return {
    // An automatic module finds there what no module requires.
    'java.class.path': jars.join(':'),
    'jdk.module.path': [CLASSES_FOLDER, ...jars].join(':'),
    'jdk.module.main': launch.what.split('/')[0],
    ...Object.fromEntries(patches.map((patch, i) => [`jdk.module.patch.${i}`, patch])),
  };
}

/** @param ofTests launches those, in the place of a `main` */
export function specOf(project: Project, build: Build, compiled: Files<Uint8Array>, ofTests?: Launch): RunSpec {
  const launch = ofTests ?? launchOf(project, build, compiled);
  const texts = Object.fromEntries(sourcesOf(project).map(({ path }) => [path, textOf(project, path) as string]));
  return {
    files: { ...project.files, ...texts },
    folders: project.folders,
    sources: (build.sources.length > 0 ? build.sources : sourcesOf(project)).map(({ path }) => path),
    classes: { ...build.classes, ...compiled },
    properties: propertiesOf(project, build, launch),
    hasAssertions: ofTests !== undefined,
    launch,
    settings: project.settings,
    seed: Math.floor(Math.random() * 2 ** 31),
  };
}
