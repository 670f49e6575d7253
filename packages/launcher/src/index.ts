export { type Command, parseCommandLine } from './command-line.ts';
export { parseSize } from './flags/parse-flag.ts';
export { type Stream, UsageError } from './usage-error.ts';
