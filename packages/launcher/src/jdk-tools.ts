// `tazza javac ...`: what the JDK's launcher does for a tool.
import { isAbsolute } from 'node:path';
import { type Environment, JDK_TOOLS, parseLauncherPath } from '@tazza/jdk-shim/node';
import { expandWildcards } from '@tazza/vm/node';
import { parseLauncherArguments, type Invocation } from './launcher.ts';
import { UsageError } from './usage-error.ts';
import { readArgumentFile } from './words.ts';

const TOOL_OPTION = '--tool=';

export function isTool(name: string): boolean {
  return Object.hasOwn(JDK_TOOLS, name);
}

/** What `--tool=` names, if that is the first argument: `java` or a tool, alone or by its path in a JDK's `bin`. */
export function startedAs([first]: string[]): { name: string; home?: string } | undefined {
  if (!first?.startsWith(TOOL_OPTION)) return undefined;
  const value = first.slice(TOOL_OPTION.length);
  const tool = (isAbsolute(value) ? parseLauncherPath(value) : undefined) ?? { name: value };
  if (tool.name === 'java' || isTool(tool.name)) return tool;
  throw new UsageError(`Error: there is no tool '${value}'. Tazza has java, ${Object.keys(JDK_TOOLS).join(', ')}.`);
}

/** As with the JDK's launchers, `-JOPTION` is for the VM. So are the options in `outer`, which stood before the tool's name. */
export function toolInvocation(name: string, argv: string[], env: Environment, outer?: Invocation): Invocation {
  const { entry, expandsWildcards, expandsFiles, hasPlugIns } = JDK_TOOLS[name];
  const words = expandsFiles ? argv.flatMap(expandFile) : argv;
  if (words.includes('-J')) throw new UsageError('Error: The -J option should not be followed by a space.');
  const forVm = words.filter((argument) => argument.startsWith('-J')).map((argument) => argument.slice(2));
  const inner = parseLauncherArguments([...forVm, '-m', entry], {}, () => {});
  let args = words.filter((argument) => !argument.startsWith('-J'));
  if (expandsWildcards) args = args.map((argument, i) => expandClassPathArgument(argument, args[i - 1]));

  const vmArguments = outer?.vmArguments.filter((argument) => !argument.startsWith('-Djava.class.path=')) ?? [];
  if (env.CLASSPATH !== undefined) vmArguments.push(`-Denv.class.path=${expandWildcards(env.CLASSPATH)}`);
  if (hasPlugIns) vmArguments.push('--add-modules=ALL-DEFAULT');
  vmArguments.push(...inner.vmArguments);
  // `-J-version`, say, ends the command line before the tool.
  const { action } = inner;
  const runsTool = 'args' in action && action.what === entry;
  return { jdk: inner.jdk ?? outer?.jdk, vmArguments, action: runsTool ? { ...action, args } : action };
}

function expandFile(word: string): string[] {
  if (word.startsWith('@@')) return [word.slice(1)];
  return word.startsWith('@') && word !== '@' ? readArgumentFile(word.slice(1)) : [word];
}

function expandClassPathArgument(argument: string, previous: string | undefined): string {
  if (previous === '-cp' || previous === '-classpath' || previous === '--class-path') return expandWildcards(argument);
  const option = '--class-path=';
  return argument.startsWith(option) ? option + expandWildcards(argument.slice(option.length)) : argument;
}
