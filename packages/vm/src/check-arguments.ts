// What a caller in plain JavaScript may get wrong.
import type { VmParts } from './assemble.ts';
import type { Launch, VmOptions } from './options.ts';

export function demand(holds: unknown, name: string, expected: string): void {
  if (!holds) throw new TypeError(`${name} must be ${expected}`);
}

const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null;
const isString = (value: unknown): boolean => typeof value === 'string';
const isStrings = (value: unknown): boolean => Array.isArray(value) && value.every(isString);
const isTable = (value: unknown): boolean => value instanceof Map && isStrings([...value.keys(), ...value.values()]);

function demandOneOf(value: string, name: string, choices: string[]): void {
  if (!choices.includes(value)) demand(false, name, `one of ${choices.join(', ')}`);
}

export function checkOptions(options: VmOptions): void {
  const isWhole = isObject(options) && isObject(options.assertions) && Array.isArray(options.logs);
  demand(isWhole, 'options', 'what defaultOptions() returns, with any changes');
  for (const name of ['properties', 'flags'] as const)
    demand(isTable(options[name]), `options.${name}`, 'a Map from strings to strings');
  for (const name of ['vmArguments', 'bootClassPath', 'agents'] as const)
    demand(isStrings(options[name]), `options.${name}`, 'an array of strings');
  for (const name of [
    'maxHeapSize',
    'initialHeapSize',
    'stackSize',
    'maxMetaspaceSize',
    'maxDirectMemorySize',
  ] as const) {
    const size = options[name];
    demand(size === undefined || (typeof size === 'number' && size >= 0), `options.${name}`, 'a number of bytes');
  }
  demand(isString(options.collector), 'options.collector', 'the name of a collector, or the path of one');
  demandOneOf(options.mode, 'options.mode', ['mixed', 'interpreted', 'compiled']);
  demandOneOf(options.verify, 'options.verify', ['none', 'remote', 'all']);
}

export function checkJdk(jdk: VmParts['jdk']): void {
  demand(isString(jdk?.home) && isString(jdk.runtimeVersion), 'jdk', 'what findJdk() returns');
}

export function checkParts(parts: VmParts): void {
  demand(isObject(parts), 'the parts of a VM', 'an object with options, jdk, bootSources, collector and host');
  const { options, jdk, bootSources, collector, host } = parts;
  checkOptions(options);
  checkJdk(jdk);
  const areSources = Array.isArray(bootSources) && bootSources.every((source) => source?.find);
  demand(areSources, 'bootSources', 'an array of class sources');
  demand(collector?.create, 'collector', 'the definition of a collector, not its name');
  demand(host?.eventLoop, 'host', 'a Host');
}

export function checkLaunch(launch: Launch): void {
  demand(isObject(launch), 'launch', "an object such as { kind: 'class', what: 'Main', args: [] }");
  const programs = ['class', 'jar', 'module', 'source'];
  demandOneOf(launch.kind, 'launch.kind', [...programs, 'version', 'list-modules', 'describe-module', 'usage']);
  if (!programs.includes(launch.kind)) return;
  demand(isString(launch.what), 'launch.what', `a string that names the ${launch.kind}`);
  demand('args' in launch && isStrings(launch.args), 'launch.args', 'an array of strings');
}
