// `jcmd JFR.*`, `-XX:StartFlightRecording` and `-XX:FlightRecorderOptions`. jdk.jfr has a class for each command.
import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaError, langError, type Task, VmError } from '@tazza/loader';
import { box, Release } from '@tazza/natives';
import { type Handle, type Runtime, Thrown } from '@tazza/runtime';
import { Level, log, STARTUP } from './log.ts';

const PACKAGE = 'jdk/jfr/internal/dcmd';
const MEBIBYTE = 2 ** 20;

interface Setting {
  /** Its name in `JFR.configure`, and in `-XX:FlightRecorderOptions` if that differs. */
  readonly name: string;
  readonly option?: string;
  readonly type: 'text' | 'count' | 'size' | 'boolean';
  readonly help: string;
  readonly least?: number;
}

/** In the order of the parameters of `DCmdConfigure.execute`. */
const SETTINGS: readonly Setting[] = [
  { name: 'repositorypath', option: 'repository', type: 'text', help: 'the folder for chunks' },
  { name: 'dumppath', type: 'text', help: 'has no effect' },
  { name: 'stackdepth', type: 'count', help: 'the frames that a stack trace keeps, up to 2048' },
  { name: 'globalbuffercount', option: 'numglobalbuffers', type: 'size', help: 'has no effect' },
  { name: 'globalbuffersize', type: 'size', help: 'has no effect' },
  { name: 'thread_buffer_size', option: 'threadbuffersize', type: 'size', help: 'has no effect' },
  { name: 'memorysize', type: 'size', least: MEBIBYTE, help: 'what a recording with disk=false keeps' },
  { name: 'maxchunksize', type: 'size', least: MEBIBYTE, help: 'the size at which the next chunk begins' },
  { name: 'preserve-repository', type: 'boolean', help: 'leave the chunks when the VM ends (from JDK 21)' },
];
/** They tune parts that this recorder lacks. */
const IGNORED = ['samplethreads', 'sampleprotection', 'retransform', 'old-object-queue-size'];

const refusal = (message: string): JavaError => langError('IllegalArgumentException', message);

function parseValue({ type, least = 0 }: Setting, key: string, text: string): string | number | boolean {
  if (type === 'text') return text;
  if (type === 'boolean') {
    if (!/^(true|false|)$/i.test(text)) throw refusal(`${key} must be true or false, not '${text}'`);
    return text.toLowerCase() !== 'false';
  }
  const [, digits, unit] = (type === 'size' ? /^(\d{1,15})([kmg]?)b?$/i : /^(\d{1,9})()$/).exec(text) ?? [];
  if (digits === undefined)
    throw refusal(`${key} must be a ${type === 'size' ? 'size, such as 16m' : 'number'}, not '${text}'`);
  const value = Number(digits) * 1024 ** ['', 'k', 'm', 'g'].indexOf(unit.toLowerCase());
  if (value < least) throw refusal(`${key} must be at least ${least / MEBIBYTE}m`);
  return value;
}

function parseSettings(line: string, isOption: boolean): Map<Setting, string | number | boolean> {
  const values = new Map<Setting, string | number | boolean>();
  for (const word of line.match(isOption ? /(?:"[^"]*"|'[^']*'|[^,])+/g : /(?:"[^"]*"|'[^']*'|\S)+/g) ?? []) {
    const [key, text = ''] = word.split(/=(.*)/s);
    const setting = SETTINGS.find(({ name, option = name }) => key === (isOption ? option : name));
    if (setting) values.set(setting, parseValue(setting, key, text.replace(/^(["'])(.*)\1$/s, '$2')));
    else if (!IGNORED.includes(key)) throw refusal(`Unknown argument '${key}' in diagnostic command.`);
  }
  return values;
}

/** A program that is a module may not have asked for jdk.jfr. */
function* newCommand(vm: Runtime, name: string): Task<Handle> {
  const { area, strings } = vm;
  if (!area.modules.named(area.bootLoader, 'jdk.jfr'))
    yield* vm.call(vm.method('jdk/internal/module/Modules', 'loadModule'), strings.create('jdk.jfr'));
  const type = vm.classes.boot(`${PACKAGE}/DCmd${name[0].toUpperCase()}${name.slice(1)}`);
  yield* vm.initialize(vm.classes.boot('jdk/jfr/internal/JVM'));
  return vm.handle(yield* vm.construct(type, '()V'));
}

function linesOf({ objects, strings }: Runtime, array: ObjectReference): string[] {
  return array === 0 ? [] : objects.elements(array).map((line) => strings.read(line));
}

function* configure(vm: Runtime, line: string, isOption: boolean): Task<string[]> {
  const values = parseSettings(line, isOption);
  // There the last parameter means something else.
  if (vm.provided(Release).recorder.hasEventHandlers) values.delete(SETTINGS[SETTINGS.length - 1]);
  const command = yield* newCommand(vm, 'configure');
  const args: Handle[] = [];
  for (const setting of SETTINGS) {
    const value = values.get(setting);
    if (value === undefined || typeof value === 'string') args.push(vm.handle(vm.strings.create(value)));
    else if (setting.type === 'size') args.push(vm.handle(yield* box(vm, 'J', BigInt(value))));
    else args.push(vm.handle(yield* box(vm, setting.type === 'count' ? 'I' : 'Z', Number(value))));
  }
  const execute = vm.objects
    .classOf(command.object)
    .methods.find(({ name, parameters }) => name === 'execute' && parameters[0] === 'Z');
  if (!execute) throw langError('NoSuchMethodError', 'DCmdConfigure.execute');
  return linesOf(
    vm,
    yield* vm.call<ObjectReference>(execute, command.object, !isOption, ...args.map(({ object }) => object)),
  );
}

function* execute(vm: Runtime, name: string, line: string, isOption: boolean): Task<string[]> {
  if (name === 'configure') return yield* configure(vm, line, isOption);
  const command = yield* newCommand(vm, name);
  const method = vm.method(
    `${PACKAGE}/AbstractDCmd`,
    'execute',
    '(Ljava/lang/String;Ljava/lang/String;C)[Ljava/lang/String;',
  );
  const [source, delimiter] = isOption ? ['internal', ','] : ['attach', ' '];
  const args = [vm.strings.create(source), vm.strings.create(line), delimiter.charCodeAt(0)];
  return linesOf(vm, yield* vm.call<ObjectReference>(method, command.object, ...args));
}

const asText = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

/** What `jcmd JFR.name line` prints. That is the message, if jdk.jfr refuses. */
export function* runRecorderCommand(vm: Runtime, name: string, line: string): Task<string> {
  try {
    return asText(yield* execute(vm, name, line, false));
  } catch (error) {
    if (!(error instanceof Thrown) || vm.objects.classOf(error.object).name !== `${PACKAGE}/DCmdException`) throw error;
    return `${vm.throwables.describe(error).message}\n`;
  }
}

/** What follows the command's description in `jcmd help JFR.name`. */
export function* recorderHelp(vm: Runtime, name: string): Task<string> {
  if (name === 'configure')
    return asText([
      'Syntax : JFR.configure [name=value ...]',
      '',
      ...SETTINGS.map((each) => `  ${each.name.padEnd(21)}${each.help}`),
    ]);
  const { object } = yield* newCommand(vm, name);
  const help = vm.method(`${PACKAGE}/AbstractDCmd`, vm.provided(Release).recorder.helpMethod);
  return asText(linesOf(vm, yield* vm.callVirtual<ObjectReference>(help, object)));
}

/** Acts on the two flags. Each line of `recordings` starts one. */
export function* startRecordings(vm: Runtime, options: string | undefined, recordings: string | undefined): Task {
  function* obey(flag: string, name: string, line: string): Task {
    try {
      for (const text of yield* execute(vm, name, line, true)) log(vm, STARTUP, Level.Info, text);
    } catch (error) {
      if (!vm.throwables.is(error, 'java/lang/Exception')) throw error;
      throw new VmError(`-XX:${flag}: ${vm.throwables.describe(error).message}`);
    }
  }
  if (options) yield* obey('FlightRecorderOptions', 'configure', options);
  for (const line of recordings?.split('\n') ?? []) yield* obey('StartFlightRecording', 'start', line);
}
