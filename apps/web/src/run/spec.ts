import { externalName, parseClass } from '@tazza/classfile';
import type { Launch } from '@tazza/vm';
import { hasMain, Refusal } from '../project/files.ts';
import type { Project } from '../project/project.ts';
import { CLASSES_FOLDER, type Files, type RunSpec } from './protocol.ts';

/** Splits at spaces that are not between quotes. */
export function splitArguments(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** Of the classes with a `main`, the one that fits the source best. */
function mainClassOf(source: string, compiled: Files<Uint8Array>): string {
  const classes = Object.values(compiled).map((bytes) => parseClass(bytes));
  const candidates = classes.filter(hasMain);
  const fileName = source.slice(source.lastIndexOf('/') + 1);
  const found =
    candidates.find(({ name }) => `${name}.java` === source) ??
    candidates.find(({ name }) => `/${name}.java`.endsWith(`/${fileName}`)) ??
    candidates.find(({ sourceFile }) => sourceFile === fileName) ??
    candidates.at(0);
  if (!found) throw new Refusal('there is nothing to start: no class has a method main');
  return found.name;
}

export function specOf({ files, settings }: Project, main: string, compiled: Files<Uint8Array>): RunSpec {
  const args = splitArguments(settings.args);
  const isJar = main.endsWith('.jar');
  const className = (): string => (main.endsWith('.java') ? mainClassOf(main, compiled) : main.replace(/\.class$/, ''));
  const launch: Launch = isJar
    ? { kind: 'jar', what: main, args }
    : { kind: 'class', what: externalName(className()), args };
  const own = Object.entries(files).filter(
    (entry): entry is [string, Uint8Array] => entry[0].endsWith('.class') && typeof entry[1] !== 'string',
  );
  const jars = Object.keys(files).filter((path) => path.endsWith('.jar') && path !== main);
  return {
    files,
    classes: { ...Object.fromEntries(own), ...compiled },
    classPath: [...(isJar ? [main] : []), CLASSES_FOLDER, '.', ...jars],
    launch,
    settings,
    seed: Math.floor(Math.random() * 2 ** 31),
  };
}
