// `tazza javac ...`: the JDK's tools are Java programs, each with a small launcher of its own.
import type { Environment } from '@tazza/jdk-shim/node';
import { expandWildcards } from '@tazza/vm/node';
import { mainModuleOption, parseLauncherArguments, type Invocation } from './launcher.ts';
import { UsageError } from './usage-error.ts';

interface Tool {
  entry: string;
  /** A compiler takes a class path, and its plug-ins may need any module. */
  isCompiler?: boolean;
}

export const JDK_TOOLS: ReadonlyMap<string, Tool> = new Map([
  ['javac', { entry: 'jdk.compiler/com.sun.tools.javac.Main', isCompiler: true }],
  ['jar', { entry: 'jdk.jartool/sun.tools.jar.Main' }],
  ['javap', { entry: 'jdk.jdeps/com.sun.tools.javap.Main' }],
  ['jshell', { entry: 'jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider' }],
]);

/** As with the JDK's launchers, `-JOPTION` is for the VM. So are the options in `outer`, which stood before the tool's name. */
export function toolInvocation(name: string, argv: string[], outer: Invocation, env: Environment): Invocation {
  const { entry, isCompiler } = JDK_TOOLS.get(name)!;
  if (argv.includes('-J')) throw new UsageError('Error: The -J option should not be followed by a space.');
  const forVm = argv.filter((argument) => argument.startsWith('-J')).map((argument) => argument.slice(2));
  const inner = parseLauncherArguments(forVm, {}, () => {});
  let args = argv.filter((argument) => !argument.startsWith('-J'));

  const vmArguments = outer.vmArguments.filter((argument) => !argument.startsWith('-Djava.class.path='));
  if (env.CLASSPATH !== undefined) vmArguments.push(`-Denv.class.path=${expandWildcards(env.CLASSPATH)}`);
  if (isCompiler) {
    vmArguments.push('--add-modules=ALL-DEFAULT');
    args = args.map((argument, i) => expandClassPathArgument(argument, args[i - 1]));
  }
  // By default jshell runs snippets in a second process, on the JDK's own VM.
  if (name === 'jshell' && !args.some((argument) => /^--?execution(=|$)/.test(argument))) {
    args = ['--execution', 'local', ...args];
  }
  vmArguments.push(...inner.vmArguments, mainModuleOption(entry));
  return { jdk: inner.jdk ?? outer.jdk, vmArguments, action: { kind: 'module', what: entry, args } };
}

function expandClassPathArgument(argument: string, previous: string | undefined): string {
  if (previous === '-cp' || previous === '-classpath' || previous === '--class-path') return expandWildcards(argument);
  const option = '--class-path=';
  return argument.startsWith(option) ? option + expandWildcards(argument.slice(option.length)) : argument;
}
