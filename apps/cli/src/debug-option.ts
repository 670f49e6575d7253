import type { VmOptions } from '@tazza/vm';
import { JDWP_HELP, JdwpStartError, parseJdwpOptions } from '@tazza/vm/node';
import { UsageError } from './usage-error.ts';

/** What follows `-agentlib:jdwp=` or `-Xrunjdwp:`. */
export function applyDebugOption(options: VmOptions, text: string): void {
  if (text === 'help') throw new UsageError(JDWP_HELP, 'stdout', 0);
  if (options.debugAgent)
    throw new UsageError(
      'ERROR: Cannot load this JVM TI agent twice, check your java command line for duplicate jdwp options.',
    );
  try {
    options.debugAgent = parseJdwpOptions(text);
  } catch (error) {
    throw error instanceof JdwpStartError ? new UsageError(error.message) : error;
  }
}
