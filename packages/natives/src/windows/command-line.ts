// A program on Windows gets one line of text, which it splits by itself. For a batch file, cmd.exe reads that line first.
import { childOf, fullPath, isSameName, nameOf } from './paths.ts';

type Environment = Readonly<Record<string, string>>;

export interface Word {
  readonly text: string;
  readonly isQuoted: boolean;
}

/** What `PATHEXT` may add to a name. Its other extensions are for the shell to open. */
const RUNNABLE = ['.com', '.exe', '.bat', '.cmd'];

export function variable(environment: Environment, name: string): string | undefined {
  return Object.entries(environment).find(([other]) => isSameName(other, name))?.[1];
}

export function systemFolder(environment: Environment): string {
  return `${variable(environment, 'SystemRoot') ?? 'C:\\Windows'}\\System32`;
}

export function isBatchFile(path: string): boolean {
  return /\.(bat|cmd)$/i.test(path);
}

/** The program, and the arguments as Microsoft's C library splits them. */
export function splitCommandLine(line: string): { program: string; words: Word[] } {
  const [start, quoted, plain] = /^[ \t]*(?:"([^"]*)"?|([^ \t]*))/.exec(line) as RegExpExecArray;
  const words: Word[] = [];
  let word: { text: string; isQuoted: boolean } | undefined;
  let isInside = false;
  const pieces = /(\\*)"|[^]/gy;
  pieces.lastIndex = start.length;
  for (let match; (match = pieces.exec(line));) {
    const [piece, backslashes] = match;
    if (!isInside && (piece === ' ' || piece === '\t')) {
      word = undefined;
      continue;
    }
    if (!word) words.push((word = { text: '', isQuoted: false }));
    word.text += backslashes === undefined ? piece : backslashes.slice(Math.ceil(backslashes.length / 2));
    if (backslashes === undefined) continue;
    if (backslashes.length % 2 === 1) word.text += '"';
    else if (isInside && line[pieces.lastIndex] === '"') word.text += line[pieces.lastIndex++];
    else [isInside, word.isQuoted] = [!isInside, true];
  }
  return { program: quoted ?? plain, words };
}

/** Inside quotes only a percent sign means anything to cmd.exe. An empty part of `%cd%` keeps it from naming a variable. */
function quoteForBatch({ text, isQuoted }: Word): string {
  if (!isQuoted && /^[\p{L}\p{N}#$*+,\-./:;=?@\\_~]+$/u.test(text)) return text;
  const escaped = text.replace(/(\\*)("|$)/g, '$1$1$2$2').replaceAll('%', '%%cd:~,%');
  return `"${escaped}"`;
}

/**
 * The line with which cmd.exe runs a batch file, such that no argument is read as a command. Undefined if an argument
 * has a line break, which would end the command.
 */
export function batchCommandLine(path: string, words: readonly Word[]): string | undefined {
  if (words.some(({ text }) => /[\r\n]/.test(text))) return undefined;
  return `cmd.exe /e:ON /v:OFF /d /c "${[{ text: path, isQuoted: true }, ...words].map(quoteForBatch).join(' ')}"`;
}

/**
 * Where a program may be, in order. `CreateProcess` looks beside `java`, in the working directory, in the system's
 * folders and on `PATH`, for an `.exe`. The other extensions of `PATHEXT` come after all that, and never from the
 * working directory. Beside `java` are only scripts, which stand for the JDK's programs.
 */
export function* candidates(
  program: string,
  bin: string,
  directory: string,
  environment: Environment,
): Generator<string> {
  const listed = (name: string): string[] | undefined =>
    variable(environment, name)?.replaceAll('"', '').split(';').filter(Boolean);
  const isBare = !/[\\/:]/.test(program);
  const at = (folder: string): string => fullPath(isBare ? childOf(folder, program) : program, directory);
  if (isBare) yield `${at(bin).replace(/\.exe$/i, '')}.cmd`;

  const system = systemFolder(environment);
  const folders = isBare ? [system, `${system}\\..`, ...(listed('PATH') ?? [])] : [directory];
  const looksHere = isBare && variable(environment, 'NoDefaultCurrentDirectoryInExePath') === undefined;
  for (const path of (looksHere ? [directory, ...folders] : folders).map(at)) {
    if (nameOf(path).includes('.')) yield path;
    yield `${path}.exe`;
  }
  const extensions = (listed('PATHEXT') ?? RUNNABLE).map((name) => name.toLowerCase());
  for (const folder of folders) {
    for (const extension of extensions) if (RUNNABLE.includes(extension)) yield at(folder) + extension;
  }
}
