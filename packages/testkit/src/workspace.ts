// The checkout that is under test, and where the tests of all its packages keep what they can share.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const sharedFolder = join(root, 'node_modules/.cache/testkit');

export function digest(parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length} `).update(part);
  return hash.digest('hex').slice(0, 16);
}

let sourcesDigest: string | undefined;

/** Changes with any source of any package, so that no snapshot outlives the code that made it. */
export function buildId(): string {
  return (sourcesDigest ??= digest(
    readdirSync(join(root, 'packages'))
      .map((name) => join(root, 'packages', name, 'src'))
      .filter(existsSync)
      .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
      .filter((path) => statSync(path).isFile())
      .sort()
      .map((path) => readFileSync(path)),
  ));
}

const pending = new Map<string, Promise<string>>();

/** The shared folder of that name, which `fill` writes unless this or another process has done so. */
export function once(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const made = pending.get(name) ?? make(join(sharedFolder, name), fill);
  pending.set(name, made);
  return made;
}

async function make(folder: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  if (existsSync(folder)) return folder;
  mkdirSync(sharedFolder, { recursive: true });
  const partial = mkdtempSync(`${folder}-partial-`);
  try {
    await fill(partial);
    renameSync(partial, folder);
  } catch (error) {
    rmSync(partial, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/** A new empty folder, which goes when the tests end. Its path has a space and an accent, as users' paths do. */
export function newFolder(): string {
  return mkdtempSync(join(process.env.TAZZA_TEST_FOLDER ?? tmpdir(), 'a tést '));
}
