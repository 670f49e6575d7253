// The JDK's own tools: javac for fixtures, and HotSpot as the oracle.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { JdkLocation } from '@tazza/jdk-shim/node';
import { testJdk } from './jdks.ts';
import { type Outcome, run, type RunOptions } from './processes.ts';
import { digest, newFolder, once } from './workspace.ts';

/** Files, or the text of each by its name. */
export type Sources = readonly (string | URL)[] | Readonly<Record<string, string>>;

/** javac is brief, and C2 would take a core for nothing. */
const QUICK_START = ['-J-XX:TieredStopAtLevel=1', '-J-XX:+UseSerialGC'];

function writeOut(texts: Readonly<Record<string, string>>): string[] {
  const folder = newFolder();
  return Object.entries(texts).map(([name, text]) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  });
}

/** The folder of the classes. Tests share it, and later runs too, so copy it before changing it. */
export function compile(
  sources: Sources,
  { jdk = testJdk(), options = [] }: { jdk?: JdkLocation; options?: readonly string[] } = {},
): Promise<string> {
  const paths = Array.isArray(sources)
    ? sources.map((source: string | URL) => (source instanceof URL ? fileURLToPath(source) : source))
    : writeOut(sources as Record<string, string>);
  const contents = paths.flatMap((path) => [basename(path), readFileSync(path)]);
  return once(`classes-${digest([jdk.home, jdk.runtimeVersion, ...options, ...contents])}`, async (folder) => {
    const args = [...QUICK_START, '-g', '-nowarn', '-encoding', 'UTF-8', ...options, '-d', folder, ...paths];
    const { status, stdout, stderr } = await run(join(jdk.home, 'bin/javac'), args);
    if (status !== 0) throw new Error(`javac failed:\n${stdout}${stderr}`);
  });
}

/** Runs `java` with these arguments. */
export function hotspot(args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const java = join((options.jdk ?? testJdk()).home, 'bin/java');
  return run(java, ['-XX:+UseSerialGC', '-XX:-OmitStackTraceInFastThrow', ...args], options);
}
