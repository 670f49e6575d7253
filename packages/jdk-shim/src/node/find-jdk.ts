import { existsSync, readFileSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';

/** Feature releases whose class library Tazza runs, the preferred one first. */
export const SUPPORTED_JDKS: readonly number[] = [25, 21, 17];

export interface JdkLocation {
  /** The value of `java.home`: absolute, with links resolved. */
  home: string;
  /** 25 for 25.0.2. */
  feature: number;
  /** The version number, such as 25.0.2. */
  version: string;
  /** The value of `java.runtime.version`. */
  runtimeVersion: string;
}

export type Environment = Record<string, string | undefined>;

/** No usable JDK. The message says why, and what to do. */
export class JdkError extends Error {
  override readonly name = 'JdkError';
}

const ADVICE =
  'Tazza runs the class library of a Linux JDK 25, 21 or 17, on any system. Unpack one (a Linux archive from ' +
  'https://adoptium.net will do) and name its folder with --jdk or JAVA_HOME.';

/** Where Tazza keeps what it can make again. */
export function cacheFolder(env: Environment): string {
  if (env.TAZZA_CACHE_DIR) return resolve(env.TAZZA_CACHE_DIR);
  return resolve(env.XDG_CACHE_HOME || join(homeFolder(env), '.cache'), 'tazza');
}

/** The JDK that is named, by `explicit` or else JAVA_HOME, or else the best one installed. */
export function findJdk({ explicit, env }: { explicit?: string; env: Environment }): JdkLocation {
  const named = explicit ?? (env.JAVA_HOME || undefined);
  if (named !== undefined) {
    const jdk = examine(named);
    if (typeof jdk !== 'string') return jdk;
    throw new JdkError(`${explicit === undefined ? 'JAVA_HOME' : '--jdk'} names ${named}, which ${jdk}.\n${ADVICE}`);
  }
  const found: JdkLocation[] = [];
  for (const jdk of search(env)) {
    if (jdk.feature === SUPPORTED_JDKS[0]) return jdk;
    found.push(jdk);
  }
  if (found.length === 0) throw new JdkError(`No supported JDK was found.\n${ADVICE}`);
  return found.sort(newestFirst)[0];
}

/** Every supported JDK on PATH or in the usual folders, the newest release first. */
export function installedJdks(env: Environment): JdkLocation[] {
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
  for (const folder of (env.PATH ?? '').split(delimiter)) {
    const java = join(folder, 'java');
    if (existsSync(java)) yield dirname(dirname(realpathSync.native(java)));
  }
  const home = homeFolder(env);
  const parents = [
    join(cacheFolder(env), 'jdks'),
    '/usr/lib/jvm',
    '/usr/lib64/jvm',
    '/usr/java',
    '/opt/java',
    '/opt',
    join(home, '.sdkman/candidates/java'),
    join(home, '.jdks'),
  ];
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

function homeFolder(env: Environment): string {
  return env.HOME || env.USERPROFILE || env.TMPDIR || '/tmp';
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

  const version = field(release, 'JAVA_VERSION');
  if (version === undefined) return 'is not a JDK: its file "release" gives no version';
  const feature = parseInt(version.replace(/^1\./, ''));
  if (!SUPPORTED_JDKS.includes(feature)) return `is JDK ${version}, a release that is not supported`;
  const system = field(release, 'OS_NAME') ?? 'Linux';
  if (system !== 'Linux') return `is a JDK for ${system}`;
  if (!existsSync(join(home, 'lib/modules'))) return 'has no class library (lib/modules)';
  const runtimeVersion = field(release, 'JAVA_RUNTIME_VERSION') ?? version;
  return { home: realpathSync.native(home), feature, version, runtimeVersion };
}

function field(release: string, name: string): string | undefined {
  return new RegExp(`^${name}="(.*)"`, 'm').exec(release)?.[1];
}
