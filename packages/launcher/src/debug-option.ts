import { JDWP_HELP, JdwpStartError, parseJdwpOptions } from '@tazza/jdwp';
import type { VmOptions } from '@tazza/vm';
import { UsageError } from './usage-error.ts';

/** The text that the options ask for in place of a run, if they do. */
export function debugHelp(vmArguments: readonly string[]): string | undefined {
  return vmArguments.some((option) => /^-(agentlib:jdwp=|Xrunjdwp:)help$/.test(option)) ? JDWP_HELP : undefined;
}

/** What follows `-agentlib:jdwp=` or `-Xrunjdwp:`. */
export function applyDebugOption(options: VmOptions, text: string): void {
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
