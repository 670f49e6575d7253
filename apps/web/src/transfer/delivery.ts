// Reads what the user has given, without what is no part of a program.
import { parseClass } from '@tazza/classfile';
import { contentsOf, LARGEST_FILE, Tally } from '../project/contents.ts';
import { BUILD_FILE } from '../project/layout.ts';
import { baseName, folderOf, foldersAbove, isValidPath, joined } from '../project/paths.ts';
import type { Contents } from '../project/project.ts';
import { orOffline, Refusal } from '../project/refusal.ts';
import { manifestOf } from '../project/starts.ts';
import { DESCRIPTION } from './export.ts';
import { CLUTTER, type Entry, entryOfFile, type Given, listFolder } from './given.ts';

export interface Delivery {
  files: Map<string, Contents>;
  /** Those that are empty. */
  folders: string[];
  /** Whether some of it came out of a zip. */
  readonly wasPacked: boolean;
  /** The names of what was left out on purpose. */
  readonly skipped: Set<string>;
  /** A sentence for each file that cannot be used. */
  readonly problems: string[];
}

const AT_ONCE = 16;
const CODE = /\.(java|jar|class)$/i;

const isDescription = ({ path }: Entry): boolean => baseName(path) === DESCRIPTION;

/** Undefined if it has no code: then it is data, which a program may want to open as a zip. */
async function unpack(zip: File, isAsked: boolean): Promise<Entry[] | undefined> {
  const listed = await (await orOffline(import('./unzip.ts'))).listZip(zip);
  const isOwn = listed.some(isDescription);
  if (!isAsked && !isOwn && !listed.some(({ path }) => CODE.test(path))) return undefined;
  const entries = listed.flatMap((entry) => {
    // PowerShell writes backslashes.
    const path = isOwn ? entry.path : entry.path.replaceAll('\\', '/');
    const names = path.split('/').filter((name) => name && name !== '.');
    return names.length > 0
      ? { ...entry, path: names.join('/'), read: path.endsWith('/') ? undefined : entry.read }
      : [];
  });
  const paths = entries.filter(({ path, read }) => read && !CLUTTER.test(path)).map(({ path }) => path);
  const top = `${paths[0]?.split('/')[0]}/`;
  const folder = paths.every((path) => path.startsWith(top)) ? '' : zip.name.slice(0, -'.zip'.length) || 'zip';
  return entries.map((entry) => ({ ...entry, path: joined(folder, entry.path) }));
}

/** Leaves out what tools keep for themselves, and what a build has made. */
function sift(entries: readonly Entry[], skipped: Set<string>): Entry[] {
  const builds = entries.filter(({ path }) => BUILD_FILE.test(path)).map(({ path }) => folderOf(path));
  const outputs = new Set(builds.flatMap((folder) => [joined(folder, 'target'), joined(folder, 'build')]));
  const sources = new Set(entries.map(({ path }) => baseName(path)).filter((name) => name.endsWith('.java')));
  const reasonAgainst = (path: string): string | undefined => {
    const clutter = CLUTTER.exec(path)?.[0];
    if (clutter) return baseName(clutter).replace(/^\._.*/, '._ files');
    // Where `mvn dependency:copy-dependencies` puts them.
    if (/\/target\/(dependency|lib)\/[^/]+\.jar$/.test(`/${path}`)) return undefined;
    const output = [...foldersAbove(path), path].find((folder) => outputs.has(folder));
    if (output) return baseName(output);
    const isCompiled =
      path.includes('/') && path.endsWith('.class') && sources.has(baseName(path).replace(/[$.].*/, '.java'));
    return isCompiled ? 'compiled classes' : undefined;
  };
  return entries.flatMap((entry) => {
    // macOS takes accents apart, and Windows does not mind the case.
    const path = entry.path.normalize().replace(CODE, (ending) => ending.toLowerCase());
    const reason = reasonAgainst(path);
    return reason ? (skipped.add(reason), []) : { ...entry, path };
  });
}

function check(path: string, bytes: Uint8Array): void {
  try {
    if (path.endsWith('.class')) parseClass(bytes);
    if (path.endsWith('.jar')) manifestOf(bytes);
  } catch (error) {
    const what = path.endsWith('.jar') ? 'a jar' : 'a class file';
    throw new Refusal(`${path} is not ${what} (${(error as Error).message}), so it was not added.`);
  }
}

async function readAll(entries: readonly Entry[], isOwn: boolean, { files, problems }: Delivery): Promise<void> {
  const tally = new Tally();
  for (const { path, size } of entries) if (size <= LARGEST_FILE) tally.add(path, size);
  const readOne = async ({ path, size, read }: Entry): Promise<Contents> => {
    new Tally().add(path, size);
    if (!isValidPath(path)) throw new Refusal(`“${path}” cannot name a file of a project.`);
    const bytes = await (read as () => Promise<Uint8Array>)();
    const contents = contentsOf(path, bytes);
    if (isOwn) return contents;
    check(path, bytes);
    // In the editor, a byte order mark would be one more character to trip over.
    return typeof contents === 'string' && path.endsWith('.java') ? contents.replace(/^\ufeff/, '') : contents;
  };
  for (let at = 0; at < entries.length; at += AT_ONCE) {
    const some = entries.slice(at, at + AT_ONCE);
    for (const [i, outcome] of (await Promise.allSettled(some.map(readOne))).entries()) {
      const { path } = some[i];
      if (outcome.status === 'rejected') {
        const { message } = outcome.reason as Error;
        problems.push(outcome.reason instanceof Refusal ? message : `${path} cannot be read (${message}).`);
      } else if (files.has(path)) problems.push(`Two files are called ${path}, so only the first was added.`);
      else files.set(path, outcome.value);
    }
  }
}

/** @param unpacksData whether a zip is unpacked even if it has no code */
export async function receive(given: readonly Given[], unpacksData = false): Promise<Delivery> {
  let listed: Entry[] = [];
  let wasPacked = false;
  const problems: string[] = [];
  const refused = (error: unknown): Entry[] => {
    if (!(error instanceof Refusal)) throw error;
    return (problems.push(error.message), []);
  };
  for (const item of given) {
    if (!(item instanceof File)) await listFolder(item, listed);
    else {
      const isZip = /\.zip$/i.test(item.name) && !item.webkitRelativePath;
      const unpacked = isZip ? await unpack(item, unpacksData).catch(refused) : undefined;
      wasPacked ||= Boolean(unpacked?.length);
      if (unpacked) listed = listed.concat(unpacked);
      else listed.push(entryOfFile(item));
    }
  }
  const isOwn = listed.some(isDescription);
  const skipped = new Set<string>();
  const entries = isOwn ? listed : sift(listed, skipped);
  const filled = new Set(listed.map(({ path }) => folderOf(path)));
  const folders = entries
    .filter(({ path, read }) => !read && !filled.has(path) && isValidPath(path))
    .map(({ path }) => path);
  const delivery = { files: new Map(), folders, wasPacked, skipped, problems };
  const order = new Intl.Collator('en', { numeric: true });
  const files = entries.filter(({ read }) => read);
  await readAll(isOwn ? files : files.sort((a, b) => order.compare(a.path, b.path)), isOwn, delivery);
  return delivery;
}
