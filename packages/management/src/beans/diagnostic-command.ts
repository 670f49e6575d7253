import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { newArrayFrom, stringArray } from '@tazza/natives';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { type Command, isOption } from '../commands/command-line.ts';
import { commandNames, executeCommand, findCommand } from '../commands/commands.ts';
import { newInstanceWith } from './threads.ts';

const PREFIX = 'com/sun/management/internal/DiagnosticCommand';

/** By its fields, since the constructor differs between releases. */
function* newInfo(vm: Runtime, name: string): Task<ObjectReference> {
  const { classes, objects, strings } = vm;
  const { description, impact, parameters = [] } = findCommand(vm, name) as Command;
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

export const commandBeanMethods = libraryClass(`${PREFIX}Impl`, {
  // The set of commands never changes, so there is nothing to announce.
  'setNotificationEnabled(Z)V': NOTHING_TO_DO,
  'getDiagnosticCommands()[Ljava/lang/String;': {
    allocates: (vm) =>
      stringArray(
        vm,
        commandNames(vm).filter((name) => !findCommand(vm, name)?.isLocal),
      ),
  },
  'getDiagnosticCommandInfo([Ljava/lang/String;)[Lcom/sun/management/internal/DiagnosticCommandInfo;': {
    callsJava(vm, _, array) {
      const names = vm.objects.elements(array).map((name) => vm.strings.read(name));
      return newArrayFrom(vm, `${PREFIX}Info`, names, (name) => newInfo(vm, name));
    },
  },
  'executeDiagnosticCommand(Ljava/lang/String;)Ljava/lang/String;': {
    *blocks(vm, _, line) {
      return vm.strings.create(yield* executeCommand(vm, vm.strings.read(line)));
    },
  },
});
