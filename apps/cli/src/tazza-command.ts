import type { TazzaCommand } from '@tazza/jdk-shim/node';

/** How to run `script`, the built command, on the engine that runs this process. */
export function tazzaCommand(script: string): TazzaCommand {
  const { execPath, versions } = process;
  if (versions.deno) return { words: [execPath, 'run', '--allow-all', script] };
  if (versions.bun) return { words: [execPath, script] };
  // Without the dashes, Node takes a program's `--env-file` for its own.
  return { words: [execPath, '--', script], variables: versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {} };
}
