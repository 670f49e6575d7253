// Tazza in a process of its own, for tests of signals, real descriptors, native code and crashes.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { testJdk } from './jdks.ts';
import { type Outcome, run, type RunOptions } from './processes.ts';
import { buildId, once, root, sharedFolder } from './workspace.ts';

const CHILD = fileURLToPath(new URL('child.ts', import.meta.url));

/** With these, Node runs a script that imports the packages' sources. */
export const SOURCE_OPTIONS: readonly string[] = [
  '--conditions=@tazza/source',
  '--import',
  pathToFileURL(join(root, 'tools/typescript-hooks.js')).href,
];

/** A bundle starts several times as fast, but coverage is counted in the sources. */
async function script(): Promise<readonly string[]> {
  if (process.env.NODE_V8_COVERAGE) return [...SOURCE_OPTIONS, CHILD];
  const folder = await once(`child-${buildId()}`, (partial) =>
    build({
      entryPoints: [CHILD],
      outfile: join(partial, 'child.cjs'),
      bundle: true,
      platform: 'node',
      target: 'node20',
      conditions: ['@tazza/source'],
      minifySyntax: true,
      external: ['koffi'],
      define: { 'import.meta.url': '__filename' },
    }),
  );
  return [join(folder, 'child.cjs')];
}

/** The words of a command that takes the arguments of `java`. */
export async function tazzaCommand(jdk = testJdk()): Promise<string[]> {
  return [process.execPath, ...(await script()), sharedFolder, buildId(), '--jdk', jdk.home];
}

/** Runs that command. */
export async function tazzaProcess(args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const [node, ...words] = await tazzaCommand(options.jdk);
  return run(node, [...words, ...args], options);
}
