import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { newArrayFrom, nothingToDo, stringArray } from '@tazza/natives';
import { type Command, isOption } from './command-line.ts';
import { commandsOf, executeCommand } from './commands.ts';
import { newInstanceWith } from './threads.ts';

const PREFIX = 'com/sun/management/internal/DiagnosticCommand';

/** By its fields, since the constructor differs between releases. */
function* newInfo(vm: Runtime, name: string): Task<number> {
  const { classes, objects, strings } = vm;
  const { description, impact, parameters = [] } = commandsOf(vm).get(name) as Command;
  const [type, argumentType] = [classes.boot(`${PREFIX}Info`), classes.boot(`${PREFIX}ArgumentInfo`)];
  for (const each of [type, argumentType]) yield* vm.initialize(each);
  const positional = parameters.filter((parameter) => !isOption(parameter));
  const infos = parameters.map((parameter) =>
    newInstanceWith(vm, argumentType, {
      name: strings.create(parameter.name),
      description: strings.create(parameter.description),
      type: strings.create(parameter.type),
      mandatory: parameter.isMandatory === true,
      option: isOption(parameter),
      position: positional.indexOf(parameter),
    }),
  );
  const list = yield* vm.call(vm.method('java/util/Arrays', 'asList'), objects.arrayOf('[Ljava/lang/Object;', infos));
  return newInstanceWith(vm, type, {
    name: strings.create(name),
    description: strings.create(description),
    impact: strings.create(impact),
    enabled: true,
    arguments: list,
  });
}

export const commandBeanNatives: NativeTable = {
  [`${PREFIX}Impl`]: {
    // The set of commands never changes, so there is nothing to announce.
    setNotificationEnabled: nothingToDo,
    getDiagnosticCommands: (vm: Runtime) =>
      stringArray(
        vm,
        [...commandsOf(vm)].flatMap(([name, { isLocal }]) => (isLocal ? [] : name)),
      ),
    getDiagnosticCommandInfo: (vm: Runtime, _: number, names: number) =>
      newArrayFrom(
        vm,
        `${PREFIX}Info`,
        vm.objects.elements(names).map((name) => vm.strings.read(name)),
        (name) => newInfo(vm, name),
      ),
    *executeDiagnosticCommand(vm: Runtime, _: number, line: number) {
      return vm.strings.create(yield* executeCommand(vm, vm.strings.read(line)));
    },
  },
};
