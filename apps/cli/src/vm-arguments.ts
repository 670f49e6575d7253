// The VM's half of `java`: options in the form that JNI_CreateJavaVM takes, each a single argument.
import { readFileSync } from 'node:fs';
import { wantsManagementAgent } from '@tazza/jdk-shim/node';
import type { VmOptions } from '@tazza/vm';
import { COLLECTOR_FLAGS, parseFlag, parseSize } from './flags.ts';
import { LAUNCHER_OPTION_NAMES } from './launcher.ts';
import { applyDebugOption } from './debug-option.ts';
import { applyLogOption } from './log-option.ts';
import { ModuleOptions, isReservedProperty, MODULE_OPTION_NAMES } from './module-options.ts';
import { suggest } from './suggest.ts';
import { badVmOption, cannotInitialize, unsupported } from './usage-error.ts';
import { splitQuoted } from './words.ts';

const KB = 1024;
const MIN_MAX_HEAP = 2 * KB * KB;
const MIN_INITIAL_HEAP = KB * KB;
const MIN_STACK = 136 * KB;
const MAX_STACK = KB ** 3;

/** Options without a value that set one field. */
const SETTINGS = new Map<string, Partial<VmOptions>>([
  ['-Xint', { mode: 'interpreted' }],
  ['-Xmixed', { mode: 'mixed' }],
  ['-Xcomp', { mode: 'compiled' }],
  ['-Xshare:off', { share: false }],
  ['-Xshare:auto', { share: true }],
  ['-Xshare:on', { share: true }],
  ['-Xverify', { verify: 'all' }],
  ['-Xverify:all', { verify: 'all' }],
  ['-Xverify:remote', { verify: 'remote' }],
  ['-Xverify:none', { verify: 'none' }],
  ['--enable-preview', { enablePreview: true }],
  ['-verbose', { verboseClass: true }],
  ['-verbose:class', { verboseClass: true }],
  ['-Xdebug', {}],
  ['-Xnoagent', {}],
]);

/** Options that are another way to set a flag. */
const FLAG_SPELLINGS = new Map<string, [string, string]>([
  ['-Xbatch', ['BackgroundCompilation', 'false']],
  ['-Xcheck:jni', ['CheckJNICalls', 'true']],
  ['-Xnoclassgc', ['ClassUnloading', 'false']],
  ['-Xrs', ['ReduceSignalUsage', 'true']],
  ['--finalization=enabled', ['Finalization', 'true']],
  ['--finalization=disabled', ['Finalization', 'false']],
]);

/** Options that end in a size: the flag that they set, what HotSpot calls it, and whether zero is refused. */
const SIZES: [prefix: string, flag: string, description: string, isPositive: boolean][] = [
  ['-Xmx', 'MaxHeapSize', 'maximum heap size', true],
  ['-XX:MaxHeapSize=', 'MaxHeapSize', 'maximum heap size', true],
  ['-Xms', 'InitialHeapSize', 'initial heap size', false],
  ['-Xmn', 'NewSize', 'initial young generation size', true],
  ['-Xss', 'ThreadStackSize', 'thread stack size', false],
];

/** @param warn prints a line on standard error */
export function parseVmArguments(args: string[], warn: (line: string) => void): VmOptions {
  const all = args.flatMap((argument) => (argument.startsWith(OPTIONS_FILE) ? readOptionsFile(argument) : argument));
  const parser = new Parser(all, warn);
  for (const argument of all) parser.read(argument);
  return parser.finish();
}

const OPTIONS_FILE = '-XX:VMOptionsFile=';

function readOptionsFile(option: string): string[] {
  const path = option.slice(OPTIONS_FILE.length);
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch {
    throw badVmOption(`Could not open options file '${path}'`);
  }
  const words = splitQuoted(new TextDecoder().decode(bytes));
  if (!words) throw badVmOption(`Unmatched quote in ${path}`);
  return words;
}

class Parser {
  readonly #options: VmOptions;
  readonly #modules: ModuleOptions;
  readonly #ignoreUnknown: boolean;
  readonly #warn: (line: string) => void;

  constructor(args: string[], warn: (line: string) => void) {
    this.#options = {
      properties: new Map(),
      vmArguments: args.filter((argument) => !/^-D(java\.class\.path|sun\.java\.(command|launcher))/.test(argument)),
      collector: 'serial',
      mode: 'mixed',
      share: true,
      verify: 'remote',
      enablePreview: false,
      assertions: { user: false, system: false, directives: [] },
      bootClassPath: [],
      agents: [],
      verboseClass: false,
      flags: new Map(),
    };
    this.#modules = new ModuleOptions(this.#options.properties);
    this.#ignoreUnknown =
      args.lastIndexOf('-XX:+IgnoreUnrecognizedVMOptions') > args.lastIndexOf('-XX:-IgnoreUnrecognizedVMOptions');
    this.#warn = warn;
  }

  read(option: string): void {
    const options = this.#options;
    if (option.startsWith('-D')) return this.#property(option);
    if (this.#size(option) || this.#modules.read(option)) return;
    if (option.startsWith('-XX:')) return this.#flag(option.slice(4));
    if (SETTINGS.has(option)) return void Object.assign(options, SETTINGS.get(option));
    if (FLAG_SPELLINGS.has(option)) return void options.flags.set(...FLAG_SPELLINGS.get(option)!);

    const colon = option.indexOf(':');
    const value = colon < 0 ? undefined : option.slice(colon + 1);
    switch (colon < 0 ? option : option.slice(0, colon)) {
      case '-ea':
      case '-enableassertions':
        return this.#assertions(value, true);
      case '-da':
      case '-disableassertions':
        return this.#assertions(value, false);
      case '-esa':
      case '-enablesystemassertions':
        return void (options.assertions.system = true);
      case '-dsa':
      case '-disablesystemassertions':
        return void (options.assertions.system = false);
      case '-verbose':
        return value === 'gc' ? applyLogOption(options, 'gc') : undefined;
      case '-Xlog':
        return applyLogOption(options, value ?? 'all');
      case '-Xloggc':
        return applyLogOption(options, `gc:file=${value ?? ''}`);
      case '-javaagent':
        if (!value) throw badVmOption('-javaagent needs a jar: -javaagent:JAR[=OPTIONS]');
        this.#modules.read('--add-modules=java.instrument');
        return void options.agents.push(value);
      case '-Xbootclasspath/a':
        return void options.bootClassPath.push(...(value ?? '').split(':').filter(Boolean));
      case '-Xbootclasspath':
      case '-Xbootclasspath/p':
        throw badVmOption(`${option.split(':')[0]} is no longer a supported option.`);
      case '-Xverify':
        throw badVmOption(`Unrecognized verification option: ${option}`);
      case '-agentlib':
        if (!/^jdwp(=|$)/.test(value ?? '')) throw unsupported(option);
        return applyDebugOption(options, value?.slice('jdwp='.length) ?? '');
      case '-Xrunjdwp':
        return applyDebugOption(options, value ?? '');
      case '-agentpath':
        throw unsupported(option);
    }
    if (option.startsWith('--illegal-access='))
      return this.#warning(`Ignoring option ${option}; support was removed in 17.0`);
    if (!this.#ignoreUnknown) throw badVmOption(`Unrecognized option: ${option}`, suggestOption(option));
  }

  finish(): VmOptions {
    const options = this.#options;
    const { flags } = options;
    // Zero asks for the default.
    const size = (flag: string, unit = 1): number | undefined => Number(flags.get(flag)) * unit || undefined;
    options.maxHeapSize = size('MaxHeapSize');
    options.initialHeapSize = size('InitialHeapSize');
    options.stackSize = size('ThreadStackSize', KB);
    options.maxMetaspaceSize = size('MaxMetaspaceSize');
    if (flags.has('MaxDirectMemorySize')) options.maxDirectMemorySize = Number(flags.get('MaxDirectMemorySize'));
    if (flags.get('PrintGC') === 'true' || flags.get('PrintGCDetails') === 'true') options.gcLog ??= {};
    if (wantsManagementAgent(options.properties)) this.#modules.read('--add-modules=jdk.management.agent');
    checkSizes(options);
    return options;
  }

  #property(option: string): void {
    const equals = option.indexOf('=');
    const name = option.slice(2, equals < 0 ? undefined : equals);
    const value = equals < 0 ? '' : option.slice(equals + 1);
    if ((name === 'java.ext.dirs' || name === 'java.endorsed.dirs') && value.replaceAll('"', '') !== '') {
      throw badVmOption(`${option} is not supported.  Use -classpath instead.`);
    }
    if (isReservedProperty(name)) this.#warning(`Ignoring ${option}: that property is reserved for a module option.`);
    else this.#options.properties.set(name, value);
  }

  #size(option: string): boolean {
    const found = SIZES.find(([prefix]) => option.startsWith(prefix));
    if (!found) return false;
    const [prefix, flag, description, isPositive] = found;
    const size = parseSize(option.slice(prefix.length));
    const invalid = `Invalid ${description}: ${option}`;
    if (size === undefined || (isPositive && size === 0)) throw badVmOption(invalid);
    const isStack = flag === 'ThreadStackSize';
    if (isStack && size > MAX_STACK)
      throw badVmOption(invalid, 'The specified size exceeds the maximum representable size.');
    this.#options.flags.set(flag, String(isStack ? Math.ceil(size / KB) : size));
    return true;
  }

  #flag(text: string): void {
    if (text.startsWith('Flags=')) throw unsupported(`-XX:${text}`);
    const flag = parseFlag(text, this.#ignoreUnknown);
    if (!flag) return;
    const options = this.#options;
    options.flags.set(flag.name, flag.value);
    const collector = COLLECTOR_FLAGS.get(flag.name);
    if (flag.name === 'GC') options.collector = flag.value;
    else if (collector && flag.value === 'true') options.collector = collector;
    else if (collector === options.collector) options.collector = 'serial';
  }

  /** `-ea`, `-ea:p.C`, `-ea:p...` for a package and those below it, or `-ea:...` for the unnamed package. */
  #assertions(target: string | undefined, enabled: boolean): void {
    const { assertions } = this.#options;
    if (!target) return void (assertions.user = enabled);
    const isPackage = target.endsWith('...');
    assertions.directives.push({ name: isPackage ? target.slice(0, -3) : target, isPackage, enabled });
  }

  #warning(text: string): void {
    this.#warn(`Tazza VM warning: ${text}`);
  }
}

function checkSizes({ maxHeapSize = Infinity, initialHeapSize, stackSize = MIN_STACK }: VmOptions): void {
  if (initialHeapSize !== undefined && initialHeapSize > maxHeapSize) {
    throw cannotInitialize('Initial heap size set to a larger value than the maximum heap size');
  }
  if (maxHeapSize < MIN_MAX_HEAP) throw cannotInitialize('Too small maximum heap');
  if (initialHeapSize !== undefined && initialHeapSize < MIN_INITIAL_HEAP)
    throw cannotInitialize('Too small initial heap');
  if (stackSize < MIN_STACK) {
    throw badVmOption(`The Java thread stack size specified is too small. Specify at least ${MIN_STACK / KB}k`);
  }
}

function suggestOption(option: string): string | undefined {
  const names = [...LAUNCHER_OPTION_NAMES, ...MODULE_OPTION_NAMES, ...SETTINGS.keys(), ...FLAG_SPELLINGS.keys()];
  const misspelt = option.split('=')[0];
  const name = suggest(misspelt, names);
  return name === undefined || name === misspelt ? undefined : `Did you mean '${name}'?`;
}
