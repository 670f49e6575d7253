// What can be told of a Java source without compiling it.
import { textOf } from './contents.ts';
import { folderOf } from './paths.ts';
import type { Project } from './project.ts';

export interface Source {
  readonly path: string;
  readonly text: string;
  /** With dots. */
  readonly packageName: string;
  /** The folder at which its package begins, or else the one that it is in. */
  readonly root: string;
  /** The simple names of its top-level types. */
  readonly types: readonly string[];
  /** If it is a `module-info.java`. */
  readonly module: string | undefined;
  readonly hasMain: boolean;
  /** The JUnit that it names. 4 stands for 3 too, and 5 for what came after. */
  readonly junit: 4 | 5 | undefined;
  readonly hasTests: boolean;
}

/** Comments, text blocks, strings and characters. One that is not closed runs as far as it can. */
const NOT_CODE = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"""[^]*?(?:(?<!\\)"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/g;
const TYPE_OR_BRACE = /[{}]|\b(?:class|interface|enum|record)\s+([\p{L}\p{N}_$]+)/gu;
const TEST =
  /@(?:[\w.]+\.)?(?:(?:Parameterized|Repeated)?Test|TestFactory|TestTemplate|RunWith)\b|\bextends\s+TestCase\b/;

function topLevelTypes(code: string): string[] {
  const types = [];
  let depth = 0;
  for (const [token, name] of code.matchAll(TYPE_OR_BRACE)) {
    if (!name) depth += token === '{' ? 1 : -1;
    else if (depth === 0) types.push(name);
  }
  return types;
}

export function scan(path: string, marked: string): Source {
  // javac takes a byte order mark for an illegal character.
  const text = marked.replace(/^\ufeff/, '');
  const code = text.replace(NOT_CODE, ' ');
  const nameAfter = (keyword: RegExp): string | undefined => keyword.exec(code)?.[1].replace(/\s/g, '');
  const packageName = nameAfter(/\bpackage\s([\p{L}\p{N}_$.\s]+);/u) ?? '';
  const [folder, tail] = [`/${folderOf(path)}`, `/${packageName.replaceAll('.', '/')}`];
  const junit = /\borg\.junit\.(jupiter|platform)\./.test(code)
    ? 5
    : /\b(org\.junit|junit\.framework)\./.test(code)
      ? 4
      : undefined;
  return {
    path,
    text,
    packageName,
    root: folder.slice(1, packageName && folder.endsWith(tail) ? -tail.length : undefined),
    types: topLevelTypes(code),
    module: /(^|\/)module-info\.java$/.test(path) ? (nameAfter(/\bmodule\s([\p{L}\p{N}_$.\s]+)\{/u) ?? '') : undefined,
    hasMain: /\bvoid\s+main\s*\(/.test(code),
    junit,
    hasTests: junit !== undefined && TEST.test(code),
  };
}

/** Of the project that was last asked about, since most of its files are those of the next. */
let last: { project?: Project; scanned: Map<string, [text: string, source: Source]>; sources: Source[] } = {
  scanned: new Map(),
  sources: [],
};

export function sourcesOf(project: Project): readonly Source[] {
  if (project === last.project) return last.sources;
  const scanned: typeof last.scanned = new Map();
  for (const path of Object.keys(project.files).filter((name) => name.endsWith('.java'))) {
    const [text, known] = [textOf(project, path) as string, last.scanned.get(path)];
    scanned.set(path, known?.[0] === text ? known : [text, scan(path, text)]);
  }
  last = { project, scanned, sources: Array.from(scanned.values(), ([, source]) => source) };
  return last.sources;
}
