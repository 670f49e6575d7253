// The oracle.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const JUDGE = new URL('Judge.java', import.meta.url);
const FLAGS = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-CreateCoredumpOnCrash'];

/**
 * @typedef {{ loaded: string[], error?: undefined } | { error: string, message: string }} Verdict
 *   The classes that linking asked the loader for, or the simple name of the error and its message.
 */

/**
 * @param {string} home a JDK
 * @param {Map<string, Uint8Array>} classPath what the judged classes can load beside the JDK
 * @param {string} folder for temporary files
 * @param {string} [compiled] a folder in which {@link JUDGE} is compiled already
 * @returns {(classes: Uint8Array[]) => Verdict[]}
 */
export function hotSpotJudge(home, classPath, folder, compiled) {
  if (!compiled) execFileSync(join(home, 'bin/javac'), ['-d', folder, fileURLToPath(JUDGE)]);
  const files = [join(folder, 'class-path'), join(folder, 'classes')];
  writeItems(
    files[0],
    [...classPath].flatMap(([name, bytes]) => [Buffer.from(name), bytes]),
  );
  return (classes) => {
    const verdicts = [];
    while (verdicts.length < classes.length) {
      writeItems(files[1], classes.slice(verdicts.length));
      const options = { cwd: folder, encoding: 'utf8', maxBuffer: Infinity, timeout: 600_000 };
      const run = spawnSync(join(home, 'bin/java'), [...FLAGS, '-cp', compiled ?? folder, 'Judge', ...files], options);
      if (run.error) throw run.error;
      for (const line of run.stdout.split('\n')) if (line.startsWith('{')) verdicts.push(JSON.parse(line));
      if (run.stdout.includes('# A fatal error')) verdicts.push({ error: 'crash', message: run.stdout.slice(-1000) });
      else if (run.status !== 0) throw new Error(`HotSpot could not judge the classes: ${run.stderr}`);
    }
    return verdicts;
  };
}

/** Judges classes that need only the JDK. */
export function judgeOnHotSpot(home, classes, compiled) {
  return inTemporaryFolder((folder) => hotSpotJudge(home, new Map(), folder, compiled)(classes));
}

export function inTemporaryFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'tazza-fuzz-'));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function writeItems(path, items) {
  const chunks = items.flatMap((item) => {
    const length = Buffer.alloc(4);
    length.writeInt32BE(item.length);
    return [length, item];
  });
  writeFileSync(path, Buffer.concat(chunks));
}
