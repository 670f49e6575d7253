import { existsSync, readFileSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { checkEnvironment, expectArgument } from '../arguments.ts';
import { BUNDLED_PACKAGE, findBundledHome, WINDOWS_CLASSES } from './bundled-jdk.ts';
import { cacheFolder, type Environment, isPrivatePath } from './cache-folder.ts';
import { isLostJavaHome, libraryOf } from './java-home.ts';

/** Feature releases whose class library Tazza runs, the preferred one first. */
export const SUPPORTED_JDKS: readonly number[] = [25, 21, 17];

/** A JDK on this machine. */
export interface JdkLocation {
  /** The folder of its class library: absolute, with links resolved. */
  home: string;
  /** The value of `java.home`, where that is a folder whose commands start Tazza. */
  javaHome?: string;
  /** 25 for 25.0.2. */
  feature: number;
  /** The version number, such as 25.0.2. */
  version: string;
  /** The value of `java.runtime.version`. */
  runtimeVersion: string;
}

/** No usable JDK. The message says why, and what to do. */
export class JdkError extends Error {
  override readonly name = 'JdkError';
}

const ADVICE =
  process.platform === 'win32'
    ? `On Windows, Tazza needs the npm package ${BUNDLED_PACKAGE} beside it.`
    : 'Tazza runs the class library of a Linux JDK 25, 21 or 17, on Linux and macOS. Unpack one (a Linux archive from ' +
      'https://adoptium.net will do) and name its folder with --jdk or JAVA_HOME. Or install the npm package ' +
      `${BUNDLED_PACKAGE} beside Tazza.`;

/** Where to look for a JDK. */
export interface JdkSearch {
  /** A JDK's folder, or `bundled`. */
  explicit?: string;
  /** Such as `process.env`. */
  env: Environment;
  /** The URL of a module that can import the bundled JDK's package. */
  from?: string;
}

/**
 * The JDK that is named, by `explicit` or else JAVA_HOME, or else the best one installed, or else the bundled one.
 * @throws JdkError if there is none, or the one that is named will not do
 */
export function findJdk(where: JdkSearch): JdkLocation {
  expectArgument(where?.env !== undefined, 'an object such as { env: process.env }', where);
  const { explicit, env, from } = where;
  checkEnvironment(env);
  expectArgument(explicit === undefined || typeof explicit === 'string', "explicit to be a JDK's folder", explicit);
  expectArgument(from === undefined || typeof from === 'string', 'from to be a URL, such as import.meta.url', from);
  if (explicit === 'bundled') return bundledJdk(from, `The package ${BUNDLED_PACKAGE} is not installed.`);
  const named = explicit ?? (env.JAVA_HOME && !isLostJavaHome(env.JAVA_HOME, env) ? env.JAVA_HOME : undefined);
  if (named !== undefined) {
    const jdk = examine(named);
    if (typeof jdk !== 'string') return jdk;
    const problem = `${explicit === undefined ? 'JAVA_HOME' : '--jdk'} names ${named}, which ${jdk}.`;
    // On macOS and Windows, JAVA_HOME is there for other programs.
    const isForOthers = process.platform !== 'linux' || jdk.startsWith('is a JDK for');
    if (explicit === undefined && isForOthers) {
      // A checkout there has its library in the cache.
      const [own] = process.platform === 'linux' ? [] : search(env);
      return own ?? bundledJdk(from, problem);
    }
    throw new JdkError(`${problem}\n${ADVICE}`);
  }
  const found: JdkLocation[] = [];
  for (const jdk of search(env)) {
    if (jdk.feature === SUPPORTED_JDKS[0]) return jdk;
    found.push(jdk);
  }
  if (found.length === 0) return bundledJdk(from, 'No supported JDK was found.');
  return found.sort(newestFirst)[0];
}

function bundledJdk(from: string | undefined, problemIfAbsent: string): JdkLocation {
  const home = from && findBundledHome(from);
  if (!home) throw new JdkError(`${problemIfAbsent}\n${ADVICE}`);
  const jdk = examine(home);
  if (typeof jdk === 'string') throw new JdkError(`${home} ${jdk}. Install ${BUNDLED_PACKAGE} again.`);
  return jdk;
}

/** Every supported JDK on PATH or in the usual folders, the newest release first. */
export function installedJdks(env: Environment): JdkLocation[] {
  checkEnvironment(env);
  return [...new Map([...search(env)].map((jdk) => [jdk.home, jdk])).values()].sort(newestFirst);
}

function newestFirst(a: JdkLocation, b: JdkLocation): number {
  return b.feature - a.feature;
}

function* search(env: Environment): Generator<JdkLocation> {
  for (const folder of candidates(env)) {
    const jdk = examine(folder);
    if (typeof jdk !== 'string') yield jdk;
  }
}

function* candidates(env: Environment): Generator<string> {
  for (const folder of env.PATH?.split(delimiter) ?? []) {
    const java = join(folder, 'java');
    if (existsSync(java)) yield dirname(dirname(realpathSync.native(java)));
  }
  const own = join(cacheFolder(env), 'jdks');
  yield* list(own)
    .map((name) => join(own, name))
    .filter(isPrivatePath);
  const home = env.HOME || env.USERPROFILE;
  const parents = ['/usr/lib/jvm', '/usr/lib64/jvm', '/usr/java', '/opt/java', '/opt'];
  // A container's home is often the temporary folder, where anyone can make these.
  if (home) parents.push(...[join(home, '.sdkman/candidates/java'), join(home, '.jdks')].filter(isPrivatePath));
  for (const parent of parents) {
    for (const name of list(parent)) yield join(parent, name);
  }
}

function list(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** The JDK in a folder, or why it will not do. */
function examine(folder: string): JdkLocation | string {
  // A conda environment keeps its JDK one level down.
  const home = [folder, join(folder, 'lib/jvm')].find((path) => existsSync(join(path, 'release')));
  if (home === undefined) return existsSync(folder) ? 'is not a JDK: it has no file "release"' : 'does not exist';
  let release: string;
  try {
    release = readFileSync(join(home, 'release'), 'utf8');
  } catch (error) {
    return `cannot be read (${(error as Error).message})`;
  }
  const library = libraryOf(home, release);
  if (library !== home) {
    const jdk = examine(library);
    return typeof jdk === 'string' ? `was made for ${library}, which ${jdk}` : jdk;
  }

  const system = field(release, 'OS_NAME') ?? systemByLibraries(home);
  if (system !== 'Linux') return `is a JDK for ${system}`;
  const version = field(release, 'JAVA_VERSION');
  if (version === undefined) return 'is not a JDK: its file "release" gives no version';
  const feature = parseInt(version.replace(/^1\./, ''));
  if (!SUPPORTED_JDKS.includes(feature)) return `is JDK ${version}, a release that is not supported`;
  if (!existsSync(join(home, 'lib/modules'))) return 'has no class library (lib/modules)';
  if (process.platform === 'win32' && !existsSync(join(home, WINDOWS_CLASSES))) return 'is a JDK for Linux alone';
  const runtimeVersion = field(release, 'JAVA_RUNTIME_VERSION') ?? version;
  return { home: realpathSync.native(home), feature, version, runtimeVersion };
}

/** What jlink makes does not name its system. */
function systemByLibraries(home: string): string {
  if (existsSync(join(home, 'lib/libjava.dylib'))) return 'Darwin';
  return existsSync(join(home, 'bin/java.dll')) ? 'Windows' : 'Linux';
}

function field(release: string, name: string): string | undefined {
  return new RegExp(`^${name}="(.*)"`, 'm').exec(release)?.[1];
}
