// A folder that stands for a JDK: its `bin` starts Tazza, and the rest is links to the JDK's own folders. It is the value
// of `java.home`, so that a program that starts another JVM starts Tazza, and it works as JAVA_HOME.
import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { checkJdk, expectArgument } from '../arguments.ts';
import type { Jdk } from '../properties.ts';
import { cacheFolder, type Environment, isPrivatePath, makePrivateFolder, newPartialFolder } from './cache-folder.ts';
import { batchFile, shellScript, type TazzaCommand } from './launch-scripts.ts';
import { commandsOf } from './tools.ts';
import { windowsLauncher } from './windows-launcher.ts';

/** The folder of the cache that holds them. */
const HOMES = 'homes';
const LINKED = ['lib', 'conf', 'legal', 'include', 'jmods', 'man'];
const MARK = 'JVM_VARIANT="Tazza"\n';
const IS_WINDOWS = process.platform === 'win32';

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const readText = (path: string): string | undefined => attempt(() => fs.readFileSync(path, 'utf8'));
const linkTarget = (path: string): string | undefined => attempt(() => resolve(fs.readlinkSync(path)));

/** Whether a folder is one that {@link writeJavaHome} wrote. */
export function isJavaHome(folder: string): boolean {
  return readText(join(folder, 'release'))?.endsWith(MARK) ?? false;
}

/** The JDK that a folder stands for, given the text of its `release`. A real one, or a copy, stands for itself. */
export function libraryOf(folder: string, release: string): string {
  const lib = release.endsWith(MARK) ? linkTarget(join(folder, 'lib')) : undefined;
  return lib === undefined ? folder : dirname(lib);
}

/** Whether a folder was a home in the cache, which may be deleted at any time. */
export function isLostJavaHome(folder: string, env: Environment): boolean {
  return !fs.existsSync(join(folder, 'release')) && dirname(resolve(folder)) === join(cacheFolder(env), HOMES);
}

/** The file of a home that runs `java` or a tool. */
export function launcherPath(home: string, name: string): string {
  return join(home, 'bin', IS_WINDOWS ? `${name}.cmd` : name);
}

/** The home and the command that a path such as `/jdk/bin/javac` names, if it has that form. */
export function parseLauncherPath(path: string): { home: string; name: string } | undefined {
  const bin = dirname(resolve(path));
  const fold = (name: string): string => (IS_WINDOWS ? name.toLowerCase().replace(/\.(exe|cmd)$/, '') : name);
  const name = fold(basename(path));
  if (fold(basename(bin)) !== 'bin') return undefined;
  return { home: dirname(bin), name: IS_WINDOWS && name === 'javaw' ? 'java' : name };
}

function releaseOf({ home }: Jdk): string {
  return fs
    .readFileSync(join(home, 'release'), 'utf8')
    .replace(/^JVM_VARIANT=.*\n?/m, '')
    .replace(/\n*$/, `\n${MARK}`);
}

/** Leaves out dangling links, and the files that an earlier copy has already. */
function copy(from: string, to: string): void {
  const [source, made] = [from, to].map((path) => fs.statSync(path, { throwIfNoEntry: false }));
  if (source?.isDirectory()) {
    fs.mkdirSync(to, { recursive: true });
    for (const name of fs.readdirSync(from)) copy(join(from, name), join(to, name));
  } else if (source && (made?.size !== source.size || made.mtimeMs < source.mtimeMs)) fs.copyFileSync(from, to);
}

/** Several processes may do this at once, while others use the link. */
function link(target: string, path: string, mayCopy: boolean): void {
  const make = (): boolean => (attempt(() => fs.symlinkSync(target, path, 'junction')), linkTarget(path) === target);
  if (make()) return;
  // A copy may be in use, so it is brought up to date in place.
  if (linkTarget(path) !== undefined) fs.rmSync(path, { force: true });
  if (make()) return;
  if (!mayCopy) throw new Error(`${path} cannot be made a link`);
  copy(target, path);
}

/** Each file appears whole, and `release`, by which the folder is known, last. */
function fill(home: string, jdk: Jdk, command: TazzaCommand, isForOthers: boolean): void {
  for (const name of LINKED) {
    if (fs.existsSync(join(jdk.home, name))) link(join(jdk.home, name), join(home, name), isForOthers);
    else if (linkTarget(join(home, name))) fs.rmSync(join(home, name), { force: true });
  }
  fs.mkdirSync(join(home, 'bin'), { recursive: true, mode: 0o755 });
  const scratch = newPartialFolder(home);
  const write = (path: string, contents: string | Buffer, mode: number): void => {
    if (attempt(() => fs.readFileSync(path))?.equals(Buffer.from(contents))) return;
    fs.writeFileSync(join(scratch, 'file'), contents, { mode });
    fs.renameSync(join(scratch, 'file'), path);
  };
  try {
    const release = releaseOf(jdk);
    for (const name of commandsOf(jdk.feature, release)) {
      const path = join(home, 'bin', name);
      // On Windows this one is for Git's and Cygwin's shells.
      write(path, shellScript(command, path), 0o755);
      if (!IS_WINDOWS) continue;
      write(launcherPath(home, name), batchFile(command), 0o755);
      // Tazza needs none to start a child, and virus scanners mistrust a process that writes programs unasked.
      if (!isForOthers) continue;
      // Without a `javaw.exe`, Eclipse would take the shell script for the program.
      for (const program of name === 'java' ? [`${path}.exe`, `${path}w.exe`] : [`${path}.exe`]) {
        write(program, windowsLauncher(command, program), 0o755);
      }
    }
    write(join(home, 'release'), release, 0o644);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

function checkCommand(command: TazzaCommand): void {
  const holds = Array.isArray(command?.words) && command.words.every((word) => typeof word === 'string');
  expectArgument(holds && command.words.length > 0, 'a command, such as { words: [node, script] }', command);
}

/**
 * Makes a folder a Java home for `jdk` whose commands run `command`, and returns its real path.
 * @throws if the folder cannot be written, or holds anything but an earlier such home
 */
export function writeJavaHome(folder: string, jdk: Jdk, command: TazzaCommand): string {
  expectArgument(typeof folder === 'string' && folder !== '', 'the path of a folder', folder);
  checkJdk(jdk);
  checkCommand(command);
  fs.mkdirSync(folder, { recursive: true });
  const home = fs.realpathSync.native(folder);
  if (fs.readdirSync(home).length > 0 && !isJavaHome(home)) throw new Error('it is not empty');
  if (home === jdk.home) throw new Error('it holds the class library that is in use');
  fill(home, jdk, command, true);
  return home;
}

/** FNV-1a. Loading `node:crypto` would slow every start. */
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

/**
 * The Java home in the cache for `jdk` and `command`, made if need be. Its path depends on nothing else. Undefined if no
 * private folder can be written.
 * @param isForOthers whether it is to be JAVA_HOME. It then has `java.exe` on Windows, and copies where links cannot be made
 */
export function cachedJavaHome(
  jdk: Jdk,
  command: TazzaCommand,
  env: Environment,
  isForOthers = false,
): string | undefined {
  checkJdk(jdk);
  checkCommand(command);
  const name = `${jdk.feature}-${hashOf([jdk.home, ...command.words].join('\0'))}`;
  const within = (variables: Environment): string | undefined => {
    const folder = join(cacheFolder(variables), HOMES, name);
    if (!makePrivateFolder(folder)) return undefined;
    // Build tools compare `java.home` with real paths.
    const home = fs.realpathSync.native(folder);
    const java = join(home, 'bin/java');
    const isWhole =
      !isForOthers &&
      readText(join(home, 'release')) === releaseOf(jdk) &&
      readText(java) === shellScript(command, java) &&
      fs.existsSync(join(home, 'lib'));
    if (!isWhole) fill(home, jdk, command, isForOthers);
    return isWhole || isPrivatePath(java) ? home : undefined;
  };
  return attempt(() => within(env)) ?? attempt(() => within({ TMPDIR: env.TMPDIR }));
}
